package view

import (
	"slices"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/next"
	"github.com/handfast/handfast/internal/reason"
	"github.com/handfast/handfast/internal/say"
)

// agent is the party for whom an agent's view is made. Staff who take an agent's step are answered as one.
func (s Reader) agent() event.Party {
	if s.Actor.Party == event.CompanyAgent {
		return event.CompanyAgent
	}
	return event.Agent
}

// guide gives a request's view its state, its next step and its words for the person.
func (s Reader) guide(r *casefile.Request, v *Request) {
	k := s.situationOf(r, s.agent())
	v.State = k.state()
	if v.State == next.NotFound || v.State == next.NotFoundInList {
		v.CompanyRef = s.likeReference(r)
	}
	row, args := next.Of(v.State).Agent, k.args(r.Picked) // the person may have picked another than the agent has in mind
	v.NextStep, v.TellPerson = say.Paragraph(row.Next.With(args...), string(k.remarkToAgent(row.Step, v))), s.Language.Say(row.Tell, args...)
	around := say.Paragraph(s.counterOffer(r), s.earlierInWords(v.Earlier))
	switch {
	case row.Step == next.Follow:
		later := s.RequestOf(s.Case.Successor(r))
		v.FollowedBy, v.TellPerson = later.RequestID, say.Paragraph(v.TellPerson, later.TellPerson)
	case s.InDoubt(r) && row.Step == next.GiveURL:
		v.TellPerson = say.Paragraph(s.Language.Say(next.InDoubt, args...), around, v.TellPerson)
	case s.InDoubt(r):
		v.TellPerson = say.Paragraph(s.Language.Say(next.InDoubt, args...), around)
	case row.Step == next.GiveURL && s.pageMayFail(r):
		v.TellPerson = say.Paragraph(around, s.Language.Say(next.RecordsFailing), v.TellPerson)
	case row.Step == next.GiveURL:
		v.TellPerson = say.Paragraph(s.approvalLost(r), around, v.TellPerson)
	case s.Case.HasCard() && r.Waiting() && k.has(reason.ReviewRequired):
		v.TellPerson = say.Paragraph(v.TellPerson, around, s.Language.Say(next.SeeTheCard))
	case r.Promised && (v.State == next.InReview || v.State == next.ReviewAndApproval):
		v.TellPerson = say.Paragraph(v.TellPerson, s.Language.Say(next.AskedAfterReview), around)
	default:
		v.TellPerson = say.Paragraph(v.TellPerson, around)
	}
}

// likeReference returns the spelling under which the case has had an offer on what a request seems to mean, if it has.
func (s Reader) likeReference(r *casefile.Request) string {
	for _, other := range s.Case.Requests {
		if other.Offer != nil && other.CompanyRef == "" && other.Resource().Like(r.Resource(), true) {
			return other.Asked.ResourceRef
		}
	}
	return ""
}

// pageMayFail is no reason to keep the approval URL back, since the failure may have been another resource's alone.
func (s Reader) pageMayFail(r *casefile.Request) bool {
	return s.Case.Link == nil && s.FactsFail(r.Asked.ActionType)
}

// remarkToAgent is what the rest of the case adds to a request's own next step.
func (k situation) remarkToAgent(step next.Step, v *Request) next.Advice {
	switch c := k.Case; {
	case c.Closure != nil:
		return next.CaseIsClosed
	case step == next.GiveURL && k.pageMayFail(k.r):
		return next.PageMayFail
	case step == next.Nothing && len(v.Alternatives) > 0 && k.r.Live() && (c.Link != nil || !c.OneCall):
		return next.HasAlternatives
	case v.CompanyRef != "" && v.State != next.OtherReference && step == next.Withdraw:
		return next.HasLike
	case v.State == next.NotFoundInList && (c.Connection != nil || k.Shares()):
		return next.CanList
	case v.State == next.NeedsPick && (c.Connection != nil || k.Shares()):
		return next.NeedNotPick
	case v.State != next.Done:
		return ""
	case slices.ContainsFunc(c.Requests, func(r *casefile.Request) bool { return r.Waiting() && k.Mistyped(r) }):
		return next.WithdrawSlip
	case slices.ContainsFunc(c.Requests, func(r *casefile.Request) bool { return r.Waiting() || r.Owed() || r.Status().Unsettled() }):
		return next.LeaveOpen
	}
	return next.MayClose
}

// AnswerTo is RequestOf, for the call that asked for a request. asked is that step's own copy, which may be older than the case.
func (s Reader) AnswerTo(asked *casefile.Request) Request {
	v := s.RequestOf(s.Case.Request(asked.ID))
	if !asked.Repeated() || v.FollowedBy != "" {
		return v
	}
	v.Repeated, v.NextStep = true, say.Paragraph(string(next.IsRepeat), v.NextStep)
	if v.Untold {
		v.NextStep = say.Paragraph(v.NextStep, string(next.CanBeRepeated))
	}
	if v.TellPerson != "" {
		v.TellPerson = say.Paragraph(v.TellPerson, s.Language.Say(next.Repeats))
	}
	return v
}
