package casefile

import (
	"slices"
	"time"

	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/refuse"
)

// Closure is the end of a case.
type Closure struct {
	At      time.Time `json:"at"`
	EraseAt time.Time `json:"erase_at"`
	Erased  bool      `json:"erased,omitzero"`
}

func (c *Case) unsettled() bool {
	return slices.ContainsFunc(c.Requests, func(r *Request) bool { return r.Status().Unsettled() })
}

func (c *Case) owes() bool { return slices.ContainsFunc(c.Requests, (*Request).Owed) }

// Close ends the case and whatever still waits in it. text says why, for the log.
func (s *Step) Close(text string) error {
	c := s.Case
	if c.Closure != nil {
		return nil
	}
	if c.unsettled() {
		return refuse.Conflict.Because("An action in this case has not been settled yet. Close it once its outcome is known.")
	}
	if s.Actor.Party != event.StaffMember && c.owes() {
		return refuse.Conflict.Because("The case was not closed: the customer has agreed to something in it that has not been carried out, " +
			"or that staff have yet to follow up. Leave it open. If a request that waits is no longer wanted, withdraw that first.")
	}
	if s.Actor.Party != event.StaffMember && s.Actor.Party != event.System && slices.ContainsFunc(c.Requests, s.InDoubt) {
		return refuse.Conflict.Because("The case was not closed: the company has restored its records from a backup, " +
			"and is checking whether something in it was already carried out. Leave it open.")
	}
	keep := s.retentionAsked()
	s.spreadHolds() // they take their final scope while the requests are still here to give it
	for _, r := range c.Requests {
		if r.Live() {
			s.end(r, CaseClosed)
		}
		if r.Execution == nil && r.Attention == NeedFollowUp {
			r.Attention = "" // staff who close a case say that they have told the customer
		}
	}
	c.Closure, c.Pending, c.Authority = &Closure{At: s.Now, EraseAt: s.Now.Add(keep)}, nil, nil
	s.log(event.Closed, entry{text: text})
	s.notify(Notice{Type: "case.closed"})
	s.tally(event.TallyCasesClosed, 1)
	return nil
}

// AgeOut takes an Unverified case off the queue and closes it, to make room in a flood of its like.
// Its holds never reached an account, so they stopped nothing outside the case.
func (s *Step) AgeOut() error {
	c := s.Case
	if !c.Unverified() || c.QueuedAt.IsZero() {
		return nil
	}
	for _, h := range c.Holds {
		if h.Open() {
			h.ClosedAt = s.Now
			s.spread(h)
		}
	}
	for _, r := range c.Requests {
		r.Attention = ""
	}
	c.Holds = nil
	s.log(event.Lifted, entry{text: "Dropped from the queue, unread, in a flood of unverified cases."})
	s.tally(event.TallyAgedOut, 1)
	return s.Close("Closed the case, to make room.")
}

// IdleAt is when an open case closes by itself.
func (s *Reader) IdleAt() time.Time {
	c := s.Case
	idle := max(7*24*time.Hour, s.Policy.ApprovalPeriod)
	switch {
	case c.unsettled() || c.owes():
		return time.Time{}
	case !c.QueuedAt.IsZero():
		idle = max(idle, 30*24*time.Hour)
	case len(c.Requests) == 0 && c.Declaration == nil:
		idle = 24 * time.Hour
	}
	return c.TouchedAt.Add(idle)
}
