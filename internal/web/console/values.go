package console

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/handfast/handfast/assess"
	"github.com/handfast/handfast/internal/expr"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/values"
	"github.com/handfast/handfast/internal/web/page"
	"github.com/handfast/handfast/policy"
	"github.com/handfast/handfast/sh"
)

// valueInputs turns typed values of the policy's into fields, and back. Staff type money as 40.50 and times by the clock.
type valueInputs struct {
	terms    []policy.Term
	current  sh.Terms // to fill the fields with
	partial  bool     // any value may be left blank
	currency string
	zone     *time.Location // the company's
	typedIn  string         // the zone that the times were given in, if that was kept
	// fixedCurrency is set where the policy, the facts or a proposal have settled it.
	fixedCurrency bool
	// ownCurrency is set where the resource has a currency of its own, which is not known yet.
	ownCurrency bool
	typed       map[string]string // values that cannot be put in current, as they were given
}

// newValueInputs starts with as much as the policy says of an action's currency.
func newValueInputs(p *policy.Policy, action *policy.Action) valueInputs {
	s := valueInputs{zone: p.TimeZone, ownCurrency: assess.HasCurrency(action)}
	if !s.ownCurrency {
		s.currency = usualCurrency(p, action)
	}
	s.settleCurrency(assess.FixedCurrency(p, action))
	return s
}

// settleCurrency has money read in a currency and in no other, unless it is given none.
func (s *valueInputs) settleCurrency(currency string) {
	if currency != "" {
		s.currency, s.fixedCurrency, s.ownCurrency = currency, true, false
	}
}

const (
	termPrefix = "term."
	zoneTerm   = "time_zone"
)

func isMoney(t policy.Term) bool {
	return t.Type == expr.Integer && policy.IsMoney(t.Name)
}

func isTime(t policy.Term) bool { return t.Type == expr.Timestamp && len(t.Values) == 0 }

// zoneField names the field that says which clock times are read by: the action's own term, if staff are giving it.
func (s valueInputs) zoneField() string {
	if slices.ContainsFunc(s.terms, func(t policy.Term) bool { return t.Name == zoneTerm }) {
		return termPrefix + zoneTerm
	}
	return "zone"
}

// shownIn is the zone that the terms name or were typed in, or else the offset that a time was given in, or else the company's zone.
func (s valueInputs) shownIn() *time.Location {
	named, _ := s.current[zoneTerm].Text()
	if zone, err := readZone(cmp.Or(named, s.typedIn)); err == nil {
		return zone
	}
	for _, t := range values.Filter(s.terms, isTime) {
		if offset, ok := offsetGiven(s.current[t.Name].String(), s.zone); ok && s.zoneField() == "zone" {
			return offset
		}
	}
	return s.zone
}

func (s valueInputs) fields() (fields []field) {
	zone := s.shownIn()
	for _, t := range s.terms {
		fields = append(fields, s.field(t, zone))
	}
	if !s.fixedCurrency && slices.ContainsFunc(s.terms, isMoney) {
		hint := "Of the amounts above, such as GBP."
		if s.ownCurrency {
			hint += " Leave it blank for the one in our records."
		}
		fields = append(fields, field{Kind: textKind, Name: "currency", Label: "Currency", Hint: hint,
			Later: true, Tucked: s.currency != "" || s.ownCurrency, Values: []string{s.currency}})
	}
	if s.zoneField() == "zone" && slices.ContainsFunc(s.terms, isTime) {
		fields = append(fields, field{Kind: textKind, Name: "zone", Label: "Time zone",
			Hint: "Of the times above, such as London or Europe/Paris.", Later: true, Values: []string{zone.String()}})
	}
	return fields
}

func (s valueInputs) field(t policy.Term, zone *time.Location) field {
	f := field{Kind: textKind, Name: termPrefix + t.Name, Label: t.Title, Hint: t.Meaning, Optional: t.Optional, Later: s.partial}
	value := s.current[t.Name]
	if !value.IsNull() {
		f.Values = []string{value.String()}
	}
	switch {
	case len(t.Values) > 0:
		f.Kind, f.Options = selectKind, plainOptions(t.Values)
	case t.Type == expr.Boolean:
		f.Kind, f.Options = selectKind, []option{{"true", "Yes"}, {"false", "No"}}
	case isMoney(t):
		unit := "Type it as on a bill"
		if s.currency != "" {
			unit = "In " + s.currency
		}
		f.Kind, f.Hint = numberKind, strings.TrimSpace(t.Meaning+" "+unit+", such as 40.50.")
		if minor, ok := value.Int(); ok {
			f.Values = []string{majorUnits(minor, s.currency)}
		} else if given := s.typed[t.Name]; given != "" {
			f.Values = []string{given}
		}
	case t.Type == expr.Integer, t.Type == expr.Number:
		f.Kind = numberKind
	case t.Type == expr.Date:
		f.Kind = dateKind
	case t.Type == expr.TimeZone:
		f.Hint = "Such as London or Europe/Paris."
		if value.IsNull() && !t.Optional {
			f.Values = []string{zone.String()}
		}
	case isTime(t):
		f.Kind = timeKind
		if t.Accepts(value) {
			at, _ := sh.ParseTime(value.String())
			f.Values = []string{at.In(zone).Format(clockLayout)}
		}
	}
	return f
}

// majorUnits writes an amount as it would be typed. It is blank if the currency is not known.
func majorUnits(minor int64, currency string) string {
	exponent, ok := sh.Exponent(currency)
	if !ok || minor < 0 {
		return ""
	}
	digits := fmt.Sprintf("%0*d", exponent+1, minor)
	point := len(digits) - exponent
	return strings.TrimSuffix(digits[:point]+"."+digits[point:], ".")
}

func (s valueInputs) currencyOf(in url.Values) string {
	if s.fixedCurrency {
		return s.currency
	}
	code := strings.ToUpper(strings.TrimSpace(in.Get("currency")))
	for _, t := range values.Filter(s.terms, isMoney) {
		if named, err := sh.ParseMoney(in.Get(termPrefix+t.Name), ""); err == nil {
			code = cmp.Or(code, named.Currency)
		}
	}
	return code
}

// read returns the values that were given, or a refusal that names every field that is wrong.
func (s valueInputs) read(in url.Values) (sh.Terms, error) {
	given := sh.Terms{}
	var faults []string
	for _, t := range s.terms {
		value, err := s.parse(t, in.Get(termPrefix+t.Name), in)
		if err != nil {
			faults = append(faults, err.Error()+".")
		} else if !value.IsNull() {
			given[t.Name] = value
		}
	}
	if faults != nil {
		return nil, refuse.Invalid.Because("%s", strings.Join(faults, " "))
	}
	return given, nil
}

func (s valueInputs) parse(t policy.Term, text string, in url.Values) (sh.Value, error) {
	switch text = strings.TrimSpace(text); {
	case text == "" && (t.Optional || s.partial):
		return sh.Value{}, nil
	case text == "":
		return sh.Value{}, fmt.Errorf("%s is required", t.Title)
	case isMoney(t):
		if named := strings.ToUpper(strings.TrimSpace(in.Get("currency"))); s.fixedCurrency && named != "" && named != s.currency {
			return sh.Value{}, fmt.Errorf("%s: this is paid in %[2]s, so give the amount in %[2]s, as nothing is converted", t.Title, s.currency)
		}
		amount, err := sh.ParseMoney(text, s.currencyOf(in))
		if err != nil {
			return sh.Value{}, fmt.Errorf("%s: %w", t.Title, err)
		}
		return sh.Int(amount.AmountMinor), nil
	case t.Type == expr.TimeZone:
		zone, err := readZone(text)
		if err != nil {
			return sh.Value{}, fmt.Errorf("%s: %w", t.Title, err)
		}
		text = zone.String()
	case isTime(t):
		at, err := readTime(text, in.Get(s.zoneField()))
		if err != nil {
			return sh.Value{}, fmt.Errorf("%s: %w", t.Title, err)
		}
		// An unchanged time keeps its spelling: another offset would count as a changed term, and make a new proposal.
		if was, ok := sh.ParseTime(s.current[t.Name].String()); ok && was.Truncate(time.Minute).Equal(at) {
			return s.current[t.Name], nil
		}
		text = writeTime(at, s.zone)
	}
	return t.Parse(text)
}

// titled gives a name from the policy a label.
func titled(name string) string {
	return cmp.Or(page.Label(name), name)
}
