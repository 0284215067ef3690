package operation

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/standing"
	"github.com/handfast/handfast/internal/toolcall"
	"github.com/handfast/handfast/internal/view"
	"github.com/handfast/handfast/internal/wire"
	"github.com/handfast/handfast/policy"
)

// Tool is an operation as a model sees it. Its words are the company's and ours, and never a counterparty's.
type Tool struct {
	Name, Title, Description string
	Input                    *jsonschema.Schema

	ReadOnly bool
	Commits  bool // it can set off something that cannot be undone
	Repeats  bool // calling it again is not the same as calling it once
	Requests bool // it makes a request

	Reach standing.Reach // what an access token must permit; zero if any will do
	Out   reflect.Type   // of its answer; nil for the tool of an Operation, which has its own Out

	// Await, on a tool whose answer can have an approval URL, gives that answer again after waiting for the account holder.
	Await func(c Call) (any, error)
	// Take tidies the arguments by the schema, and runs the operation. Give its error to wire.ProblemOf.
	Take func(c Call, arguments []byte) (any, error)

	fit func(*jsonschema.Schema, *policy.Policy, Side) // suits the schema of the operation's In to the policy
}

// Set is the tools of one side under one policy.
type Set struct {
	Instructions string
	Tools        []Tool
}

// Find returns the tool with a name.
func (s Set) Find(name string) (Tool, bool) {
	i := slices.IndexFunc(s.Tools, func(t Tool) bool { return t.Name == name })
	if i < 0 {
		return Tool{}, false
	}
	return s.Tools[i], true
}

// Names lists the tools, for an error that says which there are.
func (s Set) Names() string {
	var names []string
	for _, t := range s.Tools {
		names = append(names, t.Name)
	}
	return strings.Join(names, ", ")
}

// Sets returns a function that gives a side's tools under the policy in force.
func Sets(g *gate.Gate) func(Side) Set {
	sets := map[Side]func() Set{}
	for _, side := range []Side{Customer, Company, Conversation} {
		sets[side] = PerPolicy(g, func() Set { return toolsFor(g, side) })
	}
	return func(side Side) Set { return sets[side]() }
}

func toolsFor(g *gate.Gate, side Side) Set {
	p := g.Policy()
	set := Set{Instructions: instructions(p, side)}
	for _, actionType := range view.Supported(p) {
		set.Tools = append(set.Tools, actionTool(g, p, p.Actions[actionType], side))
	}
	if side == Customer {
		set.Tools = append(set.Tools, overviewTools(g)...)
	}
	for _, o := range All(g) {
		open := slices.Contains(o.Sides, Anyone) && (side != Conversation || o.Tool.ReadOnly)
		if o.Tool.Name != "" && (open || slices.Contains(o.Sides, side)) {
			set.Tools = append(set.Tools, o.asTool(g, p, side))
		}
	}
	return set
}

func instructions(p *policy.Policy, side Side) string {
	const outcome = "Follow each result's next_step, and pass on tell_person. A hold is not an error. Nothing has happened until " +
		"the status is completed. get_help reaches a person at any time. "
	company := "You are the agent of " + p.CompanyName + ", talking to a customer. Say that you are an AI. " +
		"To do something for the customer, call that action's tool. You cannot confirm, accept or approve for them. "
	switch side {
	case Company:
		return company + "Give them the approval_url, then wait with check_case. " + outcome + p.HumanRoute
	case Conversation:
		return company + "The company asks them to confirm, outside your own messages; wait for that with check_case. " + outcome + p.HumanRoute
	}
	return "You act for a customer of " + p.CompanyName + ". Call the tool of the action that they want, saying only what they have told you. " +
		"Give them the approval_url: only they can approve, so never open it or sign in for them. Then wait with check_case. " + outcome + p.HumanRoute
}

// asTool adds to an operation's own arguments those that HTTP has in the path and the header.
func (o Operation) asTool(g *gate.Gate, p *policy.Policy, side Side) Tool {
	t := o.Tool
	t.Input, t.Requests = &jsonschema.Schema{Type: "object", AdditionalProperties: noOthers()}, t.Name == requestAction
	if o.In != nil {
		t.Input = wire.SchemaOf(o.In)
	}
	if t.fit != nil {
		t.fit(t.Input, p, side)
	}
	inCase, onRequest := !slices.Contains(o.Sides, Anyone), strings.Contains(o.Route.Pattern, "{id}")
	if onRequest {
		addArgument(t.Input, "request_id", &jsonschema.Schema{Type: "string"}, true)
	}
	if inCase {
		addCaseArgument(t.Input, side, true)
	}
	plain(t.Input)
	t.Take = func(c Call, arguments []byte) (any, error) {
		args, err := toolcall.Tidy(t.Input, arguments)
		if err == nil && inCase {
			c, err = locate(g, side, c, args, true)
		}
		if err != nil {
			return nil, err
		}
		if onRequest {
			c.RequestID = cmp.Or(args.TakeText("request_id"), c.RequestID)
			if c.RequestID == "" {
				return nil, refuse.Invalid.Because("request_id is required. The action's tool gave it, and check_case lists them.")
			}
		}
		out, err := o.Run(c, args.JSON())
		return quote(out), err
	}
	return t
}

// locate takes the case and its token from the arguments, or else from the door.
func locate(g *gate.Gate, side Side, c Call, args toolcall.Arguments, required bool) (Call, error) {
	token, caseID := args.TakeText("token"), args.TakeText("case_id")
	c.Bearer, c.CaseID = cmp.Or(c.Bearer, token), cmp.Or(c.CaseID, caseID)
	switch {
	case token != "" && token != c.Bearer, caseID != "" && caseID != c.CaseID:
		return c, refuse.Invalid.Because("This call names two cases or two tokens. Give one.")
	case side == Company && c.CaseID == "" && required:
		return c, refuse.Invalid.Because("case_id is required. An action's tool, or open_case, gives one.")
	case side == Company:
	case c.Bearer == "" && c.Connected() && c.CaseID == "" && required:
		return c, refuse.Invalid.Because("token is required, to say which case. The action's tool gave it, and my_requests lists it.")
	case c.Bearer == "" && !c.Connected() && (required || c.CaseID != ""):
		return c, gate.ErrNoToken
	case g.RoleOf(c.Bearer) != "":
		return c, refuse.Unauthorised.Because("The company agent's credential goes in the Authorization header, and no other of the company's calls tools.")
	default:
		c.CaseID = cmp.Or(c.CaseID, ident.OwnerOf(c.Bearer))
	}
	return c, nil
}
