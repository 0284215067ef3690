package view

import (
	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/next"
	"github.com/handfast/handfast/internal/values"
	"github.com/handfast/handfast/sh"
)

// Preview goes with a request that a person's page shows as it would be on fresh facts, once they had linked the case.
// Looking stores nothing, so the agent and staff learn what the page has found only when the person takes a step.
type Preview struct {
	Reworded []sh.Boundary     // the constraints that the person's ticks would revise
	Instead  map[string]string // the titles of the actions that they could choose in its place, by type

	awaited   bool // as the request is stored, it waits for the person
	withStaff bool // as it is stored, staff have it although the case is not linked
}

// StartPreview notes how a request stands as it is stored. Call it before the copy of the case is changed.
func (s Reader) StartPreview(r *casefile.Request) Preview {
	unlinked := s.Case.Link == nil
	return Preview{awaited: r.Waiting() && (unlinked || s.progress(r).Step.Acts()), withStaff: unlinked && s.NeedOf(r) != ""}
}

// stateInPreview keeps a page from telling the person to wait, or that it is over, while everybody else waits for them.
func (k situation) stateInPreview(p Preview) next.State {
	state := k.state()
	switch step := next.Of(state).Person.Step; {
	case !p.awaited, !k.r.Live(), step.Acts(), state == next.RecordsDown, p.withStaff && (state == next.Held || state == next.InReview):
		return state
	case k.r.Verdict.Denied():
		return next.DeniedUnheard
	case canApprove(k.r):
		return next.NeedsApproval // which links the case too
	}
	return next.NeedsSignIn
}

// RequestOnPage is requestForPerson, for the page on which they can revise and choose.
func (s Reader) RequestOnPage(tie casefile.Tie, r *casefile.Request, p Preview) *PersonRequest {
	v := s.requestForPerson(tie, r)
	v.Progress = s.progressIn(r, s.situationOf(r, event.Person).stateInPreview(p))
	v.Instead, v.OrElse, v.CanUnpick, v.CanApprove = p.Instead, r.OrElse, r.Picked && r.Live(), canApprove(r)
	if s.Case.FellBack(r) {
		v.Instead, v.Alternatives, v.CanUnpick = nil, nil, false
	}
	if v.Terms != nil {
		v.Terms.Reworded = casefile.Sentences(p.Reworded)
		for _, sentence := range v.Terms.Reworded {
			v.Terms.Unclear = values.AddOnce(v.Terms.Unclear, sentence)
		}
	}
	return v
}

// canApprove reports whether the account holder's own page has the button.
func canApprove(r *casefile.Request) bool {
	return r.Approvable() && r.Verdict.Disguise == nil && !approvalWouldLapse(r)
}
