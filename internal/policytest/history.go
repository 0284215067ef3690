package policytest

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/handfast/handfast/assess"
	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/casefile/decision"
	"github.com/handfast/handfast/internal/ledger"
	"github.com/handfast/handfast/internal/reason"
	"github.com/handfast/handfast/internal/values"
)

// earlier is an action in a case's history.
type earlier struct {
	assess.Done
	RefundMinor int64 `json:"refund_minor,omitzero"`
	// Refundable is what was left to refund just before it. If it is not given, the facts are taken to be up to date.
	Refundable *int64 `json:"refundable_minor,omitzero"`
}

// weigh applies the server's own rules about a resource's history.
func (s *scenario) weigh(in *assess.Input) {
	left, known := in.Policy.Refundable(in.Policy.Actions[in.Proposal.ActionType], in.Context.Facts)
	history := make(casefile.History, len(s.history))
	for i, e := range slices.Backward(s.history) {
		left += e.AmountMinor
		before := *cmp.Or(e.Refundable, &left)
		history[i] = casefile.Past{Kind: casefile.WasDone, Refundable: func() (int64, bool) { return before, known }, Entry: ledger.Entry{
			ID: strconv.Itoa(i), State: ledger.Spent, Account: in.Context.Account, ActionType: e.ActionType, At: e.At,
			AmountMinor: e.AmountMinor, RefundMinor: e.RefundMinor, Currency: cmp.Or(e.Currency, values.OrZero(in.Proposal.Financial).Currency)}}
	}
	if weight := decision.Weigh(in, history, s.FactsByStaff); len(weight.Repeats) > 0 && !s.Approved.Or(true) {
		in.Context.Holds = append(in.Context.Holds, reason.Of(reason.RepeatAction).Reason())
	}
}
