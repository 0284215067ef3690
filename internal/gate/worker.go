package gate

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"go.opentelemetry.io/otel/trace"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/due"
	"github.com/handfast/handfast/internal/evidence/passkey"
	"github.com/handfast/handfast/internal/store"
	"github.com/handfast/handfast/internal/tracing"
	"github.com/handfast/handfast/internal/txn"
)

// work is what the gate's background loops share.
type work struct {
	lanes         [3]*lane
	messages      nudge
	sweptStranded atomic.Int64 // the minute of the last sweep
	refiling      struct {
		sync.Mutex
		after string // the last case that this process has tried to file
		done  bool
	}
}

func newWork(size int) work {
	return work{messages: newNudge(), lanes: [...]*lane{
		newLane(store.Settling, txn.NoLine, 32*size, 100),
		newLane(store.Agreed, txn.NoLine, 32*size, 100),
		newLane(store.Ordinary, txn.BackgroundLine, 4*size, 25),
	}}
}

// Run works on whatever is due, what an earlier process left unfinished included, until ctx ends.
// Each kind of work has a loop of its own, so that neither a slow help desk nor a backlog delays an agreed refund,
// and no queue of those delays finding out what became of one that was sent.
func (g *Gate) Run(ctx context.Context) {
	var loops sync.WaitGroup
	loop := func(wake nudge, round func(context.Context) (int, error)) {
		loops.Go(func() {
			for ctx.Err() == nil {
				n, err := round(ctx)
				if g.logFailure(ctx, err); n == txn.Batch && err == nil {
					continue
				}
				select {
				case <-ctx.Done():
				case <-wake:
				case <-time.After(time.Second):
				}
			}
		})
	}
	for _, l := range g.lanes {
		loop(l.nudge, func(ctx context.Context) (int, error) { return 0, g.fill(ctx, l, &loops) })
	}
	loops.Go(func() { g.CheckTools(ctx) })
	loop(g.messages, g.outbox.Work)
	loop(nil, g.housekeep)
	g.runner.FollowReplicas(ctx)
	loops.Wait()
}

func (g *Gate) logFailure(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil {
		g.cfg.Log.Error("background work failed", "error", err)
	}
}

// Drain waits until every call to an executor has ended and its outcome is recorded. Call it once nothing else
// is using the gate, before closing the store.
func (g *Gate) Drain() { g.sending.Wait() }

// Work does one round of what Run does, unpaced, and returns how many items were due.
func (g *Gate) Work(ctx context.Context) (n int, err error) {
	for _, l := range g.lanes {
		ids, leaseErr := g.lease(ctx, l, 0, txn.Batch)
		n += len(ids)
		err = errors.Join(err, leaseErr, txn.Each(g.runner, ids, func(id string) error { return g.attend(ctx, id, systemOnly, nil) }))
	}
	sent, sendErr := g.outbox.Work(ctx)
	filed, keepErr := g.housekeep(ctx)
	return n + sent + filed, errors.Join(err, sendErr, keepErr)
}

// announce acts on a committed change: it counts it, and wakes whoever has something to do.
func (g *Gate) announce(c *store.Change) {
	if g.cfg.Observe != nil {
		for name, n := range c.Tallies {
			g.cfg.Observe(name, n)
		}
	}
	g.crowd.note(c)
	if c.Case != nil {
		g.conversations.Remove(c.Case.ID) // so that what is erased does not linger
	}
	if c.WakeAll || c.WakeAgreed || len(c.Wake) > 0 || c.Case != nil && due.Reached(c.At, c.Case.DueAt) {
		for _, l := range g.lanes {
			l.nudge.send()
		}
	}
	for _, r := range c.Records {
		if due.Reached(c.At, r.DueAt) {
			g.messages.send()
		}
	}
}

// attend does whatever is due in one case. pace may be nil.
func (g *Gate) attend(ctx context.Context, caseID string, a access, pace *rate.Limiter) error {
	ctx, span := tracing.Join(ctx, "", "attend", trace.SpanKindInternal)
	defer span.End()
	return unlessGone(caseID, g.do(ctx, asSystem, inCase(caseID), a, func(s *step) error {
		if s.dueSince.IsZero() {
			return nil // somebody else has
		}
		s.dueSince, s.calls.pace = time.Time{}, pace
		if due.Reached(s.Now, s.IdleAt()) && s.Case.Closure == nil {
			return s.Close("Closed the case, which was idle.")
		}
		for _, r := range s.Case.Requests {
			// Whatever was being sent when a backup was taken may have been finished since.
			if r.Execution != nil && due.Reached(s.Now, r.Execution.CheckAt) || r.Status() == casefile.Sending && s.Untraced(r) {
				s.reconcile(r)
			}
		}
		s.RecheckAll()
		return nil
	}))
}

func unlessGone(caseID string, err error) error {
	if err == nil || errors.Is(err, casefile.ErrNoCase) {
		return nil
	}
	return fmt.Errorf("case %s: %w", caseID, err)
}

// housekeep follows the policy in force, erases what is due and makes room. It returns how many cases it has been through.
func (g *Gate) housekeep(ctx context.Context) (int, error) {
	n, err := g.refile(ctx)
	followErr := g.read(ctx, asSystem, systemOnly, func(s *step) error { s.followPolicy(); return nil })
	compared, changeErr := g.followPolicyChange(ctx)
	return n + compared, errors.Join(err, followErr, changeErr,
		txn.TidyDue[casefile.Account](ctx, g.runner, store.KindAccount),
		txn.TidyDue[casefile.Marks](ctx, g.runner, store.KindMarks),
		txn.TidyDue[passkey.Ring](ctx, g.runner, kindPasskeys),
		txn.TidyDue[casefile.ConversationIndex](ctx, g.runner, kindConversation),
		txn.TidyDue[casefile.GrantIndex](ctx, g.runner, kindGrant),
		txn.TidyDue[endedSession](ctx, g.runner, kindEndedSession),
		g.sweepStranded(ctx), g.runner.ForgetForms(ctx), g.runner.Sweep(ctx), g.makeRoom(ctx))
}

// refile writes a batch of an older format's cases again, which fills in the columns by which they are found.
// It decides nothing. No such case can appear while a server runs, so it stops looking once it has found none.
func (g *Gate) refile(ctx context.Context) (int, error) {
	g.refiling.Lock()
	defer g.refiling.Unlock()
	if g.refiling.done {
		return 0, nil
	}
	ids, err := g.store.Unfiled(ctx, g.refiling.after, txn.Batch)
	if len(ids) == 0 {
		g.refiling.done = err == nil
		return 0, err
	}
	g.refiling.after = ids[len(ids)-1]
	return len(ids), g.inEach(ctx, ids, func(*step) error { return nil })
}
