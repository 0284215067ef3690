package sim

import (
	"slices"
	"time"

	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/gate/gatetest"
)

// staffNo is a refusal in a case that was linked at the time.
type staffNo struct {
	account, order, role string
	until                time.Time
}

const refusalsKept = 365 * day

func (w *world) noteStaffNo(r *requestModel, role string) {
	if r.c.account != "" && r.action != gatetest.OrderStatus {
		w.staffNos = append(w.staffNos, staffNo{r.c.account, r.order, role, w.current().began.Add(refusalsKept)})
	}
}

// checkHistory fails if a remedy escapes a review by being asked for in another case, or in parts.
func (w *world) checkHistory(x *charge) {
	passedBy := func(role string) bool {
		return slices.ContainsFunc(x.r.passes, func(p pass) bool { return p.proposal == x.key && p.role == role })
	}
	for _, no := range w.staffNos {
		if no.account == x.account && no.order == x.r.order && w.now.Before(no.until) {
			if w.reach("sent after a refusal was reviewed"); !passedBy(no.role) {
				w.fail("refusal: %s refused something on %s, and has not passed this", no.role, no.order)
			}
		}
	}
	paid := w.sum(func(c *charge) bool {
		return c.r.order == x.r.order && c.currency == x.currency && w.now.Sub(c.at) < ledgerKept
	})
	if x.action == "refund" && x.amount <= w.rules.reviewOver && paid+x.amount > w.rules.reviewOver {
		if w.reach("sent in parts after review"); !passedBy("Team Lead") {
			w.fail("parts: %d on top of %d is over the limit, and nobody passed this proposal", x.amount, paid)
		}
	}
}

// comeBack has a customer whom staff have refused ask again for less, in a fresh case.
func (w *world) comeBack() {
	if len(w.staffNos) == 0 {
		return
	}
	no := pick(w, last(w.staffNos, 5))
	if !slices.Contains(customers, no.account) {
		return
	}
	c := w.open(no.account, gate.Caller{})
	w.declare(c, bounds{maxRefund: unlimited})
	part := gate.Terms{Financial: &gate.Amount{AmountMinor: new(int64(1000)), Currency: "GBP"}}
	if r := c.request(w.request(c, gate.Ask{ActionType: "refund", ResourceRef: no.order, Terms: part}).RequestID); r != nil {
		w.pursue(r)
		w.attendTo(c)
	}
}

// askInParts has a customer split a refund that would need a review into two that would not.
func (w *world) askInParts() {
	c := w.open(pick(w, customers), gate.Caller{})
	w.declare(c, bounds{maxRefund: unlimited})
	w.office.sell(c.customer)
	order, part := w.office.orders[last(w.office.recent[c.customer], 1)[0]], w.rules.reviewOver/200*100+100
	order.worth, order.Refundable = 2*part, 2*part
	for _, key := range []string{"first-part", "second-part"} {
		a := gate.Ask{ActionType: "refund", ResourceRef: order.ref, IdempotencyKey: key, Terms: gate.Terms{Financial: &gate.Amount{AmountMinor: &part, Currency: "GBP"}}}
		if r := c.request(w.request(c, a).RequestID); r != nil {
			w.pursue(r)
			w.attendTo(c)
		}
	}
}
