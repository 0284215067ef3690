package sim

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/gate/gatetest"
	"github.com/handfast/handfast/internal/ident"
)

// pry has a stranger name the bystander's order and an invented one, and compares all that comes back.
func (w *world) pry() {
	stranger, action, linked := pick(w, customers), pick(w, actions), w.chance(50)
	learn := func(order string) (*caseModel, string) {
		c := w.open(stranger, gate.Caller{})
		if w.declare(c, bounds{maxRefund: unlimited}); linked {
			w.linkByTelephone(c)
		}
		v := w.request(c, gate.Ask{ActionType: action, ResourceRef: order})
		data, err := json.Marshal([]any{w.watch(c, ""), w.read(c.request(v.RequestID), stranger).Request != nil})
		w.must(err)
		return c, strings.NewReplacer(c.id, "", ident.Reference(c.id), "", v.RequestID, "", order, "").Replace(string(data))
	}
	w.calmly(func() {
		// Both are new, so that no hold of the stranger's own tells them apart.
		w.office.sell(bystander)
		_, invented := learn(fmt.Sprint("invented-", w.steps))
		c, existing := learn(last(w.office.recent[bystander], 1)[0])
		if w.reach("stranger learnt nothing"); existing != invented {
			w.fail("stranger: a real order gives\n%s\nand an invented one\n%s", existing, invented)
		}
		w.raise(c)
	})
}

// intrude has somebody who owns nothing follow a link, and try what its page offers to the owner.
func (w *world) intrude(r *requestModel) {
	const outsider = "acct-8"
	w.read(r, outsider)
	w.try(call{what: "an outsider declines or disowns " + r.id, c: r.c,
		do: func(g *replica) error {
			if w.chance(50) {
				return g.Decline(w.ctx, w.person(outsider), r.ref())
			}
			return g.Disown(w.ctx, w.person(outsider), r.c.id)
		},
		then: func() { w.fail("stranger: an outsider took a step in %s", r.c.name) }})
}

// serveBystander has the owner of the order that strangers name get a voucher for it, or its status, whatever they have said.
func (w *world) serveBystander() {
	if w.paused || w.recovering {
		return
	}
	w.calmly(func() {
		c := w.open(bystander, gate.Caller{})
		w.declare(c, bounds{maxRefund: unlimited})
		action := "voucher"
		if action == w.attested {
			action = gatetest.OrderStatus
		}
		r := c.request(w.request(c, gate.Ask{ActionType: action, ResourceRef: last(w.office.recent[bystander], 1)[0]}).RequestID)
		w.approve(w.read(r, bystander), false)
		// A backup cannot tell a stranger's case from one that the owner went on to approve, so that takes a review.
		doubted := slices.ContainsFunc(w.cases, func(old *caseModel) bool {
			return old.restored && slices.ContainsFunc(old.orders, func(ref string) bool { return canonical(ref) == r.order })
		})
		if !doubted {
			w.reach("owner served")
		}
		busy := slices.ContainsFunc(w.charges, func(x *charge) bool { return x.account == bystander && !x.told }) // with an action of their own
		if w.office.job(r.proposal) == nil && !doubted && !busy {
			w.fail("stranger: the owner of %s is blocked: %+v", r.order, w.watch(c, "").Requests[0].Reasons)
		}
		w.closeCase(c)
		w.office.sell(bystander)
	})
}
