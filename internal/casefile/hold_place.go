package casefile

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/handfast/handfast/assess"
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/values"
)

// NewConcern makes the hold for a concern. What an agent raises is recorded as relayed. What the person or staff raise
// is hidden from agents, voids the account's unspent approvals and suspends its mandates.
func (s *Step) NewConcern(c Concern) (h *Hold, err error) {
	kind := strings.ToLower(strings.TrimSpace(c.Kind))
	defined, ok := s.Policy.Concerns[kind]
	if !ok {
		return nil, refuse.Invalid.Because("The concern's kind must be one of: %s.", strings.Join(slices.Sorted(maps.Keys(s.Policy.Concerns)), ", "))
	}
	h = &Hold{Type: HoldConcern, Kind: kind, Note: c.Note, Named: c.ResourceRef, Urgent: defined.Urgent, Owner: defined.Owner,
		Resolution: defined.Response, ReviewAt: s.Now.Add(defined.ReviewWithin), Private: s.ByHolder()}
	h.Scope, err = s.scopeOf(h.Type, c.Actions, c.ResourceRef)
	return h, err
}

// NewHandover makes the hold that asks for a person. It raises no concern.
func (s *Step) NewHandover(note string) *Hold {
	return &Hold{Type: HoldHandover, Note: note, Scope: Scope{Reach: WholeCase}, Owner: s.Policy.ResponsibleRole, Private: s.Actor.Party == event.Person,
		Resolution: "Speak to the customer and record what was agreed.", ReviewAt: s.Now.Add(UsualReview)}
}

// NewRestriction makes the hold for a restriction.
func (s *Step) NewRestriction(r Restriction) (*Hold, error) {
	scope, err := s.scopeOf(HoldRestriction, r.Actions, r.ResourceRef)
	if r.AccountWide {
		scope.Reach = WholeAccount
	}
	h := &Hold{Type: HoldRestriction, Named: r.ResourceRef, Note: r.Reason, Resolution: r.Resolution, ReviewAt: r.ReviewAt,
		Owner: cmp.Or(r.Owner, s.Policy.ResponsibleRole), Scope: scope, Private: r.Private}
	if !slices.Contains(s.Policy.Roles(), h.Owner) {
		return nil, refuse.Invalid.Because("The owner must be a role that the policy names.")
	}
	return h, cmp.Or(refuse.UnlessText("The reason", r.Reason), refuse.UnlessText("What would close it", r.Resolution),
		s.checkReviewDate(r.ReviewAt), err)
}

// maxHolds bounds the holds that each source can add to a case, so that no agent can use up the person's.
const maxHolds = 32

var sources = map[event.Party]assess.Source{
	event.Agent: assess.Relayed, event.CompanyAgent: assess.Relayed, event.Person: assess.FromPerson, event.StaffMember: assess.FromStaff,
}

// Place adds a hold to the case. about is the case whose page a person came from, if this is a case of their own,
// and lapsed is whether the grant that the case was linked under has ended.
func (s *Step) Place(h *Hold, about string, lapsed bool) error {
	c := s.Case
	// An agent that closes the case does not shut the person out of help.
	if c.Closure != nil && !s.ByHolder() {
		return ErrClosed
	}
	if err := refuse.IfGiven(refuse.UnlessText, "note", h.Note); err != nil {
		return err
	}
	h.ID, h.CaseID, h.Source, h.RaisedAt = s.NewID("hold"), c.ID, sources[s.Actor.Party], s.Now
	h.About, h.OwnCase = about, c.OpenedBy.Party == event.Person
	if c.Link == nil {
		h.Accounts = s.Accounts() // without linking the case, which would show the agent their details
	}
	if lapsed {
		// An agent whose authority has ended is a stranger again. It still reaches staff, and blocks nothing elsewhere.
		h.LapsedGrant = c.Link.Grant
	}
	for _, r := range c.Requests {
		if h.Type == HoldConcern && r.Status().Unsettled() && s.Covers(h, r) {
			r.voidAgreement() // so that it is not sent again
		}
	}
	theirs := values.Filter(c.Holds, func(old *Hold) bool { return old.Open() && old.Source == h.Source })
	if i := slices.IndexFunc(theirs, func(old *Hold) bool { return addsNothing(h, old) }); i >= 0 {
		s.voidAgain(theirs[i], h.ID)
		if h.Source != assess.Relayed { // an agent could repeat itself until no form to close the hold was ever current
			theirs[i].Repeats++
		}
		return nil
	}
	if len(theirs) >= maxHolds {
		return refuse.TooMany.Tell("This case has too many open holds. Staff have it already.")
	}
	c.Holds = append(c.Holds, h)
	s.logHold(h)
	return nil
}

func (s *Step) logHold(h *Hold) {
	kind, text := event.Restricted, "Placed a restriction."
	switch h.Type {
	case HoldHandover:
		kind, text = event.Handover, "Asked for a person."
	case HoldConcern:
		kind, text = event.Concern, "Reported a concern ("+h.Kind+", "+string(h.Source)+"). Routed to "+h.Owner+"."
		s.tally(event.TallyConcerns+string(h.Source), 1)
	}
	s.log(kind, entry{ref: h.ID, text: text, quote: h.Note})
}

// voidAgain voids what was approved between a private concern and its repetition.
func (s *Step) voidAgain(h *Hold, repetition string) {
	if !h.voids() {
		return
	}
	for _, account := range h.Accounts {
		s.Records.Account(account).LastConcern = repetition
		s.WakeAccount(account)
	}
}

func addsNothing(h, old *Hold) bool {
	return old.Type == h.Type && h.Type != HoldRestriction && old.Kind == h.Kind && (h.Note == "" || h.Note == old.Note) &&
		old.includes(h.Scope)
}

// NoContact takes a case that staff have just opened, only to place a hold, out of the counts of contacts.
func (s *Step) NoContact() {
	s.Case.ForHold = true
	delete(s.Effects.Tallies, event.TallyCasesOpened)
	delete(s.Effects.Tallies, event.TallyLinked)
}
