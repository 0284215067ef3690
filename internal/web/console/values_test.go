package console

import (
	"net/url"
	"strings"
	"testing"

	"github.com/handfast/handfast/policy"
	"github.com/handfast/handfast/sh"
)

func TestTypedValues(t *testing.T) {
	money, start := policy.Term{Name: "fee_minor", Type: "integer"}, policy.Term{Name: "starts_at", Type: "timestamp"}
	for _, c := range []struct {
		term            policy.Term
		text, in, wants string // in is the currency or the zone; wants is the value, or part of the refusal
	}{
		{money, " 40.5 ", "gbp", "4050"},
		{money, "40", "JPY", "40"},
		{money, "1.250", "KWD", "1250"},
		{money, "40.505", "GBP", "too many decimal places"},
		{money, "-1", "GBP", "is not an amount"},
		{money, "40", "", "needs a currency"},
		{money, "£40", "", "4000"},
		{money, "40 gbp", "GBP", "4000"},
		{money, "€40", "GBP", "is not in GBP"},
		{money, " ", "GBP", "is required"},
		{start, "2027-07-01T09:00", "Europe/London", "2027-07-01T09:00:00+01:00"},
		{start, "2027-03-28T01:30", "Europe/London", "the clocks change"},
		{start, "2027-10-31T01:30", "Europe/London", "the clocks change"},
		{start, "2027-07-01T09:00", "Local", "is not a time zone"},
		{start, "2027-07-01T09:00", "EST", "is not a time zone"},
		{start, "2027-07-01T09:00", " london", "2027-07-01T09:00:00+01:00"},
		{start, "2027-07-01T09:00", "new york", "2027-07-01T09:00:00-04:00"},
		{start, "2027-07-01T09:00", "", "is not a time zone"},
		{start, "tomorrow", "UTC", "give a date and a time"},
	} {
		in := url.Values{termPrefix + c.term.Name: {c.text}, "currency": {c.in}, "zone": {c.in}}
		values, err := valueInputs{terms: []policy.Term{c.term}}.read(in)
		if got := values[c.term.Name].String(); got != c.wants && (err == nil || !strings.Contains(err.Error(), c.wants)) {
			t.Errorf("%q in %q gave %s, %v; want %s", c.text, c.in, got, err, c.wants)
		}
	}
}

// Otherwise opening the offer form and saving it would void an approval.
func TestUntouchedInputsGiveBackTheirValues(t *testing.T) {
	for _, currency := range []string{"GBP", "JPY", "KWD"} {
		s := valueInputs{currency: currency, terms: []policy.Term{
			{Name: "fee_minor", Type: "integer"}, {Name: "starts_at", Type: "timestamp"}, {Name: "waived", Type: "boolean"},
			{Name: "scope", Type: "string", Values: []string{"full", "partial"}}, {Name: zoneTerm, Type: "time_zone"},
		}, current: sh.Terms{"fee_minor": sh.Int(5), "starts_at": sh.Text("2027-07-01T08:00:30Z"), "waived": sh.Bool(false),
			"scope": sh.Text("partial"), zoneTerm: sh.Text("Asia/Kolkata")}}
		in := url.Values{}
		for _, f := range s.fields() {
			in[f.Name] = f.Values
		}
		values, err := s.read(in)
		for name, want := range s.current {
			if values[name] != want {
				t.Errorf("%s: %s came back as %s (%v), want %s", currency, name, values[name], err, want)
			}
		}
	}
}

func TestFactsOfEveryShape(t *testing.T) {
	s := newFactInputs(&policy.Policy{Company: &sh.Document{}}, &policy.Action{Effects: []string{sh.Cancellation}, Facts: []policy.Fact{
		{Name: "seats", Type: "list<integer>"}, {Name: "tags", Type: "list<string>", Optional: true},
		{Name: "lines", Type: "list<object>"}, {Name: "tier", Type: "string", Optional: true},
	}})
	in := url.Values{"term.owner": {" acct-7 "}, "term.essential_service": {"true"},
		"term.seats": {"12\r\n\r\n 14 "}, "term.lines": {`[{"sku": "a"}]`}}
	const want = `{"essential_service":true,"lines":[{"sku":"a"}],"owner":"acct-7","seats":[12,14]}`
	if got, err := s.read(in); string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
	for name, bad := range map[string]string{"term.essential_service": "", "term.seats": "aisle", "term.lines": "[", "term.owner": ""} {
		good := in[name]
		in.Set(name, bad)
		if got, err := s.read(in); err == nil {
			t.Errorf("%s = %q was taken as %s", name, bad, got)
		}
		in[name] = good
	}
}

func TestATimeIsShownInTheProposalsZoneOrElseTheCompanys(t *testing.T) {
	london, err := readZone("London")
	if err != nil {
		t.Fatal(err)
	}
	for want, current := range map[string]sh.Terms{
		" Europe/London":                 {},
		"2027-07-01T09:00 Europe/London": {"starts_at": sh.Text("2027-07-01T08:00:00Z")},
		"2027-07-02T09:00 Europe/London": {"starts_at": sh.Text("2027-07-02T09:00:00+01:00")},
		"2027-07-01T09:00 UTC+05:30":     {"starts_at": sh.Text("2027-07-01T09:00:00+05:30")},
		"2027-07-01T10:00 Europe/Paris":  {"starts_at": sh.Text("2027-07-01T08:00:00Z"), zoneTerm: sh.Text("Europe/Paris")},
	} {
		fields := valueInputs{terms: []policy.Term{{Name: "starts_at", Type: "timestamp"}}, current: current, zone: london}.fields()
		if got := fields[0].Value() + " " + fields[1].Value(); got != want {
			t.Errorf("%v is shown as %q, want %q", current, got, want)
		}
	}
}

func TestAnActionWithNoLimitStartsWithAnothersCurrency(t *testing.T) {
	cancellation, refund := &policy.Action{}, &policy.Action{Limits: make([]policy.Limit, 1)}
	refund.Limits[0].Currency = "EUR"
	p := &policy.Policy{Company: &sh.Document{}, Actions: map[string]*policy.Action{"cancellation": cancellation, "refund": refund}}
	if got := usualCurrency(p, cancellation); got != "EUR" {
		t.Errorf("the currency starts as %q", got)
	}
}
