package mapping

import (
	"context"
	"fmt"

	"github.com/handfast/handfast/internal/connect"
)

// sequel is a further call of an execution, such as the refund that follows a cancellation.
type sequel struct {
	when, each *Expr
	call       call
}

func (b builder[C]) sequels(s Scope, configs []Then[C]) (sequels []sequel) {
	if b.trustsKey && len(configs) > 0 {
		s.At("then").Fault("several calls cannot be repeated under one key; remove key_lifetime")
	}
	for i, cfg := range configs {
		when, each, here := s.At(fmt.Sprintf("then[%d]", i)).whenAndEach(cfg.When, cfg.Each)
		sequels = append(sequels, sequel{when, each, b.call(here, cfg.Call, true)})
	}
	return sequels
}

// plan fills in every call before the first is made, so that a slip in the mapping leaves nothing half done.
func (e *execution) plan(vars Vars) ([]ready, error) {
	first, err := e.call.fill(vars)
	if err != nil {
		return nil, err
	}
	calls := []ready{first}
	for _, q := range e.then {
		if wanted, err := q.when.holds(vars, true); err != nil {
			return nil, err
		} else if !wanted {
			continue
		}
		items := []any{nil}
		if q.each != nil {
			if items, err = boundedList(q.each, vars); err != nil {
				return nil, err
			}
		}
		for _, item := range items {
			// A back office that honours keys would take a second call under the same one for a repeat.
			next, err := q.call.fill(vars.with("item", item).with(callNumber, len(calls)+1))
			if err != nil {
				return nil, err
			}
			calls = append(calls, next)
		}
	}
	return calls, nil
}

// callNumber holds a further call's place in its execution. No expression can name it.
const callNumber = "call number"

// Key returns the idempotency key of one call of an execution.
func (v Vars) Key() string {
	if n, later := v[callNumber]; later {
		return fmt.Sprintf("%s-%d", v["key"], n)
	}
	return fmt.Sprint(v["key"])
}

// finish makes the further calls, and has the look-up say what they came to. The first call has taken effect,
// so that nothing here can be a failure or be sent again.
func (e *execution) finish(ctx context.Context, vars Vars, calls []ready, first connect.Outcome) (connect.Outcome, error) {
	for _, c := range calls {
		reply, err := c.send(ctx)
		if err == nil && reply.Refusal != nil {
			err = fmt.Errorf("%s: %w", c.path, reply.Refusal)
		}
		if err != nil {
			return connect.Outcome{}, fmt.Errorf("after the first call was taken, %w", afterSending(err))
		}
	}
	found, err := e.lookup(ctx, vars.with("kept", object(first.Kept)))
	switch {
	case err != nil:
		return connect.Outcome{}, afterSending(err)
	case found.State == connect.Absent:
		return connect.Outcome{}, fmt.Errorf("%s: every call was taken, and the look-up finds no trace of them", e.path)
	}
	found.Kept = first.Kept
	return found, nil
}
