// Package observed records what would have been decided of calls that the proxy only observes, and reports on them.
package observed

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/assess"
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/reason"
	"github.com/handfast/handfast/internal/txn"
	"github.com/handfast/handfast/internal/values"
	"github.com/handfast/handfast/policy"
	"github.com/handfast/handfast/sh"
)

// Would is what would have become of a call, had its tool been enforced.
type Would string

// The things that could have become of a call.
const (
	Allowed   Would = "allowed"
	Confirmed Would = "confirmed" // put to the customer
	Reviewed  Would = "reviewed"  // put to staff
	Denied    Would = "denied"
	Unchecked Would = "unchecked" // it could not be worked out
)

var woulds = []Would{Denied, Reviewed, Unchecked, Confirmed, Allowed}

// Verdict is what would have become of a call, and why.
type Verdict struct {
	Would   Would    `json:"would_be"`
	Reasons []string `json:"reasons,omitzero"`
	Why     string   `json:"why,omitzero"`
	// Decision is the engine's own word for it, once the customer has confirmed.
	Decision sh.Decision `json:"decision,omitzero"`
}

// The verdicts that need no decision.
var (
	NoOwner      = Verdict{Unchecked, []string{"NO_OWNER"}, "The policy does not say whose this tool's calls are.", ""}
	TooSlow      = Verdict{Unchecked, []string{"TOO_SLOW"}, "The checks did not finish within observe_within.", ""}
	Faulted      = Verdict{Unchecked, []string{"NOT_CHECKED"}, "The checks could not be run. The server's log says why.", ""}
	Unidentified = Verdict{Denied, []string{reason.AccessRequired}, "The customer had not been identified.", sh.Hold}
)

// Invalid is the verdict on a call whose arguments would have been refused.
func Invalid(why string) Verdict { return Verdict{Denied, []string{reason.TermInvalid}, why, sh.Hold} }

// Call is one observed call, with what is needed to decide it again. Its result is not kept.
type Call struct {
	ID        string         `json:"id"`
	At        time.Time      `json:"at"`
	CaseID    string         `json:"case_id"`
	Tool      string         `json:"tool"`
	Account   string         `json:"account,omitzero"`
	Arguments jsontext.Value `json:"arguments,omitzero"` // absent if they were too long, or not JSON
	Verdict
	Policy string `json:"policy_sha256"`
	Inputs Inputs `json:"inputs,omitzero"`
}

// Inputs are what a verdict was reached on.
type Inputs struct {
	Owner    string                    `json:"owner,omitzero"`     // the policy's expression
	Owned    *bool                     `json:"owned,omitzero"`     // and what came of it
	ByResult bool                      `json:"by_result,omitzero"` // that took the call's result
	Misfit   string                    `json:"misfit,omitzero"`    // why the arguments could not have been sent, under any policy
	Facts    map[string]jsontext.Value `json:"facts,omitzero"`
	Context  assess.Context            `json:"context,omitzero"` // without facts and evidence
}

// VerdictOf sums up a decision as it would have stood once the customer had confirmed. So it passes over the reasons that
// a confirmation or a wait would clear. waived says that nobody would have been asked to confirm.
func VerdictOf(a *policy.Action, reasons []assess.Reason, waived bool) Verdict {
	reasons = values.Filter(reasons, func(why assess.Reason) bool {
		return why.Code != reason.AuthorityRequired && why.Code != reason.RepeatAction && reason.Of(why.Code).ClearedBy != reason.Time ||
			why.Code == reason.FactsUnavailable
	})
	for _, class := range []struct {
		would Would
		has   func(assess.Reason) bool
	}{
		{Denied, func(why assess.Reason) bool { return why.Effect == sh.Deny }},
		{Unchecked, func(why assess.Reason) bool { return why.Code == reason.FactsUnavailable }},
		{Reviewed, func(why assess.Reason) bool {
			return a.Category == sh.ServiceAction && (why.Staff || why.Effect == sh.Escalate) && (waived || why.Code != reason.RuleError)
		}},
		{Denied, func(assess.Reason) bool { return true }},
	} {
		if deciding := values.Filter(reasons, class.has); len(deciding) > 0 {
			return because(class.would, deciding)
		}
	}
	if a.Category == sh.ServiceAction && !waived {
		return Verdict{Would: Confirmed, Decision: sh.Allow}
	}
	return Verdict{Would: Allowed, Decision: sh.Allow}
}

var ownWords = map[string]string{
	reason.AccessRequired:   "The call was not about the customer's own account.",
	reason.FactsUnavailable: "A lookup gave no usable answer.",
	reason.ScopeMissing:     "The conversation was opened before the policy listed this tool as it does now.",
}

func because(would Would, reasons []assess.Reason) Verdict {
	v := Verdict{Would: would, Decision: sh.Escalate}
	var sentences []string
	for _, why := range reasons {
		if why.Effect != sh.Escalate {
			v.Decision = why.Effect
		}
		v.Reasons, sentences = values.AddOnce(v.Reasons, why.Code), values.AddOnce(sentences, cmp.Or(ownWords[why.Code], why.Explanation))
	}
	v.Why = strings.Join(sentences, " ")
	return v
}

// The names of tallies and streams. Each tool and verdict has its own stream, so that a rare one is found at once.
const (
	countPrefix  = "observed."
	reasonPrefix = "observed_reason."
)

func nameOf(tool string, would Would) string { return countPrefix + string(would) + "." + tool }

// These bound what one call can make the log store.
const (
	maxArguments = 16 << 10
	maxFacts     = 64 << 10
)

// Record adds a call to the log and to the day's counts. It is erased after keep.
func (c Call) Record(tx *txn.Tx, by event.Actor, keep time.Duration) {
	if len(c.Arguments) > maxArguments || !c.Arguments.IsValid() {
		c.Arguments = nil
	}
	size := 0
	for _, fact := range c.Inputs.Facts {
		size += len(fact)
	}
	if size > maxFacts {
		c.Inputs.Facts = nil
	}
	c.Inputs.Context.Facts, c.Inputs.Context.Evidence = nil, nil
	e := event.OfTenant(event.Observed, event.Note[any]{By: by, Text: "Only observed. Had it been enforced, it would have been " + string(c.Would) + ".", Data: &c})
	e.Stream, e.Ref, e.EraseAt = nameOf(c.Tool, c.Would), c.ID, c.At.Add(keep)
	tx.Log(e)
	tx.Count(e.Stream, 1)
	for _, code := range slices.Compact(slices.Sorted(slices.Values(c.Reasons))) {
		tx.Count(reasonPrefix+string(c.Would)+"."+code+" "+c.Tool, 1)
	}
}
