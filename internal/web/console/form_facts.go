package console

import (
	"bytes"
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/assess"
	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/expr"
	"github.com/handfast/handfast/internal/next"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/values"
	"github.com/handfast/handfast/internal/view"
	"github.com/handfast/handfast/internal/web/page"
	"github.com/handfast/handfast/policy"
	"github.com/handfast/handfast/sh"
)

// factInputs asks for the facts that an action declares.
type factInputs struct {
	valueInputs
	lists  []policy.Term // a value to a line
	nested []policy.Fact // too deep for fields, so typed as JSON

	policy *policy.Policy
	action *policy.Action
}

var scalarTypes = []string{expr.String, expr.Integer, expr.Number, expr.Boolean, expr.Timestamp, expr.Date, expr.TimeZone}

func newFactInputs(p *policy.Policy, action *policy.Action) factInputs {
	s := factInputs{valueInputs: newValueInputs(p, action), policy: p, action: action}
	// No field is filled in beforehand, so that staff must look each fact up, the owner above all.
	s.terms = []policy.Term{{Name: "owner", Title: "Account that owns it", Type: expr.String, Optional: action.Creates,
		Meaning: "As our own records show it, and not as the caller says."}}
	if slices.Contains(action.Effects, sh.Cancellation) {
		s.terms = append(s.terms, policy.Term{Name: "essential_service", Title: "Essential service", Type: expr.Boolean,
			Meaning: "Whether ending it could cut off something that the person depends on."})
	}
	builtIn := slices.Clone(s.terms)
	for _, fact := range action.Facts {
		t := policy.Term{Name: fact.Name, Title: titled(fact.Name), Meaning: fact.Meaning,
			Type: fact.Type, Values: fact.Values, Optional: fact.Optional}
		item := strings.TrimSuffix(strings.TrimPrefix(fact.Type, "list<"), ">")
		switch {
		case slices.ContainsFunc(builtIn, func(b policy.Term) bool { return b.Name == fact.Name }):
		case slices.Contains(scalarTypes, fact.Type):
			s.terms = append(s.terms, t)
		case slices.Contains(scalarTypes, item):
			t.Type = item
			s.lists = append(s.lists, t)
		default:
			s.nested = append(s.nested, fact)
		}
	}
	return s
}

func (s factInputs) fields() []field {
	fields := s.valueInputs.fields()
	if s.ownCurrency { // one of the facts says it
		fields = slices.DeleteFunc(fields, func(f field) bool { return f.Name == "currency" })
	}
	for _, t := range s.lists {
		fields = append(fields, field{Kind: linesKind, Name: termPrefix + t.Name, Label: t.Title, Optional: true,
			Hint: strings.TrimSpace(t.Meaning + " One to a line, each " + t.Wants() + ".")})
	}
	for _, fact := range s.nested {
		fields = append(fields, field{Kind: linesKind, Name: termPrefix + fact.Name, Label: titled(fact.Name), Optional: fact.Optional,
			Hint: strings.TrimSpace(fact.Meaning + " As JSON, of the type " + fact.Type + ".")})
	}
	return fields
}

// read takes money in the currency that the other facts give, if they give one.
func (s factInputs) read(in url.Values) (jsontext.Value, error) {
	if s.ownCurrency {
		currency, err := s.currencyIn(in)
		if err != nil {
			return nil, err
		}
		lacksCurrency := func(t policy.Term) bool { return isMoney(t) && sh.LacksCurrency(in.Get(termPrefix+t.Name)) }
		if currency == "" && slices.ContainsFunc(s.terms, lacksCurrency) {
			return nil, refuse.Invalid.Because("These facts give no currency that we know. Type the currency as its code, such as GBP or EUR.")
		}
		s.settleCurrency(currency)
	}
	return s.readAll(in)
}

// currencyIn asks the policy which currency the typed facts imply. An amount cannot be read until its currency is known,
// so each counts as zero here.
func (s factInputs) currencyIn(in url.Values) (string, error) {
	in = maps.Clone(in)
	in.Del("currency")
	for _, t := range values.Filter(s.terms, isMoney) {
		in.Set(termPrefix+t.Name, "0")
	}
	s.settleCurrency("GBP") // any will do for zero
	typed, err := s.readAll(in)
	if err != nil {
		return "", err
	}
	facts, err := policy.ParseFacts(typed)
	if err != nil {
		return "", refuse.Invalid.Because("The facts cannot be read: %v.", err)
	}
	return assess.Currency(assess.OfferInput{Policy: s.policy, Request: assess.Request{ActionType: s.action.Type}, Facts: facts}), nil
}

func (s factInputs) readAll(in url.Values) (jsontext.Value, error) {
	scalars, err := s.valueInputs.read(in)
	if err != nil {
		return nil, err
	}
	facts := map[string]any{} // their shape is the policy's to say
	for name, value := range scalars {
		facts[name] = value
	}
	for _, t := range s.lists {
		items := []sh.Value{}
		for _, line := range page.Lines(in.Get(termPrefix + t.Name)) {
			item, err := t.Parse(line)
			if err != nil {
				return nil, refuse.Invalid.Because("Each line of %v.", err)
			}
			items = append(items, item)
		}
		if len(items) > 0 || !t.Optional {
			facts[t.Name] = items
		}
	}
	for _, fact := range s.nested {
		switch value := jsontext.Value(strings.TrimSpace(in.Get(termPrefix + fact.Name))); {
		case value.IsValid():
			facts[fact.Name] = value
		case len(value) > 0 || !fact.Optional:
			return nil, refuse.Invalid.Because("%s must be valid JSON.", titled(fact.Name))
		}
	}
	return json.Marshal(facts, json.Deterministic(true))
}

func (c *caseBuilder) attestForm(r *view.StaffRequest) *form {
	s := newFactInputs(c.policy, r.Action)
	if !s.ownCurrency && !s.fixedCurrency && r.Financial != nil {
		s.settleCurrency(r.Financial.Currency) // the rules will take the facts to be in the request's
	}
	intro := "Look up the reference in the company’s own systems, and enter what you see there."
	if r.Attested != nil {
		intro = "Facts were recorded before, and these replace them. They lapse with time and after each action, " +
			"and count only if the linked account is the owner. " + intro
	}
	if r.Progress.State == next.DeniedOnFacts {
		intro = "The denial rests on facts that were typed in, so look them up again before you tell the customer. " +
			"If they are right, you can offer other terms below."
	}
	f := form{
		ID: "attest-" + r.ID, State: r.State, Title: "Check the facts", Intro: intro, Button: "Record these facts", done: "The facts are recorded.",
		Fields: append(s.fields(), note("Where you looked", "The system or document.")),
		submit: func(in url.Values) error {
			facts, err := s.read(in)
			if in.Has("_otherwise") && !r.Action.Creates {
				facts, err, c.notice = casefile.NoFacts.JSON(), nil, "It is recorded that there is nothing with this reference."
			}
			if err != nil {
				return err
			}
			return c.gate.Attest(c.ctx, c.caller, c.ref(r), facts, in.Get("note"))
		},
	}
	if !r.Action.Creates {
		f.Otherwise = "There is no such " + cmp.Or(r.Action.ResourceTitle, "order or booking")
	}
	return c.add(f)
}

// foundNothing reports whether staff have looked a request's reference up, and said that nothing has it.
func foundNothing(r *view.StaffRequest) bool { return bytes.Equal(r.Attested, casefile.NoFacts.JSON()) }
