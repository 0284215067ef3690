package gate

import (
	"context"
	"errors"
	"time"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/casefile/decision"
	"github.com/handfast/handfast/internal/due"
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/store"
	"github.com/handfast/handfast/internal/tracing"
	"github.com/handfast/handfast/internal/txn"
	"github.com/handfast/handfast/internal/view"
)

// step is one attempt at one party's step: the case's own Step, with the means to load, call out and commit.
type step struct {
	*casefile.Step
	gate    *Gate
	tx      *txn.Tx
	caller  Caller
	access  access
	calls   *calls
	row     store.Case        // as it was read
	named   []ident.Ref       // the resources by which it could be found then
	request *casefile.Request // the one that the caller named, if any
	token   string            // for the agent, if the step has opened its case
	asked   bool              // and they have just asked for it

	issuer    issuerAnswer
	dueSince  time.Time                                // set if the case was due for a worker when read; it stays due
	decisions map[*casefile.Request]*decision.Decision // this step's latest
	dispatch  *dispatch                                // to go out once the change is durable
	refusal   error                                    // to return once the change is durable
}

// move is one part of a step. After each, whatever it made stale is assessed again.
type move func(*step) error

// errDone ends a step early, and commits what it has done.
var errDone = errors.New("nothing more to do")

// take runs a step in a case: authorise, load, apply, reassess, commit, send.
func (g *Gate) take(ctx context.Context, caller Caller, at RequestRef, a access, moves ...move) (*step, error) {
	enter := func(s *step) error {
		if err := s.load(at.CaseID); err != nil {
			return err
		}
		if err := s.authoriseChange(at.RequestID); err != nil {
			return err
		}
		return s.checkForm()
	}
	return g.run(ctx, caller, at.CaseID, a, append([]move{enter}, moves...)...)
}

// do is take for a caller who wants no view afterwards.
func (g *Gate) do(ctx context.Context, caller Caller, at RequestRef, a access, moves ...move) error {
	_, err := g.take(ctx, caller, at, a, moves...)
	return err
}

// run repeats a step until it commits, and then sends what it started. It loads no case by itself.
func (g *Gate) run(ctx context.Context, caller Caller, queueKey string, a access, moves ...move) (s *step, err error) {
	// A stop goes ahead of the steps that wait for the case, unless it is an agent's: an agent could send stops without end.
	queue := txn.Queue{Key: queueKey, First: a.stop && (caller.person != nil || caller.chat != nil || caller.member != nil || caller.system)}
	shared := newCalls(a.stop)
	err = g.runner.Run(ctx, queue, func(tx *txn.Tx) (err error) {
		if s, err = g.begin(tx, caller, a, shared); err != nil {
			return err
		}
		for _, move := range moves {
			if err = move(s); err != nil {
				break
			}
			if s.reassess(); s.Case != nil && s.FallBack() {
				s.reassess()
			}
		}
		if err != nil && !errors.Is(err, errDone) {
			return err
		}
		if err = s.barAgentBrowser(); err != nil {
			return err
		}
		s.noteOperator()
		s.noteLanguage()
		s.stage()
		return nil
	})
	if err != nil {
		return nil, err
	}
	s.report(ctx)
	if s.dispatch != nil {
		g.launch(ctx, s.dispatch)
	}
	return s, s.refusal
}

// read runs look on copies, and commits nothing. It loads no case by itself.
func (g *Gate) read(ctx context.Context, caller Caller, a access, look func(*step) error) error {
	return g.runner.Read(ctx, func(tx *txn.Tx) error {
		s, err := g.begin(tx, caller, a, newCalls(false))
		if err != nil {
			return err
		}
		return look(s)
	})
}

// readCase returns what show makes of a copy of a case.
func readCase[V any](ctx context.Context, g *Gate, caller Caller, caseID string, a access, show func(*step) (V, error)) (v V, err error) {
	err = g.read(ctx, caller, a, func(s *step) (err error) {
		if err = s.load(caseID); err == nil {
			v, err = show(s)
		}
		return err
	})
	if err != nil {
		return *new(V), err
	}
	return v, nil
}

// after returns what show makes of a case that a step has just changed, with the outcome of anything that it sent.
func after[V any](s *step, err error, show func(view.Reader) V) (V, error) {
	if err != nil {
		return *new(V), err
	}
	if s.dispatch != nil {
		return readCase(s.tx.Ctx, s.gate, s.caller, s.Case.ID, anyParty, func(s *step) (V, error) { return show(s.reader()), nil })
	}
	v := show(s.reader())
	return v, s.tx.Err()
}

func (g *Gate) begin(tx *txn.Tx, caller Caller, a access, shared *calls) (*step, error) {
	actor, err := g.identify(caller)
	s := &step{gate: g, tx: tx, caller: caller, access: a, calls: shared}
	s.Step = &casefile.Step{NewID: g.runner.NewID, Save: func(r casefile.Record) { tx.Save(r) }, Trace: tracing.Parent(tx.Ctx),
		Reader: casefile.Reader{Policy: g.Policy(), Setup: g.setup, Records: &records{step: s}, Actor: actor, Now: tx.Now}}
	return s, err
}

func (s *step) load(caseID string) (err error) {
	if err := s.needToken(caseID); err != nil {
		return err
	}
	if !refuse.IsName(caseID) {
		return casefile.ErrNoCase
	}
	s.row, err = s.tx.LoadCase(caseID, s.access.resource, s.line(), func(body []byte) (_ int, err error) {
		s.Case, err = casefile.Decode(caseID, body)
		return s.Case.DeclarationWeight(), err
	})
	s.Now = s.tx.Now
	if errors.Is(err, store.ErrNotFound) {
		return casefile.ErrNoCase
	} else if err != nil {
		return err
	}
	if s.row.Lane != store.Unfiled {
		s.named = filedUnder(s.Case)
	}
	if due.Reached(s.Now, s.row.DueAt) {
		s.dueSince = s.row.DueAt
	}
	s.followPolicy()
	return s.authoriseReading()
}

// unload puts back a case that was loaded and has not been changed, so that the step can open another.
func (s *step) unload() { s.row, s.named, s.dueSince = store.Case{}, nil, time.Time{} }

// line is where the step waits if its case is large. Agents always wait, since anybody can be one.
func (s *step) line() txn.Line {
	switch {
	case s.Actor.Party != event.Agent:
		return s.access.line
	case s.access.stop:
		return txn.StopLine
	}
	return txn.WorkLine
}

func (s *step) reader() view.Reader {
	return view.Reader{Reader: new(s.Reader), BaseURL: s.gate.cfg.BaseURL, Language: s.language(), FactsFail: s.gate.health.Failing}
}
