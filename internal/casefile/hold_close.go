package casefile

import (
	"slices"
	"time"

	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/refuse"
)

// OpenHold returns one of the case's own open holds.
func (s *Reader) OpenHold(id string) (*Hold, error) {
	i := slices.IndexFunc(s.Case.Holds, func(h *Hold) bool { return h.ID == id && h.Open() })
	if i < 0 {
		return nil, refuse.NotFound.Because("This case has no such open hold.")
	}
	return s.Case.Holds[i], nil
}

// CloseHold closes a hold on recorded evidence or an authorised decision (§6.5).
func (s *Step) CloseHold(h *Hold, evidence string) {
	h.ClosedAt = s.Now
	s.log(event.Lifted, entry{ref: h.ID, text: "Closed a " + string(h.Type) + ".", quote: evidence})
	if h.Type == HoldConcern {
		s.tally(event.TallyConcernsClosed+string(h.Source), 1)
		s.tally(event.TallyConcernSeconds, int64(s.Now.Sub(h.RaisedAt).Seconds()))
	}
	s.spread(h)
	s.RecheckAll()
}

// KeepHold records a review that leaves a hold open, and sets the next one.
func (s *Step) KeepHold(h *Hold, why string, next time.Time) error {
	h.ReviewAt = next
	s.log(event.Restricted, entry{ref: h.ID, text: "Reviewed a " + string(h.Type) + " and kept it open.", quote: why})
	s.RecheckAll()
	return s.checkReviewDate(next)
}
