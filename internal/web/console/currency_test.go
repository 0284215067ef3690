package console_test

import (
	"testing"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/gate/gatetest"
	"github.com/handfast/handfast/internal/staff"
)

// callAbout takes a call about a refund, with some more fields.
func (c *client) callAbout(fields ...string) *phoneCall {
	return &phoneCall{c, c.post("/console/call?for=refund", "call", append([]string{"sworn", "permitted", "resource", "ORD-1",
		"account", gatetest.Holder, "note", "Their postcode", "fact.owner", gatetest.Holder, "source", "The till"}, fields...)...)}
}

func TestEurosTypedInTheConsoleNeverBecomePounds(t *testing.T) {
	ann, _ := twoCarers(t)
	for _, slip := range [][]string{
		{"fact.refundable_minor", "€40"},
		{"fact.refundable_minor", "40", "currency", "EUR"},
		{"fact.refundable_minor", "€40", "term.amount_minor", "€40", "currency", "EUR"},
		{"fact.refundable_minor", "40", "term.amount_minor", "40 eur"},
	} {
		call := ann.callAbout(slip...)
		if call.shows("give the amount in GBP"); call.filled("call").Get(slip[0]) != slip[1] {
			t.Errorf("after %q, what was typed is lost", slip)
		}
	}
	call := ann.callAbout("fact.refundable_minor", "40")
	for form, field := range map[string]string{"offer-": "term.amount_minor", "correct-req": "term.amount_minor", "attest-": "term.refundable_minor"} {
		call.reload().submit(form, field, "€30", "currency", "", "term.owner", gatetest.Holder, "note", "The till")
		call.shows("give the amount in GBP")
	}
	if got := call.seen().Details; len(got) != 1 || got[0].Financial.String() != "£40.00" {
		t.Errorf("the case has %+v", got)
	}
}

func TestTheConsoleTakesAnOrdersOwnCurrency(t *testing.T) {
	w := newWorld(t, byHand, func(c *gate.Config) {
		c.Policy = gatetest.Policy(t, "executor: shop", "executor: staff", `currency: "'GBP'"`, "currency: facts.paid_in",
			"    requester_sets: [items]\n", "    requester_sets: [items]\n    facts: {refundable_minor: integer, paid_in: string}\n",
			"max_amount_minor: 7531, currency: GBP", "max_amount_minor: 7531, currency: JPY",
			"max_amount_minor: 20000, currency: GBP", "max_amount_minor: 20000, currency: JPY")
	})
	ann := w.clientAs("Ann", staff.Care)
	ann.callAbout("fact.paid_in", "Euro", "fact.refundable_minor", "5000").shows("Type the currency as its code")
	ann.callAbout("fact.paid_in", "jpy", "fact.refundable_minor", "£50").shows("give the amount in JPY")
	ann.callAbout("fact.paid_in", "JPY", "fact.refundable_minor", "5000", "term.amount_minor", "£20").shows("This is paid in JPY", "Nothing was changed")

	call := ann.callAbout("fact.paid_in", "JPY", "fact.refundable_minor", "5000", "term.amount_minor", "2000")
	call.shows("We pay you JP¥2,000")
	if got := call.filled("correct-req").Get("term.amount_minor"); got != "2000" {
		t.Errorf("a correction would start from the amount %q", got)
	}
	call.submit("offer-", "term.amount_minor", "£15")
	call.shows("give the amount in JPY")
	call.submit("offer-", "term.amount_minor", "1500")
	call.approve()
	if r := call.seen().Details[0]; r.Status != casefile.Sending || r.Financial.Currency != "JPY" || r.Financial.AmountMinor != 1500 {
		t.Errorf("%v is %s", r.Financial, r.Status)
	}
}
