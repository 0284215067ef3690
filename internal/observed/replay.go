package observed

import (
	"context"
	"slices"
	"time"

	"github.com/handfast/handfast/internal/policytest"
	"github.com/handfast/handfast/internal/reason"
	"github.com/handfast/handfast/internal/store"
	"github.com/handfast/handfast/policy"
	"github.com/handfast/handfast/sh"
)

// Replayed is the result of trying a draft on observed calls. Each is counted once.
type Replayed struct {
	Calls     int64    `json:"calls"`
	Same      int64    `json:"same"`
	Changed   int64    `json:"changed"`
	Uncertain int64    `json:"uncertain"` // the draft needs something that was not stored
	Older     int64    `json:"older"`     // these were not tried: they have been erased, or are past maxReplayed
	Changes   []Change `json:"changes"`   // the first of those that are changed or uncertain
}

// Change is a call that would have come out otherwise, or might.
type Change struct {
	Call  Call     `json:"call"`
	Now   Verdict  `json:"now,omitzero"`
	Lacks []string `json:"lacks,omitzero"`
}

// maxReplayed is how many of each tool's latest calls with each verdict are tried.
const maxReplayed = 10_000

// Replay tries a draft on the observed calls that are still kept. It lists at most limit changes.
func Replay(ctx context.Context, s *store.Store, draft *policy.Policy, limit int) (r Replayed, err error) {
	tools, err := counts(ctx, s, time.Unix(0, 0))
	if err != nil {
		return r, err
	}
	trial := policytest.NewTrial(draft)
	for _, t := range tools {
		r.Older += t.Calls
		for _, would := range woulds {
			calls, err := latest(ctx, s, t.Tool, would, maxReplayed)
			if err != nil {
				return r, err
			}
			for _, c := range calls {
				r.count(c.under(draft, trial), limit)
			}
		}
	}
	r.Older = max(r.Older-r.Calls, 0)
	return r, nil
}

func (r *Replayed) count(c Change, limit int) {
	r.Calls++
	switch {
	case len(c.Lacks) > 0:
		r.Uncertain++
	case c.Now.Would != c.Call.Would || !slices.Equal(c.Now.Reasons, c.Call.Reasons):
		r.Changed++
	default:
		r.Same++
		return
	}
	if c.Call.Inputs = (Inputs{}); len(r.Changes) < limit {
		r.Changes = append(r.Changes, c)
	}
}

func (c Call) under(draft *policy.Policy, trial policytest.Trial) Change {
	change, a := Change{Call: c}, draft.ProxiedTool(c.Tool)
	switch {
	case a == nil:
		change.Now = Verdict{Denied, []string{reason.ActionUnknown}, "The policy does not list this tool.", sh.Hold}
		return change
	case c.Arguments == nil:
		change.Lacks = []string{"the arguments"}
		return change
	}
	call := policytest.Call{Tool: c.Tool, Arguments: c.Arguments, Facts: c.Inputs.Facts}
	if a.Proxy.Owner == c.Inputs.Owner {
		call.Owned = c.Inputs.Owned
	}
	known := c.Inputs.Context
	known.Now, known.Account = c.At, c.Account
	switch tried := trial.Decide(call, known); {
	case len(tried.Lacks) > 0:
		change.Lacks = tried.Lacks
	case tried.NoOwner:
		change.Now = NoOwner
	case c.Inputs.Misfit != "" && a.Category == sh.ServiceAction:
		change.Now = Invalid(c.Inputs.Misfit)
	default:
		change.Now = VerdictOf(a, tried.Reasons, a.Waived && tried.InChat)
	}
	return change
}
