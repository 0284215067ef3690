package mapping

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/handfast/handfast/internal/connect"
	"github.com/handfast/handfast/internal/connect/outbound"
)

// maxKept bounds what is stored with an order for its look-up.
const maxKept = 4 << 10

// execution is the call that carries an order out, how its answer is read, and any calls that must follow it.
type execution struct {
	path   string
	call   call
	failed *Expr
	reader outcomeReader
	keep   Fields
	then   []sequel
	lookup handler // nil if none is mapped
}

func (b builder[C]) execute(s Scope, cfg Execute[C], lookup handler) *execution {
	if lookup == nil && len(cfg.Keep)+len(cfg.Then) > 0 {
		s.Fault("keep and then need a lookup under the same action")
	}
	return &execution{
		path:   s.path,
		call:   b.call(s, cfg.Call, true),
		failed: failedWhen(s, cfg.FailedWhen, lookup != nil),
		reader: newOutcomeReader(s.withReply(), cfg.Outcome, connect.Outcome.CheckExecuted),
		keep:   s.withReply().At("keep").Fields(cfg.Keep),
		then:   b.sequels(s, cfg.Then),
		lookup: lookup,
	}
}

func (e *execution) run(ctx context.Context, vars Vars) (connect.Outcome, error) {
	calls, err := e.plan(vars)
	if errors.Is(err, ErrUnsendable) { // no later attempt could be sent either
		return connect.Outcome{State: connect.Failed, Detail: err.Error()}, nil
	} else if err != nil {
		return connect.Outcome{}, outbound.NotSent(err)
	}
	outcome, err := e.first(ctx, vars, calls[0])
	if err != nil || outcome.State == connect.Failed || len(calls) == 1 {
		return outcome, err
	}
	return e.finish(ctx, vars, calls[1:], outcome)
}

func (e *execution) first(ctx context.Context, vars Vars, call ready) (connect.Outcome, error) {
	reply, err := call.send(ctx)
	if err != nil {
		return connect.Outcome{}, err
	}
	answer := vars.withReply(reply)
	refused, err := e.failed.holds(answer, false)
	if refused = refused || reply.Refused; reply.Refusal == nil && !refused {
		if err != nil { // a success that cannot be told from a refusal is neither
			return connect.Outcome{}, err
		}
		return e.read(answer)
	}
	why := cmp.Or(reply.Refusal, errors.New("the answer is one that failed_when names"))
	unknown := fmt.Errorf("%s: %w", e.path, why)
	if !refused {
		if reply.busy() || reply.Unclear || reply.Errors != nil { // failed_when is not expected to fit these, so its own error would mislead
			return connect.Outcome{}, unknown
		}
		return connect.Outcome{}, errors.Join(unknown, err)
	}
	failed := connect.Outcome{State: connect.Failed, Detail: cmp.Or(e.reader.explain(answer), why.Error())}
	switch {
	case reply.busy() && reply.Unclear: // the gate asks the look-up once the wait is over
		return connect.Outcome{}, unknown
	case reply.busy(): // nothing was done, and a later attempt may succeed
		return connect.Outcome{}, outbound.NotSent(unknown)
	case reply.Unclear:
		return e.confirm(ctx, vars, failed, unknown)
	}
	return failed, nil
}

func (e *execution) read(answer Vars) (connect.Outcome, error) {
	outcome, err := e.reader.read(answer)
	if err != nil || outcome.State == connect.Failed || len(e.keep) == 0 {
		return outcome, err
	}
	if outcome.Kept, err = e.keep.JSON(answer); err != nil {
		return connect.Outcome{}, err
	} else if len(outcome.Kept) > maxKept {
		return connect.Outcome{}, fmt.Errorf("%s.keep: the most is %d KiB", e.path, maxKept>>10)
	}
	return outcome, nil
}

// confirm believes a refusal that may have come after the work only if the look-up finds no trace of that work.
func (e *execution) confirm(ctx context.Context, vars Vars, failed connect.Outcome, unknown error) (connect.Outcome, error) {
	if e.lookup == nil {
		return connect.Outcome{}, unknown
	}
	found, err := e.lookup(ctx, vars)
	if err != nil {
		return connect.Outcome{}, fmt.Errorf("%w, and then %w", unknown, afterSending(err))
	}
	if found.State == connect.Absent {
		return failed, nil
	}
	return found, nil
}

// afterSending keeps only the words of the error of a call that follows the order's own. If it still wrapped ErrNotSent
// or a BusyError, the gate would conclude that the order itself had not been sent.
func afterSending(err error) error { return errors.New(err.Error()) }
