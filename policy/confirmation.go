package policy

import (
	"slices"
	"strings"

	"github.com/handfast/handfast/internal/yamldoc"
	"github.com/handfast/handfast/sh"
)

// chatLimit reads confirm_in_chat.
func (c *compiler) chatLimit(a *Action, spec yamldoc.FlagOr[chatSpec]) {
	if !spec.On {
		return
	}
	most, currency := spec.V.MaxAmountMinor, spec.V.Currency
	switch {
	case (most.Line == 0) != (currency.Line == 0):
		c.Add(spec.Line, "confirm_in_chat needs both max_amount_minor and currency, or neither")
	case most.Line == 0 && a.needsFinancial:
		c.Add(spec.Line, "%s needs an amount, so say how much can be confirmed in chat, as in {max_amount_minor: 5000, currency: GBP}", a.Type)
	}
	c.exponent(currency)
	a.ConfirmInChat = &ChatLimit{MaxAmountMinor: most.V, Currency: currency.V}
}

// weighty are the effects that move money or goods, or give something up.
var weighty = []string{sh.Refund, sh.Voucher, sh.Replacement, sh.Cancellation, sh.Appointment, sh.ProviderSwitch}

// waivers refuses waive_confirmation and safe_to_resend on an action for which they would be unsafe.
func (c *compiler) waivers(a *Action, spec actionSpec) {
	a.Waived, a.SafeToResend = spec.Waive.V, spec.SafeToResend.V
	names := columnNames(a.Record)
	for _, term := range a.Terms {
		names = append(names, term.Name)
	}
	pays := a.needsFinancial || a.Recurring || spec.PaidBy.V != "" || slices.ContainsFunc(names, IsMoney)
	if a.SafeToResend && (pays || a.Creates || a.Does(sh.Replacement, nil)) {
		c.Add(spec.SafeToResend.Line, "%s moves money or makes something, so sending it twice could do harm: remove safe_to_resend", a.Type)
	}
	why := ""
	switch {
	case !a.Waived:
		return
	case a.Category != sh.ServiceAction:
		why = "changes nothing, so nobody is asked to confirm it"
	case a.Irreversible:
		why = "cannot be undone"
	case pays:
		why = "moves money"
	case slices.ContainsFunc(a.Effects, func(effect string) bool { return slices.Contains(weighty, effect) }),
		slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, "waive") }):
		why = "commits the customer or gives something up"
	default:
		return
	}
	c.Add(spec.Waive.Line, "%s %s: remove waive_confirmation", a.Type, why)
}

func columnNames(columns []Column) (names []string) {
	for _, column := range columns {
		names = append(append(names, column.Name), columnNames(column.Columns)...)
	}
	return names
}
