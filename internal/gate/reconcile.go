package gate

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/handfast/handfast/assess"
	"github.com/handfast/handfast/internal/connect"
	"github.com/handfast/handfast/internal/store"
	"github.com/handfast/handfast/sh"
)

// scheduleCheck sets when the back office is next asked, if there is anything left to learn from it.
func (w *work) scheduleCheck(x *execution) {
	executor := w.cfg.Executors[x.Executor]
	x.CheckAt = time.Time{}
	switch {
	case executor == nil || x.Read && x.Status != Pending:
	case x.Status.unsettled() || x.Doubted:
		x.CheckAt = w.now.Add(backoff(x.Checks, time.Hour))
		x.Checks++
	case x.Status == Completed:
		if end := x.SettledAt.Add(executor.Promises().Reversible); end.After(w.now) {
			x.CheckAt = earliest(w.now.Add(24*time.Hour), end)
		}
	}
}

// unclear records that the action may or may not have happened, and asks. The reservation stays.
func (w *work) unclear(r *request) error {
	x := r.Execution
	if x.Read {
		return w.settle(r, connect.Outcome{State: connect.Failed, Detail: "No clear answer came."})
	}
	x.Status = Unknown
	w.logOutcome(r, "No clear answer came, so the outcome is unknown.")
	_, err := w.askBackOffice(r)
	return err
}

// askBackOffice looks the key up, and reports whether there was no trace of it.
func (w *work) askBackOffice(r *request) (absent bool, err error) {
	x := r.Execution
	outcome, ok := w.lookUp(x.Executor, w.order(r, x))
	if ok && isClear(outcome) {
		return false, w.settle(r, outcome)
	}
	w.scheduleCheck(x)
	return ok && outcome.State == connect.Absent, nil
}

func (w *work) lookUp(executorName string, order connect.Order) (outcome connect.Outcome, ok bool) {
	executor := w.cfg.Executors[executorName]
	return outcome, executor != nil && w.callOut("look up", func(ctx context.Context) (err error) {
		outcome, err = executor.Lookup(ctx, order)
		return err
	}) == nil
}

// reconcile moves on an execution whose lease has lapsed, or that is due to be asked about.
func (w *work) reconcile(r *request) error {
	x := r.Execution
	if x.Status == Sending {
		return w.unclear(r)
	}
	absent, err := w.askBackOffice(r)
	if err != nil || !absent || x.Status != Unknown {
		return err
	}
	return w.resend(r)
}

const maxSends = 5

// resend repeats the key, but only to an executor that still honours it, and only under a current allow.
// "No trace" alone is not enough: the first call may still be on its way.
func (w *work) resend(r *request) error {
	x := r.Execution
	forgotten := x.FirstSent.Add(w.cfg.Executors[x.Executor].Promises().KeyLifetime)
	if x.Sends >= maxSends || x.Disowned || w.send != nil {
		return nil
	}
	s, err := w.gather(r)
	if err != nil || !s.owned || s.action.Executor != x.Executor || r.Offer.Restore != s.control.Restore ||
		!w.now.Add(2*w.cfg.CallTimeout).Before(forgotten) {
		return err
	}
	if err := cmp.Or(w.bind(r, s), w.checkControls(r, s)); err != nil {
		return err
	}
	result := assess.Decide(s.Input)
	if result.Decision != sh.Allow || !accepted(r, s, result) {
		return nil
	}
	// A mandate's total counts only what was booked to it.
	if e, err := w.store.Entry(w.ctx, s.Proposal.ID); err != nil || !anyGood(result, false) && e.GrantID != s.grant.ID {
		return err
	}
	w.logAssessment(r, s, result, true)
	x.Assessment, x.Consumer = r.Verdict.Assessment, w.file.Declaration.Ref
	w.lease(r, s)
	return nil
}

// Recheck has the back office asked about an idempotency key soon. It takes nobody's word for the outcome.
func (g *Gate) Recheck(ctx context.Context, key string) error {
	if !isName(key) {
		return nil
	}
	e, err := g.store.Entry(ctx, key)
	if errors.Is(err, store.ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	_, err = g.update(ctx, asSystem, e.CaseID, systemOnly, func(w *work) error {
		for _, r := range w.file.Requests {
			if x := r.Execution; x != nil && r.Offer.Proposal.ID == key && x.Status != Sending && x.Status != Reversed {
				x.CheckAt = w.now
			}
		}
		return nil
	})
	return err
}
