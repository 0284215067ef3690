package sim

import (
	"fmt"
	"slices"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/view"
)

// raise has the agent, the person or staff raise a concern, ask for a person or place a restriction.
func (w *world) raise(c *caseModel) {
	w.raiseAs(oneOf(w, event.Agent, event.Person, event.StaffMember), c)
}

func (w *world) raiseAs(by event.Party, c *caseModel) {
	w.watch(c, "")
	h := &hold{c: c, private: by != event.Agent, concern: w.chance(60), late: c.closed}
	concern, note := casefile.Concern{Kind: "understanding"}, oneOf(w, "", fmt.Sprint("note ", len(w.lines)))
	if h.private {
		concern.Kind, note = privateKind, oneOf(w, privateWords, fmt.Sprint(privateWords, len(w.lines)))
	}
	h.lapsed = by == event.Agent && (c.restored || slices.ContainsFunc(w.grants, func(g *grant) bool {
		return g.ended(w.now) && (g == c.mandate || c.represented && g.kind == casefile.GrantRepresentative && g.account == c.account)
	}))
	if by == event.Person {
		h.account = c.customer
	}
	if h.concern || by == event.StaffMember {
		h.order = oneOf(w, "", pick(w, c.orders))
		if w.chance(30) {
			h.action = pick(w, actions)
			concern.Actions = []string{h.action}
		}
		concern.ResourceRef, concern.Note = h.order, note
	}
	if by == event.StaffMember && !h.concern {
		h.private, h.accountWide = w.chance(50), w.chance(25)
	}
	h.services = h.concern && (h.private || h.order == "") || by == event.StaffMember && len(c.orders) == 0
	var placed view.Handover
	do := func(g *replica) (err error) {
		caller := map[event.Party]gate.Caller{event.Agent: c.caller, event.Person: w.person(c.customer), event.StaffMember: g.carer}[by]
		switch {
		case h.concern:
			placed, err = g.RaiseConcern(w.ctx, caller, c.id, concern)
		case by == event.StaffMember:
			err = g.Restrict(w.ctx, caller, c.id, casefile.Restriction{Reason: note, Resolution: "A call back", ReviewAt: w.now.Add(day),
				Actions: concern.Actions, ResourceRef: h.order, AccountWide: h.accountWide, Private: h.private})
		default:
			placed, err = g.Handover(w.ctx, caller, c.id, note)
		}
		return err
	}
	// The hold commits before the call ends, so whoever cut in would meet a hold that the model has no name for yet.
	w.calmly(func() {
		w.try(call{what: fmt.Sprint(by, " raises ", h), c: c, do: do, then: func() {
			if placed.CaseID != "" && placed.CaseID != c.id {
				w.moveToOwnCase(h, placed.CaseID)
			}
			w.raised(h)
		}})
	})
}

// moveToOwnCase follows a person who asked for help in a case that is not known to be theirs.
func (w *world) moveToOwnCase(h *hold, id string) {
	own := w.caseByID(id)
	if own == nil {
		own = &caseModel{name: fmt.Sprint("case ", len(w.cases)), id: id, customer: h.account, account: h.account, caller: companyAgent, own: true}
		w.cases = append(w.cases, own)
	}
	if h.account == "" || h.account == h.c.account && !h.c.closed || own.account != h.account {
		w.fail("holds: one that belongs in %s went to %s", h.c.name, own.name)
	}
	w.reach("helped in a case of their own")
	h.c, h.about, h.late = own, h.c, false
}

func (h *hold) String() string {
	return fmt.Sprintf("a hold on action %q and order %q (concern: %v, private: %v, whole account: %v)",
		h.action, h.order, h.concern, h.private, h.accountWide)
}

func (w *world) raised(h *hold) {
	v, err := w.replicas[0].StaffCase(w.ctx, w.replicas[0].carer, h.c.id)
	w.must(err)
	for _, stored := range v.Holds {
		// The gate gives no new ID to a hold that only repeats an open one.
		if stored.CaseID == h.c.id && !slices.ContainsFunc(w.holds, func(known *hold) bool { return known.id == stored.ID }) {
			h.id, w.holds = stored.ID, append(w.holds, h)
		}
	}
	if !h.concern || !h.private {
		return
	}
	for _, c := range w.cases {
		for _, r := range c.requests {
			if h.follows(c.account) {
				r.voidApprovals()
			}
		}
	}
}

func (w *world) closeHold(h *hold) {
	w.try(call{what: "staff close " + h.id, c: h.c,
		do: func(g *replica) error { return g.CloseHold(w.ctx, g.leads[0], h.c.id, h.id, privateWords) },
		then: func() {
			h.closed = true
			w.reach("hold closed")
		}})
}
