package casefile

import (
	"slices"

	"github.com/handfast/handfast/assess"
)

// Over reports whether a request has ended, or has its final outcome.
func (r *Request) Over() bool { return !r.Live() && !r.Status().Unsettled() }

// Untold reports whether a request has an outcome that its agent has yet to be given, after which the same call is a
// new request. That is never so of a remedy: asking for the same refund again is a slip far more often than a wish.
func (s *Reader) Untold(r *Request) bool {
	x := r.Execution
	return x != nil && !x.Told && r.Over() && s.Case.Closure == nil && s.IsService(r) && !assess.IsRemedy(s.Action(r), r.Offer.Proposal.Terms)
}

// NoteOutcomeGiven records that a request's agent has been given its outcome.
func (s *Step) NoteOutcomeGiven(r *Request) {
	if s.Untold(r) {
		r.Execution.Told = true
	}
}

func (r *Request) told() bool { return r.Execution != nil && r.Execution.Told && r.Over() }

// Repeated reports whether this step asked for a request that was over already, so that its answer is an old one.
func (r *Request) Repeated() bool { return r.repeated }

// chosen reports whether somebody has picked the resource of a request that named none.
func (r *Request) chosen() bool {
	return r.Picked || slices.ContainsFunc(r.Visits, func(v *Visit) bool { return v.Resource != "" })
}
