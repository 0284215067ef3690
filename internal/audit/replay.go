package audit

import (
	"context"
	"fmt"
	"time"

	"github.com/handfast/handfast/assess"
	"github.com/handfast/handfast/internal/store"
	"github.com/handfast/handfast/internal/values"
	"github.com/handfast/handfast/policy"
	"github.com/handfast/handfast/sh"
)

// Replayed is the result of making the stored decisions again. Each is counted once.
type Replayed struct {
	Decisions int64 `json:"decisions"`
	Same      int64 `json:"same"`
	Changed   int64 `json:"changed"`
	Uncertain int64 `json:"uncertain"` // the draft needs something that was not stored

	// TermsUnknown counts the decisions whose offer could not be made again, so that their stored terms were used.
	TermsUnknown int64    `json:"terms_unknown"`
	CapsDiffer   bool     `json:"caps_differ"` // the draft has other caps, which are not replayed
	Changes      []Change `json:"changes"`     // the first of those that are changed or uncertain
}

// Change is a decision that came out otherwise, or might.
type Change struct {
	CaseID     string       `json:"case_id"`
	Assessment string       `json:"assessment_id"`
	At         time.Time    `json:"assessed_at"`
	ActionType string       `json:"action_type"`
	Was        Verdict      `json:"was"`
	Now        Verdict      `json:"now,omitzero"` // absent if it could not be decided
	Terms      []TermChange `json:"terms,omitzero"`
	Lacks      []string     `json:"lacks,omitzero"`
}

// Verdict is a decision with the codes of its reasons.
type Verdict struct {
	Decision sh.Decision `json:"decision"`
	Reasons  []string    `json:"reasons"`
}

func verdictOf(a sh.Assessment) Verdict {
	v := Verdict{Decision: a.Decision}
	for _, reason := range a.Reasons {
		if a.Decision != sh.Allow {
			v.Reasons = values.AddOnce(v.Reasons, reason.Code)
		}
	}
	return v
}

func decide(in assess.Input) Verdict {
	return verdictOf(assess.Assessment(in, assess.Decide(in), assess.Meta{}))
}

// Replay makes every decision whose inputs are still kept again: under a draft, or if that is nil, under the
// policy that it was made under. It lists at most limit changes.
func Replay(ctx context.Context, s *store.Store, draft *policy.Policy, limit int) (r Replayed, err error) {
	policies := map[string]*policy.Policy{}
	for d, err := range StoredDecisions(ctx, s) {
		if err != nil {
			return r, err
		}
		if policies[d.PolicySHA256] == nil {
			if policies[d.PolicySHA256], err = Policy(ctx, s, d.PolicySHA256); err != nil {
				return r, fmt.Errorf("load the policy behind %s: %w", d.Assessment.ID, err)
			}
		}
		d.Input.Policy = policies[d.PolicySHA256]
		a := d.Assessment
		c := Change{CaseID: a.InteractionID, Assessment: a.ID, At: a.AssessedAt, ActionType: a.Action.ActionType, Was: verdictOf(a)}
		if draft == nil {
			c.Now = decide(d.Input)
		} else if err := r.underDraft(ctx, s, d, draft, &c); err != nil {
			return r, err
		}
		if r.count(c) && len(r.Changes) < limit {
			r.Changes = append(r.Changes, c)
		}
	}
	return r, nil
}

// count adds a decision to the totals, and reports whether it is worth listing.
func (r *Replayed) count(c Change) bool {
	r.Decisions++
	switch {
	case len(c.Lacks) > 0:
		r.Uncertain++
	case c.Was.Decision != c.Now.Decision || !sameSet(c.Was.Reasons, c.Now.Reasons) || len(c.Terms) > 0:
		r.Changed++
	default:
		r.Same++
		return false
	}
	return true
}

func sameSet[T comparable](a, b []T) bool {
	return len(a) == len(b) && values.ContainsAll(b, a)
}
