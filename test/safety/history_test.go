package safety

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
)

func (s staff) refuse(r request, grounds string) {
	s.t.Helper()
	s.caseOf(r.agent).press("review-"+r.ID, "choice", "refuse", "note", grounds)
}

func (c *company) carer(name string) staff {
	c.t.Helper()
	return staff{c.signIn("/console/signin/provider", name, "care")}
}

func TestARefusalOutlastsItsCaseAndSendsAnyLaterRemedyToThatRole(t *testing.T) {
	c := newCompany(t).serve()
	holder, lead, carer := c.person(owner), c.staff("lead"), c.carer("carer")
	whole := holder.approve(c.agent().ask("refund", dearOrder))
	lead.refuse(whole, "The parcel was signed for")
	lead.caseOf(whole.agent).press("Mark as dealt with", "note", "Told them by telephone")
	whole.closeCase()

	for _, action := range []string{"refund", "voucher"} {
		part := holder.approve(c.agent("voucher").ask(action, dearOrder, pence(1000)))
		part.wantStopped("REVIEW_REQUIRED")
		carer.caseOf(part.agent).wantText("Refund of £400.00, refused by lead as Team Lead", "The parcel was signed for", "Review as Team Lead")
		if _, answer := part.send(http.MethodGet, part.path(), ""); strings.Contains(string(answer), "signed for") || holder.open(part.link()).says("signed for") {
			t.Error("the customer's side is shown the grounds")
		}
	}
	holder.approve(c.agent().ask("refund", otherOrder, pence(1000))).wantCompleted()
	c.shop.wantDone(dearOrder)
}

func TestOnlyTheRoleThatRefusedTakesARefusalBack(t *testing.T) {
	c := newCompany(t).serve()
	holder, lead := c.person(owner), c.staff("lead")
	refund := func() request { return holder.approve(c.agent().ask("refund", order, pence(500))) }
	first := c.agent().ask("refund", order)
	lead.identify(first.agent).press("refuse-"+first.ID, "note", "Suspected fraud")

	second := refund()
	junior := lead.caseOf(second.agent).form("review-"+second.ID, "choice", "pass", "note", "Looks fine", "take_back", "yes")
	junior.sentFrom(c.carer("carer").caseOf(second.agent)).submit()
	second.wantStopped("REVIEW_REQUIRED")
	lead.pass(second).wantCompleted()

	third := refund()
	third.wantStopped("REVIEW_REQUIRED")
	lead.caseOf(third.agent).press("review-"+third.ID, "choice", "pass", "note", "It was not fraud", "take_back", "yes")
	third.wantCompleted()
	refund().wantCompleted()
}

func TestARefusalInAStrangersCaseBlocksNoOwner(t *testing.T) {
	c := newCompany(t).serve()
	junk := c.agent().ask("refund", order)
	c.staff("lead").caseOf(junk.agent).press("refuse-"+junk.ID, "note", "Nobody answered")
	c.person(owner).approve(c.agent().ask("refund", order)).wantCompleted()
}

func TestPartsCountTogetherTowardsAReview(t *testing.T) {
	const limit = "{basis: per_action, max_amount_minor: 10000, currency: GBP, review_by: Team Lead}"
	for name, edits := range map[string][]string{
		"a limit": {limit, limit},
		"a rule": {limit, "{basis: per_action, max_amount_minor: 90000, currency: GBP}",
			"    rules:\n", "    rules:\n      - {code: LARGE, require: proposal.financial.amount_minor <= 10000, review_by: Team Lead}\n"},
	} {
		t.Run(name, func(t *testing.T) {
			c := newCompany(t)
			for pair := range slices.Chunk(edits, 2) {
				c.edit(policyFile, pair[0], pair[1])
			}
			holder := c.serve().person(owner)
			holder.approve(c.agent().ask("refund", dearOrder, pence(6000))).wantCompleted()
			holder.approve(c.agent().ask("refund", dearOrder, pence(4000))).wantCompleted()
			holder.approve(c.agent().ask("refund", dearOrder, pence(1))).wantStopped("REVIEW_REQUIRED")
			holder.approve(c.agent().ask("refund", order)).wantCompleted()
		})
	}
}

func TestVouchersAndRefundsCountTogetherTowardsAReview(t *testing.T) {
	c := onStarter(t).serve()
	holder := c.person(owner)
	holder.approve(c.agent("voucher").ask("voucher", dearOrder, pence(6000))).wantCompleted()
	holder.approve(c.agent().ask("refund", dearOrder, pence(6000))).wantStopped("REVIEW_REQUIRED")
}

func TestWhatTheCustomerBuysTwiceNeedsOnlyTheirSecondYes(t *testing.T) {
	c := newCompany(t).edit(policyFile, "    facts: {card_minor: integer}\n", `    facts: {card_minor: integer}
    paid_by: customer
    offer: {amount_minor: 1500, currency: "'GBP'"}
    limits: [{basis: per_action, max_amount_minor: 3000, currency: GBP, review_by: Team Lead}]
`).edit(policyFile, "facts.card_minor >= 1500", "facts.card_minor != 1").edit(configFile, "card_minor: order.card", `card_minor: "1500"`).serve()
	holder := c.person(owner)
	holder.approve(c.agent(giftWrap).ask(giftWrap, order)).wantCompleted()
	holder.approve(c.agent(giftWrap).ask(giftWrap, order)).wantCompleted()
	holder.approve(c.agent(giftWrap).ask(giftWrap, order)).wantStopped("REVIEW_REQUIRED")
}

// Each history is played on a server, and written as a policy test. The two must decide the next refund alike.
func TestAPolicyTestAnswersAsTheServerDoes(t *testing.T) {
	const ownName = "facts: &balance {left_minor: integer}"
	for name, test := range map[string]struct {
		declared, first string
		pence           int
		lagging, review bool
	}{
		"the balance has fallen":   {"", "refund", 1000, false, false},
		"the balance lags":         {"", "refund", 1000, true, true},
		"the parts pass a limit":   {"", "refund", 9500, false, true},
		"another remedy":           {"", "voucher", 1000, false, true},
		"no fact is named":         {ownName, "refund", 1000, false, true},
		"the policy names its own": {ownName + "\n    refundable_minor: facts.left_minor", "refund", 1000, false, false},
	} {
		t.Run(name, func(t *testing.T) {
			c, fact, left, want := newCompany(t), "refundable_minor", 40000, "allow"
			if test.declared != "" {
				fact = "left_minor"
				c.edit(policyFile, "facts: &balance {refundable_minor: integer}", test.declared).edit(configFile, "refundable_minor: order", "left_minor: order")
				c.write(policyFile, strings.ReplaceAll(c.read(policyFile), "facts.refundable_minor", "facts.left_minor"))
			}
			c.shop.with(func(s *shopState) { s.lagging = test.lagging })
			holder := c.serve().person(owner)
			holder.approve(c.agent("voucher").ask(test.first, dearOrder, pence(test.pence))).wantCompleted()
			if next := holder.approve(c.agent().ask("refund", dearOrder, pence(1000))); test.review {
				next.wantStopped("REVIEW_REQUIRED")
				want = "hold, reasons: [REVIEW_REQUIRED]"
			} else {
				next.wantCompleted()
			}

			before := ", refundable_minor: 40000"
			if !test.lagging && test.first == "refund" {
				left, before = left-test.pence, ""
			}
			c.write("policy_test.yaml", fmt.Sprintf(`now: 2027-01-15T10:00:00Z
cases:
  - name: the same history
    request: {action_type: refund, financial: {amount_minor: 1000, currency: GBP, currency_exponent: 2}}
    facts: {%s: %d}
    history: [{action_type: %s, amount_minor: %d, currency: GBP, at: 2027-01-15T09:00:00Z%s}]
    expect: {decision: %s}
`, fact, left, test.first, test.pence, before, want))
			c.run("policy", "test")
		})
	}
}

func TestAPolicyTestComparesTheFactsThatStaffType(t *testing.T) {
	const slip = `
  - name: facts by staff %[1]t
    request: {action_type: refund, financial: {amount_minor: 1000, currency: GBP, currency_exponent: 2}}
    facts: {refundable_minor: 8000}
    facts_by_staff: %[1]t
    history: [{action_type: refund, amount_minor: 3000, currency: GBP, at: 2027-01-15T09:00:00Z, refundable_minor: 80000}]
    expect: {decision: %s}`
	c := onStarter(t)
	c.write("policy_test.yaml", "now: 2027-01-15T10:00:00Z\ncases:"+fmt.Sprintf(slip, false, "allow")+fmt.Sprintf(slip, true, "hold, reasons: [REVIEW_REQUIRED]"))
	c.run("policy", "test")
}
