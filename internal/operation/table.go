package operation

import (
	"cmp"
	"errors"
	"reflect"
	"slices"

	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/view"
)

// requestAction is the name of the tool that makes any request.
const requestAction = "request_action"

// Declaration stands for a body that the gate reads for itself.
type Declaration map[string]any

type summaryRead struct {
	SHA256 string `json:"sha256" jsonschema:"Of the declaration whose summary was read."`
}

type handover struct {
	Note string `json:"note,omitzero" jsonschema:"What staff need to know."`
}

// All returns every operation but those of the policy's own actions.
// Commits is set on whatever can clear the last hold of a proposal that is already approved.
func All(g *gate.Gate) []Operation {
	const inCase, onOne = "/v1/cases/{case}", "/v1/cases/{case}/requests/{id}"
	anyone, customer, company := []Side{Anyone}, []Side{Customer}, []Side{Company, Conversation}
	agents := slices.Concat(customer, company)
	return []Operation{
		define(Operation{Sides: anyone,
			Route: Route{ID: "discover", Pattern: "GET /.well-known/handfast.json", Summary: "What the company supports, and how to reach a person."},
			Tool: Tool{Name: "describe_service", Title: "Describe the service", ReadOnly: true, Description: "The company's actions with all their terms, its declaration, " +
				"the boundaries that it understands, and what it keeps."},
		}, func(Call, nothing) (view.Discovery, error) { return g.Discovery(), nil }),
		define(Operation{Sides: []Side{Anyone, Company},
			Route: Route{ID: "open_case", Pattern: "POST /v1/cases", Summary: "Open a case. Anyone may, and gets its token.", Creates: true},
			Tool:  Tool{Name: "open_case", Title: "Open a case", Repeats: true, Description: "Opens an empty case. Not needed before an action's own tool."},
		}, func(c Call, _ nothing) (view.Opened, error) { return g.Open(c.Ctx, c.caller()) }),
		define(Operation{Sides: agents,
			Route: Route{ID: "get_case", Pattern: "GET " + inCase, Summary: "Read a case and its requests."},
		}, func(c Call, _ nothing) (view.Case, error) { return g.Case(c.Ctx, c.caller(), c.CaseID) }),
		{Sides: customer, In: reflect.TypeFor[Declaration](), Out: reflect.TypeFor[view.Declaration](),
			Route: Route{ID: "declare", Pattern: "PUT " + inCase + "/declaration", Summary: "Send the customer's declaration, which is kept byte for byte."},
			Run:   func(c Call, body []byte) (any, error) { return g.Declare(c.Ctx, c.caller(), c.CaseID, body) }},
		define(Operation{Sides: agents,
			Route: Route{ID: "answer_questions", Pattern: "POST " + inCase + "/intake", Summary: "Answer the questions, in place of sending a declaration."},
		}, onCase(g.Answer)),
		define(Operation{Sides: customer,
			Route: Route{ID: "confirm_declaration", Pattern: "POST " + inCase + "/declaration/confirm",
				Summary: "Confirm that the summary reflects the customer's claims. It grants nothing."},
		}, func(c Call, in summaryRead) (view.Declaration, error) {
			return g.Confirm(c.Ctx, c.caller(), c.CaseID, in.SHA256)
		}),
		define(Operation{Sides: []Side{Customer, Company},
			Route: Route{ID: "request", Pattern: "POST " + inCase + "/requests", TakesKey: true,
				Summary: "Ask for an action. The status is 200 whatever the decision."},
			Tool: Tool{Name: requestAction, Title: "Request any action", Commits: true, fit: fitTerms,
				Description: "The long form of the tools for actions, for an agent that has sent its own declaration. Gives the whole request."},
		}, func(c Call, ask gate.Ask) (view.Request, error) {
			if c.IdempotencyKey != "" && ask.IdempotencyKey != "" && c.IdempotencyKey != ask.IdempotencyKey {
				return view.Request{}, ErrTwoKeys
			}
			ask.IdempotencyKey = cmp.Or(ask.IdempotencyKey, c.IdempotencyKey)
			return g.Request(c.Ctx, c.caller(), c.CaseID, ask)
		}),
		define(Operation{Sides: agents,
			Route: Route{ID: "get_request", Pattern: "GET " + onOne, Summary: "Read a request, or wait for it to change.", TakesWait: true},
		}, func(c Call, _ nothing) (view.Request, error) { return g.Await(c.Ctx, c.caller(), c.RequestRef, c.Wait) }),
		define(Operation{Sides: customer,
			Tool: Tool{Name: "declare", Title: "Record the customer's terms", Commits: true, fit: fitAnswers, Description: "Records the customer's terms in full. Give one of: answers to " +
				"our questions, a whole SH-1.2 declaration, or confirm_sha256. Say only what the customer has told you."},
		}, declare(g)),
		define(Operation{Sides: company,
			Tool: Tool{Name: "draft_declaration", Title: "Record what the customer said", fit: fitAnswers, Description: "Records what the customer told you that they refuse or permit, or that " +
				"an AI speaks for them. It stays a draft until they confirm it. Leave out whatever they have not said."},
		}, draft(g)),
		define(Operation{Sides: company,
			Route: Route{ID: "offer", Pattern: "POST " + onOne + "/offer", Summary: "Supply the terms that the policy leaves to the company."},
			Tool: Tool{Name: "offer_terms", Title: "Offer terms", Commits: true, fit: fitTerms, Description: "Supplies the terms that the policy leaves open on a request. " +
				"A changed term makes a new proposal, and voids any approval of the old one."},
		}, onRequest(g.Offer)),
		define(Operation{Sides: customer,
			Route: Route{ID: "accept", Pattern: "POST " + onOne + "/accept", Summary: "Accept the current proposal. That is not the account holder's approval."},
			Tool:  Tool{Name: "accept_offer", Title: "Accept an offer", Commits: true, Description: "Only under a standing mandate: accepts a proposal, which carries it out."},
		}, onRequest(g.Accept)),
		define(Operation{Sides: customer,
			Route: Route{ID: "prove_authority", Pattern: "POST " + inCase + "/authority", Summary: "Prove the agent's key, and present a mandate if it has one."},
			Tool: Tool{Name: "prove_key", Title: "Prove a key", Commits: true, Description: "Only for an agent that holds a signing key. Binds it to the case, so that " +
				"the account holder can grant it a mandate, or presents one."},
		}, onCase(g.Prove)),
		define(Operation{Sides: agents,
			Tool: Tool{Name: "check_case", Title: "Check a case", ReadOnly: true, Description: "Each request's outcome and receipt, with tell_person to pass on. " +
				"Set wait_seconds to wait for the account holder."},
		}, check(g)),
		define(Operation{Sides: agents,
			Route: Route{ID: "withdraw", Pattern: "POST " + onOne + "/withdraw", Summary: "Withdraw a request that has not been sent to be carried out."},
			Tool:  Tool{Name: "withdraw_request", Title: "Withdraw a request", Commits: true, Description: "Withdraws a request that has not been carried out."},
		}, func(c Call, _ nothing) (view.Request, error) { return g.Withdraw(c.Ctx, c.caller(), c.RequestRef) }),
		define(Operation{Sides: agents,
			Route: Route{ID: "raise_concern", Pattern: "POST " + inCase + "/concerns", Summary: "Relay a safeguarding concern. It pauses what it covers."},
		}, onCase(g.RaiseConcern)),
		define(Operation{Sides: agents,
			Route: Route{ID: "ask_for_person", Pattern: "POST " + inCase + "/handover", Summary: "Ask for a person."},
		}, func(c Call, in handover) (view.Handover, error) {
			return g.Handover(c.Ctx, c.caller(), c.CaseID, in.Note)
		}),
		define(Operation{Sides: agents,
			Tool: Tool{Name: "get_help", Title: "Ask for a person", Repeats: true, fit: fitConcerns, Description: "Hands the case to the company's staff, and pauses it. With no case yet, use open_case first. " +
				"Add a concern if the customer seems pressured, confused or unsafe, or if someone's authority is disputed."},
		}, help(g)),
		define(Operation{Sides: agents,
			Route: Route{ID: "close_case", Pattern: "POST " + inCase + "/close", Summary: "Close a case, and erase what its retention terms require."},
			Tool:  Tool{Name: "close_case", Title: "Close a case", Commits: true, Description: "Ends the case, and any request in it that the customer has not approved. Keep the receipts first."},
		}, func(c Call, _ nothing) (view.Case, error) { return g.Close(c.Ctx, c.caller(), c.CaseID) }),
		define(Operation{Sides: []Side{Trial},
			Route: Route{ID: "dry_run", Pattern: "POST /v1/dry-run", Summary: "Learn what would be decided. Nothing is stored or carried out."},
		}, func(c Call, t gate.Trial) (gate.TrialResult, error) { return g.DryRun(c.Ctx, c.Bearer, t) }),
	}
}

// ErrTwoKeys refuses a call whose header and body disagree.
var ErrTwoKeys = errors.New("two idempotency keys")
