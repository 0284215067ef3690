package sim

import (
	"fmt"
	"slices"
	"strings"

	"github.com/handfast/handfast/assess"
	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/next"
	"github.com/handfast/handfast/internal/reason"
	"github.com/handfast/handfast/internal/view"
	"github.com/handfast/handfast/sh"
)

// bend stands between the table and its readers, so that a test can break a row.
type bend func(next.State, next.Step) next.Step

func unbent(_ next.State, step next.Step) next.Step { return step }

func (b bend) agent(v view.Request) next.Step { return b(v.State, next.Of(v.State).Agent.Step) }

func (b bend) of(p view.Progress) next.Step { return b(p.State, p.Step) }

// The functions below judge a request by its reasons and its ledger status, and never by its state or its row.

// unfinished reports whether a request could still be carried out, or has no final outcome yet.
func unfinished(r view.StaffRequest) bool {
	denied := slices.ContainsFunc(r.Reasons, func(why assess.Reason) bool { return why.Effect == sh.Deny })
	return r.Live && !denied || r.Status.Unsettled()
}

// timeMoves reports whether a request goes on with nobody doing anything.
func timeMoves(r view.StaffRequest) bool {
	agreed := r.Accepted || r.Action != nil && r.Action.Category == sh.ProtectedInformation // nobody accepts a read
	return r.Status.Unsettled() && !r.ByHand || r.Live && (len(r.Reasons) == 0 && agreed && !r.CanStart ||
		slices.ContainsFunc(r.Reasons, func(why assess.Reason) bool { return reason.Of(why.Code).ClearedBy == reason.Time }))
}

// hasForm reports whether the console can offer staff a step.
func hasForm(c view.StaffCase, r view.StaffRequest, step next.Step) bool {
	can, listed := map[next.Step]bool{
		next.Attest: r.CanAttest, next.Approve: r.CanApprove, next.Review: len(r.ReviewRoles) > 0, next.Start: r.CanStart,
		next.Settle: r.CanSettle, next.TryAgain: r.CanCorrect && !r.Live, next.Correct: r.CanCorrect, next.FollowUp: r.CanHandle,
		next.Identify: c.Account == "" || c.LinkGrant != "", next.Decide: c.Declaration.Pending != nil, next.Follow: r.FollowedBy != "",
		next.Lift: len(r.Carried) > 0, next.Nothing: true, next.Wait: true,
	}[step]
	return can || !listed && r.Live
}

// faultInOffer says what is wrong with the steps that a case offers its agent and staff, if anything is. It takes none of them.
func faultInOffer(agent view.Case, staff view.StaffCase, b bend) string {
	queued := !staff.QueuedAt.IsZero()
	for i, r := range staff.Details {
		seen, theirs, ours := agent.Requests[i], b.agent(agent.Requests[i]), b.of(r.Progress)
		fault := ""
		switch {
		case !hasForm(staff, r, ours):
			fault = "offer: staff have no form for their step"
		case theirs == next.Follow && seen.FollowedBy == "":
			fault = "offer: the agent is to follow a request that does not exist"
		case unfinished(r) && (theirs == next.Nothing || ours == next.Nothing):
			fault = "offer: somebody is told that it is over"
		case !unfinished(r) && !queued && (theirs == next.Wait || ours == next.Wait):
			fault = "offer: somebody is told to wait for what is over"
		case r.CanHandle && !ours.Acts():
			fault = "offer: it is in the queue, and staff have no step"
		case !queued && strings.Contains(seen.TellPerson, "staff have it") && seen.FollowedBy == "":
			fault = "queue: the person is told that staff have it, and they do not"
		case !queued && (r.CanHandle || r.CanStart || r.Status == casefile.Unknown || len(r.ReviewRoles) > 0):
			fault = "queue: it waits for staff, and is not in their queue"
		}
		if fault != "" {
			return fmt.Sprintf("%s: %s is %s (%s) to its agent and %s (%s) to staff, for %+v", fault, r.ID, seen.State, theirs, r.Progress.State, ours, r.Reasons)
		}
	}
	return ""
}
