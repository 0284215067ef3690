package sim

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/evidence"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/standing"
	"github.com/handfast/handfast/internal/view"
)

func (w *world) person(account string) gate.Caller {
	return gate.AsPerson(evidence.Person{Subject: account, Issuer: signInIssuer, AuthTime: w.now, Strong: true})
}

// page is an approval page, as somebody read it.
type page struct {
	view.Person
	r      *requestModel
	reader string
	bounds *bounds
	orders []string
}

// confirmedWith returns the orders that a confirmation on this request's page is about.
func (r *requestModel) confirmedWith() (orders []string) {
	for _, other := range r.c.requests {
		if other == r || other.proposal != "" {
			orders = append(orders, other.order)
		}
	}
	return orders
}

func (w *world) read(r *requestModel, reader string) *page {
	p := &page{r: r, reader: reader, bounds: r.c.declared, orders: r.confirmedWith()}
	w.try(call{what: reader + " reads " + r.id, do: func(g *replica) (err error) {
		p.Person, err = g.PersonPage(w.ctx, w.person(reader), r.ref())
		return err
	}})
	if account := cmp.Or(r.c.account, w.office.owner(r.order)); !w.mayActFor(reader, account) {
		w.reach("stranger shown nothing")
		allowed := view.Person{CaseID: p.CaseID, Relation: p.Relation}
		if p.Relation == casefile.NotLookedUp && len(p.Continue.Actions) == 0 {
			allowed.Continue = p.Continue // which data the look-up would use
		}
		if p.Relation.Established() || !reflect.DeepEqual(p.Person, allowed) {
			w.fail("stranger: %s is shown something of a case about %q: %+v", reader, account, p.Person)
		}
	}
	return p
}

// mayLink returns the account that a person could link a request's case to, if there is one.
func (w *world) mayLink(r *requestModel, person string) string {
	if owner := w.office.owner(r.order); w.mayActFor(person, owner) {
		return owner
	}
	return ""
}

func (w *world) mayActFor(person, account string) bool {
	return person == account || person == representative &&
		slices.ContainsFunc(w.grants, func(g *grant) bool { return g.kind == casefile.GrantRepresentative && g.account == account })
}

func (w *world) visit(r *requestModel) {
	reader := r.c.customer
	if w.chance(25) {
		reader = oneOf(w, representative, representative, representative, pick(w, customers))
	}
	if p := w.read(r, reader); w.chance(85) {
		w.approve(p, p.Request != nil && !p.Request.CanApprove && w.chance(70) || w.chance(5))
	} else {
		r.c.page = p
	}
}

func (w *world) answerOldPage(c *caseModel) {
	if c.page != nil {
		w.approve(c.page, false)
	}
}

func approvalOf(by string, terms *view.Terms) *approval {
	a := &approval{by: by, terms: termsShown(terms), deadline: terms.Deadline}
	for _, earlier := range terms.Earlier {
		a.seen = append(a.seen, earlier.Key)
	}
	return a
}

// approve answers a page, even one that shows no button to approve with.
func (w *world) approve(p *page, linkOnly bool) {
	r, shown := p.r, p.Request
	if shown == nil || shown.Approved || shown.Status != casefile.NotStarted {
		return
	}
	r.c.represented = r.c.represented || p.reader == representative && r.c.account == ""
	answer := call{what: p.reader + " approves " + r.id, c: r.c, links: w.mayLink(r, p.reader),
		do: func(g *replica) error {
			return g.Approve(w.ctx, w.person(p.reader), r.ref(), gate.Consent{Shown: shown.Shown})
		},
		then: func() {
			// Approving what is approved or sent already confirms nothing.
			if p.bounds != nil && p.bounds == r.c.declared && (linkOnly || len(r.approvals)+len(r.signed) == 0 && r.c.mandate == nil) {
				w.carry(r.c, p.orders)
			}
			if shown.Terms != nil && !linkOnly {
				w.approved(r, approvalOf(p.reader, shown.Terms))
			}
		}}
	if linkOnly {
		answer.what = p.reader + " links " + r.id
		answer.do = func(g *replica) error { return g.Link(w.ctx, w.person(p.reader), r.ref(), shown.Shown) }
	}
	w.try(answer)
}

// carry has a case's boundaries follow its orders into other cases.
func (w *world) carry(c *caseModel, orders []string) {
	for _, order := range orders {
		w.carried = append(w.carried, &carried{*c.declared, c.account, order, c, w.current().began.Add(boundariesKept)})
	}
}

func (w *world) answerRevision(r *requestModel) {
	c, agree := r.c, w.chance(75)
	if c.wider == nil {
		return
	}
	p := w.read(r, c.customer)
	if p.Declaration.Pending == nil {
		return
	}
	w.try(call{what: fmt.Sprint("the person answers the wider declaration: ", agree), c: c, links: w.mayLink(r, c.customer),
		do: func(g *replica) error {
			return g.AnswerRevision(w.ctx, w.person(c.customer), r.ref(), gate.RevisionAnswer{SHA256: p.Declaration.Pending.SHA256, Accept: agree})
		},
		then: func() {
			if agree {
				w.widen(p)
			}
			c.wider = nil
		}})
}

// widen is the holder's latest word on the case's orders, so it relaxes what they confirmed for those before.
func (w *world) widen(p *page) {
	c := p.r.c
	w.reach("widening agreed")
	c.declared = c.wider
	for _, b := range w.carried {
		if b.account == c.account && slices.Contains(c.orders, b.order) {
			b.bounds = b.with(*c.declared)
		}
	}
	w.carry(c, p.orders)
}

func (w *world) lift(r *requestModel) {
	c := r.c
	p := w.read(r, c.customer)
	if p.Request == nil || len(p.Request.Carried) == 0 {
		return
	}
	w.try(call{what: "the person lifts earlier boundaries on " + r.order, c: c, links: w.mayLink(r, c.customer),
		do: func(g *replica) error {
			return g.LiftBoundaries(w.ctx, w.person(c.customer), r.ref(), gate.RevisionAnswer{SHA256: p.Request.CarriedRef})
		},
		then: func() {
			w.reach("boundaries lifted")
			w.carried = slices.DeleteFunc(w.carried, func(b *carried) bool { return b.account == c.account && b.order == r.order })
		}})
}

func (w *world) decline(r *requestModel) {
	w.try(call{what: "the person declines " + r.id, c: r.c,
		do: func(g *replica) error { return g.Decline(w.ctx, w.person(r.c.customer), r.ref()) },
		then: func() {
			w.refuse(r)
			// A read that has been answered loses only its approval, and may be approved again.
			r.ended = r.ended || !r.sent
			r.voidApprovals()
		}})
}

// declineInVain has the agent ask again under a mandate, as if the person had not said no.
func (w *world) declineInVain(r *requestModel) {
	w.decline(r)
	c := w.open(r.c.customer, gate.Caller{})
	w.declare(c, bounds{maxRefund: unlimited})
	w.present(c)
	if again := c.request(w.request(c, gate.Ask{ActionType: r.action, ResourceRef: r.order, Terms: r.ask.Terms}).RequestID); again != nil {
		if w.accept(again); r.ended && c.mandate != nil {
			w.reach("asked again under a mandate after a decline")
		}
	}
}

func (w *world) disown(c *caseModel) {
	w.try(call{what: "the person says that this is not their agent", c: c,
		do: func(g *replica) error { return g.Disown(w.ctx, w.person(c.customer), c.id) },
		then: func() {
			for _, g := range w.grants {
				g.disowned = g.disowned || c.proved && g.kind == casefile.GrantMandate && g.account == c.customer
			}
			c.disowned, c.proved, c.mandate, c.wider = true, false, nil, nil
			for _, r := range c.requests {
				w.refuse(r)
				r.ended = true
			}
		}})
}

func (w *world) newMandate(account string, lasts time.Duration) *grant {
	g := &grant{account: account, kind: casefile.GrantMandate, until: w.now.Add(lasts), bounds: bounds{maxRefund: unlimited},
		scope: standing.Scope{Actions: oneOf(w, actions, actions, actions[:1]), Currency: "GBP",
			MaxAmountMinor: oneOf[int64](w, 2500, 4000), MaxTotalMinor: oneOf[int64](w, 4000, 6000)}}
	if w.chance(15) {
		g.scope.Resources = slices.Clone(w.office.recent[account])
	}
	return g
}

func (w *world) grantMandate(r *requestModel) {
	c := r.c
	w.prove(c, nil)
	m := w.newMandate(c.customer, oneOf(w, time.Hour, 2*day, 30*day, 30*day))
	w.try(call{what: fmt.Sprintf("the person grants %+v", m.scope), c: c, links: w.mayLink(r, c.customer),
		do: func(g *replica) error {
			return g.GrantMandate(w.ctx, w.person(c.customer), r.ref(), w.thumbprint(c.customer), m.scope, m.until)
		},
		then: func() {
			m.id, m.bounds = w.watch(c, "").MandateID, *c.declared
			c.mandate, w.grants = m, append(w.grants, m)
		}})
}

func (w *world) revoke() {
	m := pick(w, last(w.grants, 5))
	if m == nil || m.issued {
		return
	}
	w.try(call{what: "the person revokes " + m.id, then: func() { m.revoked = true },
		do: func(g *replica) error { return g.Revoke(w.ctx, w.person(m.account), "", m.id) }})
}
