package policy

import (
	"slices"

	"github.com/handfast/handfast/internal/compiled"
	"github.com/handfast/handfast/internal/expr"
)

// refundableFact is what is left to refund, unless an action says otherwise.
const refundableFact = "refundable_minor"

// Refundable returns how much is left to give back on a resource, in minor units. It is not ok if the facts do not say.
func (p *Policy) Refundable(a *Action, f *Facts) (minor int64, ok bool) {
	if f == nil {
		return 0, false
	}
	parts := compiled.Of(a)
	if parts.Refundable == nil {
		left, _ := expr.Member(compiled.Of(f).Members, refundableFact)
		return left.Int()
	}
	facts, err := parts.ReadFacts(compiled.Of(f))
	if err != nil {
		return 0, false
	}
	scope := expr.NewScope()
	defer scope.Release()
	scope.Facts = facts
	left, _ := scope.Scalar(parts.Refundable) // null after an error
	return left.Int()
}

// readsRefundable reports whether the action takes any notice of what is left to refund.
func (a *Action) readsRefundable() bool {
	return compiled.Of(a).Refundable != nil || slices.ContainsFunc(a.Facts, func(f Fact) bool { return f.Name == refundableFact })
}

// markThresholds finds the conditions that a customer could get under by splitting one payment into parts. The engine tests
// those against the sum of all the parts. A condition that reads history, or what is left to refund, is not one of them,
// because it already takes earlier payments into account.
func (a *Action) markThresholds() {
	parts := compiled.Of(a)
	cumulative := []expr.Read{{Variable: "history"}, {Variable: "facts", Member: refundableFact}}
	if parts.Refundable != nil {
		cumulative = append(cumulative, slices.DeleteFunc(slices.Clone(parts.Refundable.Reads), func(r expr.Read) bool { return r.Member == "" })...)
	}
	allowsForEarlier := func(p *expr.Program) bool {
		return p != nil && slices.ContainsFunc(p.Reads, func(r expr.Read) bool {
			return slices.ContainsFunc(cumulative, func(m expr.Read) bool { return m.Variable == r.Variable && m.Member == r.Member })
		})
	}
	for _, let := range parts.Lets {
		if allowsForEarlier(let.Program) {
			cumulative = append(cumulative, expr.Read{Variable: let.Name})
		}
	}
	for i := range a.Rules {
		rule := compiled.Of(&a.Rules[i])
		rule.Threshold = a.Rules[i].ReviewBy != "" && !allowsForEarlier(rule.When) && !allowsForEarlier(rule.Require)
	}
	parts.ChatThreshold = !allowsForEarlier(parts.ChatWhen)
}
