package decision

import (
	"slices"

	"github.com/handfast/handfast/assess"
	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/ledger"
	"github.com/handfast/handfast/internal/reason"
	"github.com/handfast/handfast/sh"
)

// Trace is what a back office said when it was asked about a key.
type Trace int

// The traces.
const (
	Unanswered Trace = iota
	Absent           // which does not prove that no call is on its way
	Present
)

// NeedsTrace reports whether the back office is to be asked if it carried a proposal out after a backup was taken.
// That goes even for a case whose link the restore has ended: what was done under it was still done.
func (s Step) NeedsTrace(r *casefile.Request, found Findings) bool {
	if !s.Untraced(r) {
		return false
	}
	action := s.UsableAction(r)
	return action != nil && action.Category == sh.ServiceAction && s.Setup.Connected(action.Executor) &&
		(!s.NeedsFacts(r, found.Issuer) || action.Admits(s.Case.Account(), found.Facts))
}

// reconcileRestored acts on the trace of a proposal from before a restore. If it was sent, it books that and reports true.
func (s Step) reconcileRestored(d *Decision, found Findings) (sent bool) {
	r := d.request
	if !s.Untraced(r) || d.action == nil || d.Context.Account != "" && !d.owned {
		return false
	}
	restore, history := d.control.Restore, s.Records.Ledger(s.LedgerKey(r, s.Case.Account()))
	reviewed := slices.Contains(r.Reviewed, restore) &&
		slices.ContainsFunc(r.Reviews, func(v assess.Review) bool { return v.Role == s.Policy.ResponsibleRole })
	switch {
	case !s.NeedsTrace(r, found), found.Trace == Absent, found.Trace == Unanswered && reviewed:
		s.Traced(r)
	case found.Trace == Unanswered || history.Busy("") || s.Reserving():
		d.wait(reason.Reconciling)
		d.retry = true
	default:
		s.BookSent(r, casefile.Intent{Facts: d.Context.Facts, History: history})
		return true
	}
	return false
}

// RestateAs gives a request the amount that staff found was paid, and logs a decision on that for the ledger to refer to.
func (s Step) RestateAs(r *casefile.Request, paid *sh.Financial) {
	s.Reprice(r, paid)
	d := s.gather(r, Findings{})
	d.Context.Account = s.Case.Account()
	s.decide(d)
	s.setVerdict(d, assess.Decide)
	s.logDecision(d)
}

// lostInRestore returns what a restore may have taken from a request's history. No answer from the back office settles
// that: an action may have been sent under a key that the backup lacks, and not show in the facts yet.
func (s Step) lostInRestore(d *Decision) casefile.History {
	lost := casefile.Past{Kind: casefile.MayBeLost, Entry: ledger.Entry{ID: d.control.Restore}}
	switch {
	case d.action.Category != sh.ServiceAction || lost.ID == "":
		return nil
	case s.PredatesRestore():
		lost.Cause = "its case is from before a restore."
	case !d.action.Creates && s.askedBeforeRestore(d):
		lost.Cause = "something else was asked for on this resource before a restore, and may have been carried out in its place."
	case d.control.Recovering || d.request.At.Before(d.control.RecoveredAt):
		lost.Cause = "a restore may have lost the record of its being done already, or of a hold, a decline or a refusal."
	default:
		return nil
	}
	return casefile.History{lost}
}

// askedBeforeRestore reports whether the backup holds another request on the same resource that may have been carried out since.
func (s Step) askedBeforeRestore(d *Decision) bool {
	resource, restore := d.request.Resource(), d.control.Restore
	// Only the newest cases under each are read, so those under the stem could crowd out the very reference.
	return slices.ContainsFunc(slices.Concat(s.Records.CasesNaming(resource), s.Records.CasesNaming(resource.Stem())), func(c *casefile.Case) bool {
		return c.Restore != restore && slices.ContainsFunc(c.Requests, func(r *casefile.Request) bool {
			return r != d.request && (r.Live() || r.EndedInDoubt) && s.Names(d.request, r.Resource()) && (s.Action(r) == nil || s.IsService(r))
		})
	})
}
