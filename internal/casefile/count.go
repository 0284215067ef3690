package casefile

import (
	"slices"

	"github.com/handfast/handfast/internal/event"
)

// CountOnce adds a request to a tally, however often it is assessed. It reports whether that was new.
func (s *Step) CountOnce(r *Request, tally string) bool {
	if slices.Contains(r.Counted, tally) {
		return false
	}
	r.Counted = append(r.Counted, tally)
	s.tally(tally, 1)
	return true
}

// CountOutcome times a request from when it was made to when it was first carried out or denied.
func (s *Step) CountOutcome(r *Request) {
	if s.CountOnce(r, event.TallyOutcomes) {
		s.tally(event.TallyOutcomeSeconds, int64(s.Now.Sub(r.At).Seconds()))
	}
}
