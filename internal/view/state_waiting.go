package view

import (
	"cmp"
	"slices"

	"github.com/handfast/handfast/assess"
	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/intake"
	"github.com/handfast/handfast/internal/next"
	"github.com/handfast/handfast/internal/reason"
	"github.com/handfast/handfast/internal/values"
	"github.com/handfast/handfast/policy"
	"github.com/handfast/handfast/sh"
)

// stateOfWaiting names the first thing in a request's way, in the order in which they have to be cleared.
func (k situation) stateOfWaiting() next.State {
	if k.has(reason.ActionUnknown) {
		return next.UnknownAction
	}
	if k.reviewed() && !k.forStaff() {
		return k.stateOfReview() // whatever else it waits for, since a private hold must look the same
	}
	if k.superseded() {
		return next.Superseded
	}
	for _, stage := range []func() next.State{k.lacksDeclaration, k.lacksOwner, k.lacksTerms, k.lacksApproval} {
		if state := stage(); state != "" {
			return state
		}
	}
	return k.stateOfAgreed()
}

func (k situation) reviewed() bool { return k.has(reason.ReviewRequired) || k.decision == sh.Escalate }

func (k situation) stateOfReview() next.State {
	r := k.r
	approved := r.Verdict.Approved || r.Verdict.UnderStanding && r.Acceptance != nil
	if k.party != event.Person && !k.forStaff() {
		approved = r.Agreed() // a private concern voids approvals, which agents must not see
	}
	switch {
	case approved:
		return next.ApprovedInReview
	case canApprove(r):
		return next.ReviewAndApproval
	}
	return next.InReview
}

// byTool reports whether the reader is an agent that uses the tools for actions, and leaves the questions to the person.
func (k situation) byTool() bool {
	c := k.Case
	return k.party != event.Person && !k.forStaff() && (c.OneCall && c.Authority == nil || c.Conversation != nil)
}

// waitsFor reports whether some reason is cleared in a way, and is no fault of the company's own.
func (k situation) waitsFor(way reason.Clearer) bool {
	return slices.ContainsFunc(k.r.Verdict.Reasons, func(why assess.Reason) bool { return !why.Staff && reason.Of(why.Code).ClearedBy == way })
}

func (k situation) asked() bool {
	return (k.forStaff() || k.waitsFor(reason.Answers)) && slices.ContainsFunc(k.questions(), func(q intake.Question) bool { return !q.Optional })
}

func (k situation) lacksDeclaration() next.State {
	switch c := k.Case; {
	case c.Unidentified() && c.Link == nil && !k.forStaff():
		return next.Unidentified
	case k.has(reason.ResourceAlias):
		return next.OtherReference
	case k.byTool() && c.Conversation == nil && k.asked():
		return next.WhoIsAsking
	case k.byTool() && k.mendable():
		return next.NeedsTerms
	case c.Connection != nil && c.OneCall && !k.forStaff() && !k.Lacks(k.r) && k.waitsFor(reason.Answers):
		// The access token gave the permission, so the draft waits only for the confirmation that comes with approving.
		return cmp.Or(k.lacksOwner(), next.NeedsPermission)
	case k.party == event.Person && k.Lacks(k.r), k.byTool() && k.Setup.SignIn && !k.OnlyStaffCanIdentify(k.r) && k.waitsFor(reason.Answers):
		return next.NeedsPermission
	case k.byTool():
		return ""
	case k.waitsFor(reason.Answers) && c.Pending != nil && k.Setup.SignIn:
		return next.WiderTerms
	case k.asked():
		return next.NeedsAnswers
	case k.party == event.Person && k.has(reason.FieldUnresolved) && k.Known().Refusals == nil:
		return next.NeedsPermission // opening its page settles that nothing more is refused
	case k.waitsFor(reason.Answers) || k.has(reason.RetentionConflict, reason.DeclarationNotCurrent) && k.waitsFor(reason.Revision):
		return next.NeedsRevision
	}
	return ""
}

// mendable reports whether asking again on other terms would clear a reason.
func (k situation) mendable() bool {
	return slices.ContainsFunc(k.r.Verdict.Reasons, func(why assess.Reason) bool {
		row := reason.Of(why.Code)
		return !why.Staff && why.Code != reason.LimitUnclear && (row.ClearedBy == reason.NewTerms || row.Code == "" && why.Effect == sh.Hold)
	})
}

func (k situation) lacksOwner() next.State {
	r, link := k.r, k.Case.Link
	switch connected := k.Setup.HasFacts(r.Asked.ActionType); {
	case k.has(reason.FactsUnavailable) && link != nil && connected:
		return next.RecordsDown
	case k.has(reason.FactsUnavailable) && link != nil:
		return next.NeedsFacts
	case !k.has(reason.AccessRequired) || k.has(reason.VerifierUnavailable) && k.forStaff():
		return ""
	case link != nil && companyMustMend(&r.Verdict, reason.DataPermissionMissing):
		return next.PolicyLacks
	case link != nil && k.Unpicked(r):
		return next.NeedsPick
	case k.Mistyped(r) && k.Setup.Lists(r.Asked.ActionType):
		return next.NotFoundInList
	case k.Mistyped(r):
		return next.NotFound
	case !k.Setup.SignIn || k.OnlyStaffCanIdentify(r):
		return next.NeedsIdentifying
	}
	return next.NeedsSignIn
}

func (k situation) lacksTerms() next.State {
	r, ours := k.r, companyMustMend(&k.r.Verdict, reason.TermMissing)
	switch {
	case k.has(reason.Reconciling) && k.reviewed():
		return k.stateOfReview()
	case k.has(reason.Reconciling):
		return next.Tracing
	case k.has(reason.ExecutorUnfit):
		return next.Stuck
	case companyMustMend(&r.Verdict, reason.LimitUnclear), companyMustMend(&r.Verdict, reason.ScopeMissing):
		return next.PolicyLacks
	case k.mendable():
		return next.NeedsTerms
	case k.has(reason.LimitUnclear):
		return next.Unmeasurable
	case ours && k.party == event.CompanyAgent:
		return next.OursToOffer
	case ours:
		return next.NeedsCompanyTerms
	case k.has(reason.RuleError) && k.CheckAttestable(r) == nil && !r.Rechecked:
		return next.NeedsFacts
	case !r.Approvable() && !r.Verdict.Approved && k.has(reason.AuthorityRequired):
		return next.Stuck
	case approvalWouldLapse(r) && !k.forStaff():
		return next.UnclearLimit
	case k.feeToGive():
		return next.FeeToGive
	}
	return ""
}

// companyMustMend reports whether a verdict has a reason that only the company can clear.
func companyMustMend(v *casefile.Verdict, code string) bool {
	return slices.ContainsFunc(v.Reasons, func(why assess.Reason) bool { return why.Staff && why.Code == code })
}

// approvalWouldLapse reports whether what clears one of a request's reasons would void an approval of it.
func approvalWouldLapse(r *casefile.Request) bool {
	v := r.Verdict
	return v.Has(reason.LimitUnclear) || v.Has(reason.BoundaryUnclear) && !assess.SettledByApproving(v.Reasons, v.Unclear)
}

// superseded reports whether a remedy has been followed by another for the same resource, and the customer has not said
// since that they want both. An agent may offer several, so a later one counts only if it was sent, or staff asked for it.
func (k situation) superseded() bool {
	r, all := k.r, k.Case.Requests
	return slices.ContainsFunc(all[slices.Index(all, r)+1:], func(later *casefile.Request) bool {
		sent := later.Execution != nil && !later.Undone()
		if !sent && (!later.Waiting() || len(later.Authors) == 0) || later.Asked.ActionType == r.Asked.ActionType || later.Resource() != r.Resource() {
			return false
		}
		wantsBoth := sent && r.Verdict.Approved && slices.Contains(values.OrZero(r.Approval).Seen, later.Offer.Proposal.ID)
		return !wantsBoth && k.isRemedy(r) && k.isRemedy(later)
	})
}

func (k situation) isRemedy(r *casefile.Request) bool {
	return k.Action(r) != nil && assess.IsRemedy(k.Action(r), values.OrZero(r.Offer).Proposal.Terms)
}

// feeToGive reports whether staff are about to read out a charge that is only the policy's default, and theirs to set.
func (k situation) feeToGive() bool {
	return k.forStaff() && k.r.Approvable() && k.NeedOf(k.r) != "" && slices.ContainsFunc(values.OrZero(k.Action(k.r)).Terms, func(t policy.Term) bool {
		return t.SetBy == policy.ByCompany && policy.IsMoney(t.Name) && k.r.Supplied.Terms[t.Name].IsNull()
	})
}

func (k situation) lacksApproval() next.State {
	r, c := k.r, k.Case
	switch {
	case k.reviewed() && slices.ContainsFunc(r.Verdict.Reasons, func(why assess.Reason) bool { return why.Role != "" }) && r.Offer != nil:
		return k.stateOfReview()
	case k.reviewed():
		return next.Stuck // a rule has passed it to staff, and names nobody who could let it through
	case !r.Approvable() || !k.has(reason.AuthorityRequired, reason.ConfirmationRequired, reason.RepeatAction, reason.BoundaryUnclear):
		return ""
	case c.HasCard() && (r.Verdict.InChat || k.Setup.SignIn):
		return next.NeedsConfirming
	case c.Conversation != nil && (r.Verdict.InChat || k.Setup.SignIn):
		return next.NeedsConfirmingAloud
	case k.Setup.SignIn:
		return next.NeedsApproval
	}
	return next.NeedsCall
}

// stateOfAgreed is for a request that lacks nothing from the customer, or only their agent's acceptance.
func (k situation) stateOfAgreed() next.State {
	v := k.r.Verdict
	switch {
	case k.has(reason.ExecutionPaused):
		return next.Paused
	case k.has(reason.ResourceBusy, reason.AccountBusy):
		return next.Busy
	case k.waitsFor(reason.Time):
		return next.Delayed
	case k.decision != sh.Allow:
		return next.Stuck
	case !v.Ready:
		return next.NeedsAccepting
	case k.Setup.Connected(values.OrZero(k.Action(k.r)).Executor):
		return next.Delayed // another of the case's actions has just started
	}
	return next.ToCarryOut
}
