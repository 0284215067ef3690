package console

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/assess"
	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/expr"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/values"
	"github.com/handfast/handfast/internal/view"
	"github.com/handfast/handfast/policy"
	"github.com/handfast/handfast/sh"
)

// termInputs is the part of an action's terms that staff can give.
type termInputs struct {
	valueInputs
	record      jsontext.Value
	takesRecord bool
}

// intervalDays is typed in place of policy.Interval, which is in seconds.
const (
	intervalDays = "interval_days"
	daySeconds   = 24 * 60 * 60
)

// newTermInputs holds the terms that the customer chooses, and with company set, those that the company does too.
// Each may be left blank: the gate says what is still missing.
func newTermInputs(p *policy.Policy, action *policy.Action, company bool) termInputs {
	s := termInputs{valueInputs: newValueInputs(p, action), takesRecord: action.TakesRecord()}
	s.current, s.partial = sh.Terms{}, true
	setter := action.AmountSetBy()
	if action.AmountAskable || company && setter != policy.ByPolicy && (action.NeedsFinancial() || hasMoney(action, company)) {
		s.terms = append(s.terms, policy.Term{Name: policy.Amount, Title: "Amount", Type: expr.Integer, Optional: !company})
		if action.Recurring {
			s.terms = append(s.terms,
				policy.Term{Name: intervalDays, Title: "Days between payments", Type: expr.Integer, Optional: true},
				policy.Term{Name: policy.Occurrences, Title: "Most payments", Type: expr.Integer, Optional: true})
		}
	}
	for _, t := range action.Terms {
		if settable(t, company) {
			s.terms = append(s.terms, t)
		}
	}
	return s
}

func settable(t policy.Term, company bool) bool {
	return t.Name != policy.RecordRef && (t.SetBy == policy.ByRequester || company && t.SetBy == policy.ByCompany)
}

func hasMoney(action *policy.Action, company bool) bool {
	return slices.ContainsFunc(action.Terms, func(t policy.Term) bool { return isMoney(t) && settable(t, company) })
}

// usualCurrency is only what the currency field starts with.
func usualCurrency(p *policy.Policy, action *policy.Action) string {
	switch authority := p.Company.Authority; {
	case len(action.Limits) > 0:
		return action.Limits[0].Currency
	case len(p.Caps) > 0:
		return p.Caps[0].Currency
	case authority != nil && len(authority.FinancialLimits) > 0:
		return authority.FinancialLimits[0].Currency
	}
	for _, other := range sortedActions(p) {
		if len(other.Limits) > 0 {
			return other.Limits[0].Currency
		}
	}
	return ""
}

// startFrom fills the inputs with a request's terms as they stand.
func (s *termInputs) startFrom(r *view.StaffRequest) {
	terms := casefile.Overlay(r.Supplied, assess.Request{Terms: sh.Terms{}})
	if t := r.Terms; t != nil {
		for _, line := range t.Lines {
			terms.Terms[line.Name] = line.Value
		}
		terms = casefile.Overlay(terms, assess.Request{Financial: t.Financial})
		terms.Record = t.Record
	}
	s.fill(terms, r)
}

// fill takes the request's currency and time zone too, where those are known.
func (s *termInputs) fill(terms assess.Request, r *view.StaffRequest) {
	currency := r.Currency
	s.typedIn = r.Zone
	s.settleCurrency(currency)
	maps.Copy(s.current, terms.Terms)
	amount := terms.Financial
	s.record = terms.Record
	if bare := terms.Bare; bare != nil {
		if read, err := bare.In(currency); err == nil {
			amount = &read
		} else {
			s.typed = map[string]string{policy.Amount: bare.String()}
		}
	}
	if amount == nil {
		return
	}
	if s.fixedCurrency && amount.Currency != s.currency { // its figure must not pass for one in the right currency
		s.typed = map[string]string{policy.Amount: majorUnits(amount.AmountMinor, amount.Currency) + " " + amount.Currency}
		return
	}
	s.current[policy.Amount], s.currency = sh.Int(amount.AmountMinor), amount.Currency
	s.fixedCurrency = s.fixedCurrency || len(s.terms) > 0 && s.terms[0].Name != policy.Amount
	if every := amount.Recurrence; every != nil && every.IntervalSeconds%daySeconds == 0 {
		s.current[intervalDays], s.current[policy.Occurrences] = sh.Int(every.IntervalSeconds/daySeconds), sh.Int(every.MaxOccurrences)
	}
}

func (s termInputs) fields() []field {
	fields := s.valueInputs.fields()
	if s.takesRecord {
		fields = append(fields, field{Kind: linesKind, Name: "record", Label: "Terms record", Optional: true,
			Hint: "The terms that are lists, as a JSON object.", Values: []string{indented(s.record)}})
	}
	return fields
}

func (s termInputs) read(in url.Values) (t gate.Terms, err error) {
	t.Currency = s.currencyOf(in)
	if amount := strings.TrimSpace(in.Get(termPrefix + policy.Amount)); s.ownCurrency && t.Currency == "" && sh.LacksCurrency(amount) {
		t.Typed, in = amount, maps.Clone(in) // the gate reads it, once it knows the currency
		in.Del(termPrefix + policy.Amount)
	}
	if zone, err := readZone(in.Get("zone")); err == nil && (zone.String() != s.zone.String() || s.typedIn != "") {
		t.Zone = zone.String()
	}
	t.Material, err = s.valueInputs.read(in)
	if err != nil {
		return t, err
	}
	if record := strings.TrimSpace(in.Get("record")); record != "" && s.takesRecord {
		t.Record = jsontext.Value(record)
	}
	take := func(name string) (int64, bool) {
		defer delete(t.Material, name)
		return t.Material[name].Int()
	}
	minor, priced := take(policy.Amount)
	days, spaced := take(intervalDays)
	times, counted := take(policy.Occurrences)
	if priced {
		t.Financial = &gate.Amount{AmountMinor: &minor, Currency: t.Currency}
	}
	if spaced || counted {
		if !priced || min(days, times) < 1 || days > sh.MaxInteger/daySeconds {
			return t, refuse.Invalid.Because("A repeating payment needs an amount and its currency, the days between payments and the most payments.")
		}
		t.Financial.Recurrence = &sh.Recurrence{IntervalSeconds: days * daySeconds, MaxOccurrences: times}
	}
	return t, nil
}

// changed reads only the terms that staff have altered, so that the others still follow the policy and the facts.
func (s termInputs) changed(in url.Values) (t gate.Terms, err error) {
	t, err = s.read(in)
	maps.DeleteFunc(t.Material, func(name string, value sh.Value) bool { return value == s.current[name] })
	untouched := func(name string) bool {
		return !slices.ContainsFunc(s.terms, func(term policy.Term) bool {
			value, _ := s.parse(term, in.Get(termPrefix+name), in)
			return term.Name == name && value != s.current[name]
		})
	}
	if untouched(policy.Amount) && untouched(intervalDays) && untouched(policy.Occurrences) && s.currencyOf(in) == s.currency {
		t.Financial = nil
	}
	if strings.ReplaceAll(string(t.Record), "\r", "") == indented(s.record) {
		t.Record = nil
	}
	return t, err
}

// confirmFees adds the company's charges to changed terms even if they were left alone, which records that they were checked.
func (s termInputs) confirmFees(t *gate.Terms, in url.Values) error {
	all, err := s.read(in)
	for _, term := range s.terms {
		if value := all.Material[term.Name]; term.SetBy == policy.ByCompany && isMoney(term) && !value.IsNull() {
			values.Set((*map[string]sh.Value)(&t.Material), term.Name, value)
		}
	}
	return err
}
