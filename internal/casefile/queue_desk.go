package casefile

import (
	"slices"
	"time"

	"github.com/handfast/handfast/internal/due"
	"github.com/handfast/handfast/internal/event"
)

// Desk is what the queue remembers of a case besides its Assignee.
type Desk struct {
	Name        string    `json:"name,omitzero"`  // the assignee's
	Roles       []string  `json:"roles,omitzero"` // the assignee's
	Role        string    `json:"role,omitzero"`  // the one that the case last needed
	ToldUrgent  bool      `json:"told_urgent,omitzero"`
	ToldOverdue time.Time `json:"told_overdue,omitzero"` // the review date that was missed
}

// Release leaves the case with nobody.
func (s *Step) Release() { s.Case.Assignee, s.Case.Desk.Name, s.Case.Desk.Roles = "", "", nil }

// releaseIfNotTheirs frees a case that has come to need a role that its assignee lacks, so that somebody who holds it is given it.
func (s *Step) releaseIfNotTheirs(role string) {
	d := &s.Case.Desk
	if role != d.Role && !slices.Contains(d.Roles, role) {
		s.Release()
	}
	d.Role = role
}

// The types of notice that call for somebody now.
const (
	NoticeUrgent  = "concern.urgent"
	NoticeOverdue = "review.overdue"
)

// alert tells subscribers once of a case's urgent concerns, and once of each review date that it misses.
func (s *Step) alert(f *Filing) {
	d := &s.Case.Desk
	urgent := slices.ContainsFunc(s.Case.Holds, func(h *Hold) bool { return h.Open() && h.Urgent })
	if urgent && !d.ToldUrgent {
		s.notify(Notice{Type: NoticeUrgent})
	}
	d.ToldUrgent = urgent
	if due.Reached(s.Now, f.ReviewAt) && !f.ReviewAt.Equal(d.ToldOverdue) && !f.Unverified {
		d.ToldOverdue = f.ReviewAt
		s.notify(Notice{Type: NoticeOverdue})
	}
}

// queue opens or ends the case's handover, and gives its place in the queue.
func (s *Step) queue(f *Filing) {
	c := s.Case
	needs, reviewAt := s.Needs()
	switch queued := !c.QueuedAt.IsZero(); {
	case len(needs) > 0 && !queued:
		c.QueuedAt = s.Now
		if s.Actor.Party != event.StaffMember {
			s.Release() // whoever had it last may be long gone
		}
		s.tally(event.TallyHandovers, 1)
		s.notify(Notice{Type: "handover.opened"})
	case len(needs) == 0 && queued:
		s.tally(event.TallyHandoversClosed, 1)
		s.tally(event.TallyHandoverSeconds, int64(s.Now.Sub(c.QueuedAt).Seconds()))
		s.notify(Notice{Type: "handover.closed"})
		c.QueuedAt, c.Assignee, c.Desk = time.Time{}, "", Desk{}
	}
	if len(needs) > 0 {
		s.releaseIfNotTheirs(s.RoleNeeded())
		f.Urgency, f.ReviewAt, f.Needs = urgencies[needs[0]], reviewAt, needs
		f.Need, f.Role, f.Assignee, f.Unverified = needs[0], c.Desk.Role, c.Assignee, c.Unverified()
		if due.Reached(s.Now, reviewAt) {
			f.Urgency = min(f.Urgency, urgencies[NeedPerson]) // an overdue restriction is no longer at the back
		}
		s.alert(f)
	}
}
