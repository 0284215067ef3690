package operation

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/compiled"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/toolcall"
	"github.com/handfast/handfast/internal/view"
	"github.com/handfast/handfast/policy"
	"github.com/handfast/handfast/sh"
)

// action is the tool of one of the policy's actions, for one side.
type action struct {
	*policy.Action
	gate          *gate.Gate
	policy        *policy.Policy
	side          Side
	terms         []string // the arguments that are its terms
	members       []string // and those that are members of its terms record
	secondChoices []string
	// accepted has every common argument, since a model that has used one tool tends to give the next the same.
	accepted *jsonschema.Schema
}

// newAction also returns the arguments that the side is shown.
func newAction(g *gate.Gate, p *policy.Policy, defined *policy.Action, side Side) (*action, *jsonschema.Schema) {
	a := &action{Action: defined, gate: g, policy: p, side: side, accepted: commonSchema(p)}
	input := a.ownArguments()
	for _, name := range commonFor(defined, side) {
		if input.Properties[name] == nil {
			addArgument(input, name, a.accepted.Properties[name], false)
		}
	}
	if choices := casefile.SecondChoices(p, defined); side == Customer && len(choices) > 0 && input.Properties["or_else"] == nil {
		a.secondChoices, a.accepted.Properties["or_else"].Enum = choices, toolcall.Enum(choices...).Enum
		addArgument(input, "or_else", a.accepted.Properties["or_else"], false)
	}
	addCaseArgument(input, side, false)
	plain(input)
	maps.Copy(a.accepted.Properties, input.Properties)
	return a, input
}

func actionTool(g *gate.Gate, p *policy.Policy, defined *policy.Action, side Side) Tool {
	a, input := newAction(g, p, defined, side)
	description := a.Title + ": " + a.Meaning
	if a.Irreversible {
		description += " It cannot be undone."
	}
	changes := a.Category == sh.ServiceAction
	if changes {
		description += " This asks for it, and the account holder then decides. Asking again with other terms replaces the request."
	}
	return Tool{Name: a.Tool, Title: a.Title, Description: description, Input: input, Commits: changes, ReadOnly: !changes, Requests: true,
		Reach: casefile.ReachFor(defined), Out: reflect.TypeFor[view.Brief](), Take: a.take, Await: a.await}
}

func (a *action) await(c Call) (any, error) {
	return a.gate.AwaitHolder(c.Ctx, c.caller(), c.RequestRef, c.Wait)
}

func (a *action) namesResource() bool { return !a.Creates && a.Category != sh.PublicInformation }

func (a *action) holderCanPick() bool {
	return (a.side == Anyone || a.side == Customer) && a.gate.Lists(a.Type)
}

func (a *action) ownArguments() *jsonschema.Schema {
	s := &jsonschema.Schema{Type: "object", AdditionalProperties: noOthers()}
	if a.namesResource() {
		description := "The order, booking or account, as the company writes it."
		if a.ResourceExample != "" {
			description = "The company's own reference, such as " + a.ResourceExample + "."
		}
		description = cmp.Or(a.ResourceMeaning, description)
		if a.holderCanPick() {
			description += " If you do not know it, leave it out, and the account holder picks it."
		}
		addArgument(s, a.ResourceArgument, &jsonschema.Schema{Type: "string", Description: description}, !a.holderCanPick())
	}
	for _, t := range a.Terms {
		if settable(t, a.side) {
			a.terms = append(a.terms, t.Name)
			addArgument(s, t.Name, termSchema(t), t.SetBy == policy.ByRequester && !t.Optional && !compiled.Of(a.Action).Offers(t.Name))
		}
	}
	if record := recordSchema(a.Action); record != nil {
		a.members = slices.Sorted(maps.Keys(record.Properties))
		for _, name := range a.members {
			addArgument(s, name, record.Properties[name], slices.Contains(record.Required, name))
		}
	}
	return s
}

func (a *action) take(c Call, arguments []byte) (any, error) {
	inHeader := c.Bearer != ""
	ask, claims, err := a.read(&c, arguments)
	if err != nil {
		return nil, err
	}
	brief, err := a.gate.Act(c.Ctx, c.caller(), c.CaseID, ask, claims)
	// A model that gave its token as an argument needs it for the next call. One in a header must stay out of the transcript.
	if err == nil && !inHeader {
		brief.Token = cmp.Or(brief.Token, c.Bearer)
	}
	return brief, err
}

// read turns a tool's arguments into a request and the agent's claims. Those that name the case or the language go into the call.
func (a *action) read(c *Call, arguments []byte) (ask gate.Ask, claims casefile.Claims, err error) {
	args, err := toolcall.Tidy(a.accepted, arguments)
	if err != nil {
		return ask, claims, err
	}
	if ask, err = a.ask(args); err != nil {
		return ask, claims, err
	}
	if *c, err = locate(a.gate, a.side, *c, args, false); err != nil {
		return ask, claims, err
	}
	claims, err = a.claims(c, args, &ask)
	if err == nil && slices.Contains(claims.Limits.Refuse, claims.OrElse) {
		err = refuse.Invalid.Because("%s is both in refuse and the second choice. Ask the customer which they mean.", claims.OrElse)
	}
	return ask, claims, err
}

// ask takes the action's own arguments, which win over any common ones of the same names.
func (a *action) ask(args toolcall.Arguments) (ask gate.Ask, err error) {
	ask.ActionType = a.Type
	if given := args[a.ResourceArgument]; a.namesResource() && !a.holderCanPick() || given != nil {
		ask.ResourceRef = args.TakeText(a.ResourceArgument)
		if err := refuse.UnlessName(a.ResourceArgument, ask.ResourceRef); err != nil {
			return ask, err
		}
	}
	if a.TakesRecord() {
		ask.Record = args.Take(a.members...).JSON()
	}
	return ask, sh.Decode(args.Take(a.terms...).JSON(), &ask.Material)
}

// claims takes the common arguments, of which some belong to the request or to the call.
func (a *action) claims(call *Call, args toolcall.Arguments, ask *gate.Ask) (c casefile.Claims, err error) {
	var in common
	if err := a.decodeCommon(args, &in); err != nil {
		return c, err
	}
	if in.OrElse, err = a.secondChoice(in.OrElse); err != nil {
		return c, err
	}
	if call.Ctx, err = gate.Choosing(call.Ctx, in.Language); err != nil {
		return c, err
	}
	ask.IdempotencyKey = cmp.Or(in.IdempotencyKey, call.IdempotencyKey)
	return in.read(a.policy, ask)
}

// secondChoice takes an action's type or its tool's name.
func (a *action) secondChoice(name string) (actionType string, _ error) {
	if name == "" {
		return "", nil
	}
	for _, choice := range a.secondChoices {
		if name = strings.TrimSpace(name); strings.EqualFold(name, choice) || strings.EqualFold(name, a.policy.Actions[choice].Tool) {
			return choice, nil
		}
	}
	if len(a.secondChoices) == 0 {
		return "", refuse.Invalid.Because("%s takes no second choice. Leave or_else out.", a.Tool)
	}
	return "", refuse.Invalid.Because("or_else must be one of: %s.", strings.Join(a.secondChoices, ", "))
}

// decodeCommon refuses a name that is left over, and says which names the tool has.
func (a *action) decodeCommon(args toolcall.Arguments, in *common) error {
	for _, name := range slices.Sorted(maps.Keys(args)) {
		if a.accepted.Properties[name] == nil {
			own := slices.Concat(a.terms, a.members, commonFor(a.Action, a.side))
			if a.namesResource() {
				own = append([]string{a.ResourceArgument}, own...)
			}
			return refuse.Invalid.Because("%s has no argument %.40q. Its arguments are: %s.", a.Tool, name, cmp.Or(strings.Join(own, ", "), "none"))
		}
	}
	return sh.Decode(args.JSON(), in)
}
