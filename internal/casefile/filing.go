package casefile

import (
	"cmp"
	"slices"
	"time"

	"github.com/handfast/handfast/internal/due"
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/reason"
)

// Filing is what follows from a case's state: where it is found, and when it is next looked at.
type Filing struct {
	Account    string // whose list it is on: the linked account, or else a known owner
	Urgency    int64  // its place in the staff queue, 1 first; 0 if it is not queued
	Unverified bool   // it is queued, and nobody known stands behind it
	Need       Need   // its most urgent
	Needs      []Need
	Role       string // whose work that is
	Assignee   string
	ReviewAt   time.Time

	DueAt    time.Time            // when a worker should look at it
	Agreed   bool                 // that could send an action, so it goes ahead of other work
	Settling bool                 // an action has been sent and has no final outcome, which waits behind nothing else
	Kept     map[string]time.Time // for a closed case: when each event that outlasts it must go, by ref
	Gone     bool                 // nothing of it is left
}

// File ends a step in a case: it spreads the holds, erases what is due and brings the queue up to date.
func (s *Step) File() (f Filing) {
	if s.Actor.Party != event.System && len(s.Effects.Events) > 0 {
		s.touch()
		s.carryWhatStaffWrote()
	}
	s.spreadHolds()
	s.keepPromises()
	if s.Case.Closure != nil {
		f.Kept = s.keptUntil()
		f.Gone = s.erase(f.Kept)
	}
	s.queue(&f)
	f.Account = cmp.Or(s.Accounts()...)
	f.DueAt, f.Agreed = s.nextDue(f), slices.ContainsFunc(s.Case.Requests, (*Request).agreed)
	f.Settling = slices.ContainsFunc(s.Case.Requests, func(r *Request) bool { return r.Status().Unsettled() })
	return f
}

func (r *Request) agreed() bool {
	return r.Waiting() && (r.Acceptance != nil || r.Verdict.Ready || r.Verdict.Has(reason.ExecutionPaused))
}

func (s *Step) touch() {
	s.Case.TouchedAt = s.Now
	if s.Actor.Party == event.StaffMember {
		s.tally(event.TallyStaffActions, 1)
	}
	if s.ByHolder() {
		s.Case.Mark = s.Now // the time up to here was spent waiting for them
	}
}

func (s *Reader) nextDue(f Filing) (next time.Time) {
	c := s.Case
	if f.ReviewAt.After(s.Now) && !f.Unverified {
		next = f.ReviewAt
	}
	for _, r := range c.Requests {
		if lapse := s.factsLapse(r); r.Waiting() && lapse.After(s.Now) {
			next = due.Earliest(next, lapse)
		}
		switch {
		case r.Execution != nil:
			next = due.Earliest(next, r.Execution.CheckAt)
		case r.Waiting() && r.Offer != nil && r.Offer.Proposal.ExpiresAt.After(s.Now):
			next = due.Earliest(next, r.RetryAt, r.Offer.Proposal.ExpiresAt)
		case r.Waiting():
			next = due.Earliest(next, r.RetryAt)
		}
	}
	for _, h := range c.Holds {
		if h.Open() && h.ReviewAt.After(s.Now) {
			next = due.Earliest(next, h.ReviewAt)
		}
	}
	if c.Closure != nil {
		return due.Earliest(next, s.nextErasure())
	}
	return due.Earliest(next, s.IdleAt())
}

// NoteTicket records what the help desk is to be told, and reports whether that is new.
func (s *Step) NoteTicket(fingerprint string) bool {
	changed := fingerprint != s.Case.Ticket
	s.Case.Ticket = fingerprint
	return changed
}
