package operation

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/values"
	"github.com/handfast/handfast/internal/view"
)

// Conversations returns what the company's own server can do. None of it is a tool, so no model is ever offered it.
func Conversations(g *gate.Gate) []Operation {
	const one = "/v1/conversations/{case}"
	app, s := []Side{App}, companyServer{g}
	return []Operation{
		define(Operation{Sides: app,
			Route: Route{ID: "open_conversation", Pattern: "POST /v1/conversations", Creates: true,
				Summary: "Open a case between your own agent and a customer, or renew the one that has this reference and account."},
		}, s.open),
		define(Operation{Sides: app,
			Route: Route{ID: "identify", Pattern: "POST " + one + "/identify", Summary: "Say, once, who the customer has turned out to be."},
		}, onCase(g.Identify)),
		define(Operation{Sides: app,
			Route: Route{ID: "list_confirmations", Pattern: "GET " + one + "/confirmations", TakesWait: true, TakesAfter: true,
				Summary: "Read what waits for the customer, and the outcomes so far. With wait and no after, it returns at once if anything waits."},
		}, s.list),
		define(Operation{Sides: app,
			Route: Route{ID: "answer_confirmation", Pattern: "POST " + one + "/confirmations/{id}",
				Summary: "Pass on the customer's own answer, and get the outcome. Never pass on a model's reading of what they said."},
		}, s.answer),
		define(Operation{Sides: app,
			Route: Route{ID: "help_customer", Pattern: "POST " + one + "/help",
				Summary: "Pass on the customer's own call for a person, or their concern. It pauses whatever has not been sent."},
		}, s.help),
		define(Operation{Sides: app,
			Route: Route{ID: "end_conversation", Pattern: "POST " + one + "/end", Summary: "Say that the customer has left. The conversation expires at once."},
		}, func(c Call, _ nothing) (gate.Ended, error) { return g.EndConversation(c.Ctx, c.caller(), c.CaseID) }),
	}
}

// companyServer takes, for a customer on another channel, the very steps that the card takes.
type companyServer struct{ gate *gate.Gate }

// opening has Account as a pointer, to tell one that was left out from one that is empty. An empty one is a slip in the company's own code.
type opening struct {
	gate.LoggedIn
	Account *string `json:"account,omitzero" jsonschema:"The customer's account, exactly as the back office gives a resource's owner. Without it, only public tools work until you identify them."`
}

func (s companyServer) open(c Call, in opening) (gate.Conversation, error) {
	if in.LoggedIn.Account = values.OrZero(in.Account); in.Account != nil && *in.Account == "" {
		return gate.Conversation{}, refuse.Invalid.Because("account is empty. Leave it out if you do not know who the customer is.")
	}
	return s.gate.Converse(c.Ctx, c.caller(), in.LoggedIn)
}

func (s companyServer) list(c Call, _ nothing) (Confirmations, error) {
	customer, err := s.gate.OnChannel(c.Bearer, c.CaseID, gate.Channel{})
	if err != nil {
		return Confirmations{}, err
	}
	look := func(after string, wait time.Duration) (Confirmations, error) {
		card, err := s.gate.ChatCard(c.Ctx, customer, after, wait)
		if err != nil {
			return Confirmations{}, err
		}
		return confirmationsOn(card, s.gate.Policy())
	}
	all, err := look(c.After, c.Wait)
	if err == nil && c.After == "" && c.Wait > 0 && len(all.Waiting) == 0 {
		return look(all.Version, c.Wait)
	}
	return all, err
}

type customerAnswer struct {
	Answer string `json:"answer" jsonschema:"confirm or decline."`
	Digest string `json:"digest,omitzero" jsonschema:"Of the confirmation that the customer was given. It is required to confirm."`
	gate.Channel
	Respects []string `json:"respects,omitzero" jsonschema:"Each of the confirmation's conditions, once the customer has said that the terms do not break it."`
}

func (s companyServer) answer(c Call, in customerAnswer) (Confirmation, error) {
	customer, err := s.gate.OnChannel(c.Bearer, c.CaseID, in.Channel)
	switch answer := strings.ToLower(strings.TrimSpace(in.Answer)); {
	case err != nil:
	case answer == "decline":
		err = s.gate.Decline(c.Ctx, customer, c.RequestRef)
	case answer != "confirm":
		err = refuse.Invalid.Because("answer must be confirm or decline. If the customer wants a person, call this conversation's /help.")
	default:
		if err = cmp.Or(refuse.UnlessName("digest", in.Digest), refuse.UnlessName("channel", in.Name)); err == nil {
			err = s.gate.Approve(c.Ctx, customer, c.RequestRef, gate.Consent{Shown: in.Digest, Respects: in.Respects})
		}
	}
	if errors.Is(err, casefile.ErrChanged) {
		// There are new terms to read only if it still waits for the customer.
		if now, lookErr := s.outcome(c, customer); lookErr == nil && now.Status != view.CardWaiting {
			err = refuse.Conflict.Because("Nothing was confirmed. This request's status is now %s. %s", now.Status, now.Say)
		}
	}
	if err != nil {
		return Confirmation{}, err
	}
	return s.outcome(c, customer)
}

// turnWait is how long an answer waits for a confirmed request that stands behind another of the account's.
const turnWait = 3 * time.Second

// outcome returns the call's request as the card shows it, after waiting briefly if it is about to be carried out.
func (s companyServer) outcome(c Call, customer gate.Caller) (Confirmation, error) {
	deadline := time.Now().Add(turnWait)
	for has := ""; ; {
		card, err := s.gate.ChatCard(c.Ctx, customer, has, time.Until(deadline))
		if err != nil {
			return Confirmation{}, err
		}
		i := slices.IndexFunc(card.Requests, func(r view.CardRequest) bool { return r.ID == c.RequestID })
		if i < 0 {
			return Confirmation{}, refuse.NotFound.Because("That request was never put to the customer.")
		}
		r := card.Requests[i]
		queued := r.State == view.CardHeld && r.Approved && !card.WithStaff || r.Status == casefile.Sending && has != ""
		if !queued || card.Version == has {
			return confirmationOf(r, s.gate.Policy(), card.Language)
		}
		has = card.Version
	}
}

type customerHelp struct {
	Concern string `json:"concern,omitzero" jsonschema:"A kind of concern, such as coercion. Without one, the customer wants a person."`
	Note    string `json:"note,omitzero" jsonschema:"What staff need to know."`
	gate.Channel
}

// Helped says that staff have the conversation. It is the same for a concern, since somebody may be listening.
type Helped struct {
	Reference  string `json:"staff_reference" jsonschema:"For the customer to quote to staff."`
	Say        string `json:"say"`
	HumanRoute string `json:"human_route" jsonschema:"How to reach them, to add unless you are transferring the customer."`
}

func (s companyServer) help(c Call, in customerHelp) (Helped, error) {
	customer, err := s.gate.OnChannel(c.Bearer, c.CaseID, in.Channel)
	switch {
	case err != nil:
	case in.Concern != "":
		_, err = s.gate.RaiseConcern(c.Ctx, customer, c.CaseID, casefile.Concern{Kind: in.Concern, Note: in.Note})
	default:
		_, err = s.gate.Handover(c.Ctx, customer, c.CaseID, in.Note)
	}
	var card view.Card
	if err == nil {
		card, err = s.gate.ChatCard(c.Ctx, customer, "", 0)
	}
	if err != nil {
		return Helped{}, err
	}
	return helped(card, s.gate.Policy()), nil
}
