package console

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/handfast/handfast/internal/compiled"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/intake"
	"github.com/handfast/handfast/internal/lang"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/staff"
	"github.com/handfast/handfast/internal/web/page"
	"github.com/handfast/handfast/policy"
	"github.com/handfast/handfast/sh"
)

const callPath = "/console/call"

// callAnchors lead to the first page of a call, one for each action that concerns an account.
func (v *visit) callAnchors() (anchors []page.Anchor) {
	for _, action := range askableActions(v.gate.Policy()) {
		if action.Category != sh.PublicInformation && v.staff.Has(staff.Care) {
			anchors = append(anchors, page.Anchor{Text: action.Title, Href: callPath + "?for=" + url.QueryEscape(action.Type)})
		}
	}
	return anchors
}

// factPrefix keeps a call's facts apart from its terms, which can have the same names.
const factPrefix = "fact."

// callScreen takes the request, the customer's terms, the account and the facts in one form.
func (v *visit) callScreen() (screen, error) {
	p := v.gate.Policy()
	action := p.Actions[v.r.URL.Query().Get("for")]
	if action == nil || action.Category == sh.PublicInformation {
		return screen{}, refuse.NotFound.Because("The company offers no such action. Choose one under “Take a call”, in the queue.")
	}
	terms, facts := newTermInputs(p, action, false), newFactInputs(p, action)
	attests := v.gate.FactsByHand(action.Type) && (!action.Creates || len(action.Facts) > 0)
	fields := slices.Concat([]field{sworn("Their answer", option{"permitted", "They agreed, and I have noted below anything that they will not accept"})},
		referenceFields(action), identityFields())
	for _, f := range terms.fields() {
		name, isTerm := strings.CutPrefix(f.Name, termPrefix)
		f.Tucked = f.Tucked || isTerm && (f.Optional || compiled.Of(action).Offers(name))
		fields = append(fields, f)
	}
	if attests {
		for _, f := range facts.fields() {
			if !slices.ContainsFunc(fields, func(other field) bool { return other.Name == f.Name && !strings.HasPrefix(f.Name, termPrefix) }) {
				f.Name = strings.Replace(f.Name, termPrefix, factPrefix, 1)
				fields = append(fields, f)
			}
		}
		fields = append(fields, field{Kind: textKind, Name: "source", Label: "Where you looked", Values: []string{"The company’s own systems"}, Tucked: true, Later: true})
	}
	f := v.add(form{
		ID: "call", Button: "Work out the terms", Blocked: v.without(staff.Care), Script: permissionScript(action, v.language), Fields: append(fields, callerFields()...),
		submit: func(in url.Values) (err error) {
			if !swore(in, "permitted") {
				return refuse.Invalid.Because("Without their agreement nothing may be looked up. Open a case from the queue instead, and record what they do say.")
			}
			call := gate.Call{Answers: callAnswers(action, in), Account: in.Get("account"), Basis: in.Get("note"), Source: in.Get("source")}
			var factsErr error
			if call.Ask, err = terms.ask(action, in); attests {
				call.Facts, factsErr = facts.read(asTerms(in))
			}
			if err = cmp.Or(err, factsErr); err != nil {
				return err
			}
			id, err := v.gate.TakeCall(v.ctx, v.caller, call)
			v.then = casePath(id)
			return err
		},
	})
	return screen{"call", "Take a call: " + action.Title, f}, nil
}

func permissionScript(action *policy.Action, l *lang.Language) []string {
	return []string{
		l.Say("To deal with this, may we use your {data}, for {purpose} only?", "data", l.InSentence(action.Data.Sources),
			"purpose", l.InSentence([]string{action.Data.Purpose})),
		l.Say("Is there anything that you will not accept?"),
	}
}

func callerFields() []field {
	return []field{
		{Kind: linesKind, Name: "refusals", Label: "What they will not accept", Hint: "A line for each, such as “No vouchers”.", Optional: true, Tucked: true},
		{Kind: textKind, Name: "ai_role", Label: "If an AI is calling, its role", Hint: "Such as “customer representative”. Leave it blank for a person.",
			Optional: true, Tucked: true},
	}
}

// callAnswers are what the caller said to the script: they want this one action, and permit the data that it uses.
func callAnswers(action *policy.Action, in url.Values) intake.Answers {
	a := intake.Answers{Goal: action.Title, Represents: "the account holder", AIStatus: sh.Human, Role: strings.TrimSpace(in.Get("ai_role")),
		Refusals: append([]string{}, page.Lines(in.Get("refusals"))...), MayAccept: []string{action.Type},
		DataSources: action.Data.Sources, DataUses: []string{action.Data.Purpose}}
	if a.Role != "" {
		a.AIStatus = sh.AI
	}
	return a
}

// asTerms gives the facts in a form the names that factInputs reads.
func asTerms(in url.Values) url.Values {
	facts := url.Values{}
	for name, typed := range in {
		if !strings.HasPrefix(name, termPrefix) {
			facts[strings.Replace(name, factPrefix, termPrefix, 1)] = typed
		}
	}
	return facts
}
