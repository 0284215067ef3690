package view

import (
	"slices"

	"github.com/handfast/handfast/assess"
	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/next"
	"github.com/handfast/handfast/internal/reason"
	"github.com/handfast/handfast/sh"
)

// situation is a request, as far as the reader may know it. Only staff know of a private hold: to everybody else it is
// a staff review. The state follows from this alone, so no word or step can give such a hold away.
type situation struct {
	Reader
	r        *casefile.Request
	party    event.Party
	decision sh.Decision
	reasons  []sh.Reason
}

// situationOf is a request as one party may know it.
func (s Reader) situationOf(r *casefile.Request, party event.Party) situation {
	k := situation{Reader: s, r: r, party: party}
	k.decision, k.reasons = r.ForAgents()
	if party == event.StaffMember && r.Live() && r.Verdict.Disguise != nil {
		k.decision, k.reasons = r.Verdict.Decision, r.Verdict.Public()
	}
	return k
}

func (k situation) has(codes ...string) bool { return hasCode(k.reasons, codes...) }

func hasCode(reasons []sh.Reason, codes ...string) bool {
	return slices.ContainsFunc(reasons, func(why sh.Reason) bool { return slices.Contains(codes, why.Code) })
}

// denies reports whether a reason is a denial. A policy rule's own code is one only if the whole decision says so.
func denies(why sh.Reason, all []assess.Reason) bool {
	return reason.Of(why.Code).Effect == sh.Deny ||
		slices.ContainsFunc(all, func(own assess.Reason) bool { return own.Code == why.Code && own.Effect == sh.Deny })
}

func (k situation) forStaff() bool { return k.party == event.StaffMember }

// state is the one place that says where a request stands.
func (k situation) state() next.State {
	switch r := k.r; {
	case r.Execution != nil:
		return k.stateOfSent()
	case r.Status() == casefile.Failed:
		return next.NothingRead
	case r.Answer != "" || r.Ended == casefile.Answered:
		return next.Answered
	case k.Case.FellBack(r) && (!k.forStaff() || r.Attention == ""):
		return next.SecondChoice
	case r.Ended != "":
		return k.stateOfEnded()
	case k.held():
		return next.Held
	case k.Case.Pending != nil && k.forStaff():
		return next.WiderTerms // the answer may change all else
	case r.Verdict.Denied():
		return k.stateOfDenied()
	}
	return k.stateOfWaiting()
}

func (k situation) stateOfSent() next.State {
	x := k.r.Execution
	switch {
	case x.Status == casefile.Sending && k.Setup.Connected(x.Executor):
		return next.Sending
	case x.Status == casefile.Sending:
		return next.InHand
	case x.Status == casefile.Pending:
		return next.Pending
	case x.Status == casefile.Unknown:
		return next.Unknown
	case x.Status == casefile.Completed && x.Read:
		return next.Shared
	case x.Status == casefile.Completed:
		return next.Done
	case x.Read:
		return next.NothingRead
	case x.Status == casefile.Unanswered:
		return next.Unanswered
	case k.Case.Successor(k.r) != nil:
		return next.TriedAgain
	case k.r.TurnedDown():
		return next.TurnedDown
	case !k.r.Owed():
		return next.Failed
	case !k.CanCorrectRequest(k.r):
		return next.OwedInClosed
	case x.Status == casefile.Reversed:
		return next.ReversedOwed
	}
	return next.FailedOwed
}

var endingStates = map[casefile.Ending]next.State{
	casefile.Declined: next.Declined, casefile.Withdrawn: next.Withdrawn, casefile.Retracted: next.Retracted,
	casefile.Refused: next.Refused, casefile.CaseClosed: next.Closed,
	casefile.Replaced: next.Retracted, // by a release that did not record which request took its place
}

func (k situation) stateOfEnded() next.State {
	switch r, followed := k.r, k.Case.Successor(k.r) != nil; {
	case followed && r.Reply.Instead == r.Asked.ActionType:
		return next.ChoseOwnFigure
	case followed && r.Reply.Instead != "":
		return next.ChoseAnother
	case followed && r.Ended == casefile.Replaced:
		return next.Replaced
	case followed:
		return next.AskedAgain
	case r.Reply.AlreadyDone:
		return next.DeclinedAsDone
	case r.Reply.Why != "":
		return next.DeclinedWhy
	case r.KeepsDenial() && !k.has(reason.ProposalExpired):
		return next.Forbidden
	}
	return endingStates[k.r.Ended]
}

// held reports whether a hold that the reader may know of comes before all else. Only a concern that
// the case itself has relayed comes before a denial.
func (k situation) held() bool {
	if k.forStaff() {
		return k.r.Verdict.Blocker != nil
	}
	relayedIn := func(holds []*casefile.Hold) bool {
		return k.has(reason.SafeguardingRoute) && slices.ContainsFunc(holds, func(h *casefile.Hold) bool {
			return !h.Private && h.Type == casefile.HoldConcern && k.Covers(h, k.r)
		})
	}
	if k.r.Verdict.Denied() {
		return relayedIn(k.Case.Holds)
	}
	return k.has(reason.RestrictionOpen) || relayedIn(k.AllHolds())
}

func (k situation) stateOfDenied() next.State {
	r := k.r
	switch {
	case r.Attention == casefile.NeedReferral:
		return next.Referred
	case k.has(reason.ProposalExpired) && k.has(reason.FactsUnavailable) && k.forStaff() && k.CheckAttestable(r) == nil:
		return next.NeedsFacts // they have lapsed with it, and a fresh proposal needs them
	case k.has(reason.ProposalExpired):
		return next.Expired
	case nothingLeft(r): // no limit of the customer's is what stands in its way
	case k.Case.Pending != nil && (len(r.Verdict.Crossed) > 0 || k.has(reason.LimitExceeded)) && k.Setup.SignIn:
		return next.WiderTerms
	case k.crossesOnlyEarlierLimits():
		return next.EarlierLimits
	case k.Case.OneCall && len(r.Verdict.Crossed) > 0:
		return next.OwnLimits
	case k.has(reason.BoundaryConflict, reason.ActionUnsupported):
		return next.Forbidden
	case k.has(reason.LimitExceeded):
		return next.OverLimit
	}
	if k.Case.AttestedFor(r) != nil && !r.Rechecked && k.CheckAttestable(r) == nil && len(k.Action(r).Facts) > 0 {
		return next.DeniedOnFacts
	}
	if nothingLeft(r) && r.Asked.ActionType == sh.Refund {
		return next.Forbidden // there are no other terms to offer
	}
	return next.DeniedByRule
}

// crossesOnlyEarlierLimits reports whether the request breaks a boundary from another case, and none in its own declaration.
func (k situation) crossesOnlyEarlierLimits() bool {
	crossed := k.r.Verdict.Crossed
	if len(crossed) == 0 {
		return false // which spares most denials a reading of the resource's marks
	}
	crosses := func(d sh.Declaration) bool {
		return slices.ContainsFunc(d.AppendBoundaries(nil), func(b sh.Boundary) bool { return slices.Contains(crossed, b.String()) })
	}
	doc := k.Consumer()
	return doc != nil && k.Case.Link != nil && !crosses(doc.Declaration) && slices.ContainsFunc(k.Carried(k.r), crosses)
}
