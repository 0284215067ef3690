package assess

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/handfast/handfast/policy"
	"github.com/handfast/handfast/sh"
)

// RollingWindow is the policy_ref that a declared aggregate limit must cite. It means what one account
// has spent or reserved on actions of one type or with that effect, in one currency, after now minus the period.
const RollingWindow = "handfast:rolling-per-account:1"

// Window returns how far back Context.Spent must reach for an action; 0 if no aggregate limit applies.
// The company's declaration is always counted. Pass the consumer declaration and any that are carried; nil ones are skipped.
func Window(p *policy.Policy, actionType string, declarations ...*sh.Declaration) time.Duration {
	types := []string{actionType}
	if a := p.Actions[actionType]; a != nil {
		types = limitedAs(a)
	}
	var seconds int64
	for _, actionType := range types {
		for _, limit := range privateLimits(p, actionType) {
			seconds = max(seconds, limit.PeriodSeconds)
		}
		for _, decl := range append([]*sh.Declaration{&p.Company.Declaration}, declarations...) {
			for _, limit := range declaredLimits(decl) {
				if isOn(&limit, actionType) {
					seconds = max(seconds, limit.PeriodSeconds)
				}
			}
		}
	}
	return time.Duration(min(seconds, math.MaxInt64/int64(time.Second))) * time.Second
}

func privateLimits(p *policy.Policy, actionType string) []policy.Limit {
	if a := p.Actions[actionType]; a != nil {
		return a.Limits
	}
	return nil
}

func declaredLimits(decl *sh.Declaration) []sh.FinancialLimit {
	if decl == nil || decl.Authority == nil {
		return nil
	}
	return decl.Authority.FinancialLimits
}

// isOn reports whether a limit is on an action. One that names a role, such as accept_refund, is not ignored.
func isOn(limit *sh.FinancialLimit, actionType string) bool {
	named := limit.ActionType
	return named == actionType ||
		strings.Contains(named, "accept_") && named == sh.Role(sh.Consumer, actionType, sh.ServiceAction) ||
		strings.Contains(named, "offer_") && named == sh.Role(sh.Company, actionType, sh.ServiceAction)
}

// charge is an amount that counts against the limits on one action type.
type charge struct {
	actionType string
	once       amount
}

func (d *decision) checkMoney() {
	f := d.Proposal.Financial
	if f == nil {
		return
	}
	largest := max(f.AmountMinor, 0)
	if !d.noFees {
		largest = largestAmount(&d.Proposal)
	}
	once := amountOf(largest, f.Exponent)
	d.checkCharge(charge{d.Proposal.ActionType, once})
	d.checkEffects(once)
	if refund := refundWithin(&d.Proposal); refund > 0 {
		d.checkCharge(charge{sh.Refund, amountOf(refund, f.Exponent)})
		if d.Policy != nil && d.access && !d.companyLimits(sh.Refund) && !d.companyLimits(d.Proposal.ActionType) {
			d.add(because(CodeLimitUnclear, "The company's policy does not provide for a refund as part of this action.",
				"The company has to set a limit for it. Ask for a person.").forStaff())
		}
	}
}

// companyLimits reports whether the company has any limit on an action. Having none is not being unlimited (§8.7).
func (d *decision) companyLimits(actionType string) bool {
	return len(privateLimits(d.Policy, actionType)) > 0 ||
		slices.ContainsFunc(declaredLimits(&d.company.Declaration), func(l sh.FinancialLimit) bool { return isOn(&l, actionType) })
}

func (d *decision) checkCharge(c charge) {
	if d.Consumer != nil {
		d.checkDeclared(consumer, declaredLimits(&d.Consumer.Declaration), c)
	}
	for i := range d.Context.Carried {
		d.checkDeclared(carried, declaredLimits(&d.Context.Carried[i]), c)
	}
	if d.Policy == nil {
		return
	}
	d.checkDeclared(company, declaredLimits(&d.company.Declaration), c)
	if d.access && !d.preview {
		limits := d.action.Limits
		if c.actionType != d.action.Type {
			limits = privateLimits(d.Policy, c.actionType)
		}
		d.checkPrivate(limits, c)
	}
}

func (d *decision) checkDeclared(p party, limits []sh.FinancialLimit, c charge) {
	const field = "/authority_level/financial_limits"
	place := func(i int) string {
		if d.crowded() {
			return field
		}
		return field + "/" + strconv.Itoa(i)
	}
	var bases coverage
	for i := range limits {
		limit := &limits[i]
		if !isOn(limit, c.actionType) {
			continue
		}
		sameCurrency, aggregate := bases.add(limit, d.Proposal.Financial.Currency), limit.Basis == sh.AggregatePeriod
		switch {
		case aggregate && limit.PolicyRef != RollingWindow:
			d.add(p.toMend(CodeLimitUnclear,
				fmt.Sprintf("The limit at %s in %s counts its period in a way that is not known here.", place(i), p),
				"If a rolling period for this account is meant, revise its policy_ref to "+RollingWindow+"."))
		case sameCurrency && (d.access || !aggregate) && d.over(limit, c):
			d.add(because(CodeLimitExceeded, fmt.Sprintf("The amount is over the limit at %s in %s.", place(i), p),
				"Ask for an amount within that limit. No approval or review lifts it."))
		}
	}
	if bases.incomplete() {
		d.add(because(CodeLimitUnclear, fmt.Sprintf("%s in %s limits this action, but not in this currency.", field, p),
			"Use the currency of that limit, or have its party add one in this currency. Nothing is converted."))
	}
}

// limitInWords is for staff, who know a limit by what it does and not by its place in the policy.
func (d *decision) limitInWords(l *policy.Limit, actionType string) string {
	most, what := sh.Financial{AmountMinor: l.MaxAmountMinor, Currency: l.Currency, Exponent: l.Exponent}, d.Policy.Title(actionType)
	const day = 24 * 60 * 60
	switch period := l.PeriodSeconds; {
	case l.Basis == sh.PerAction:
		return fmt.Sprintf("the limit of %s for one “%s”", most, what)
	case period > day && period%day == 0:
		return fmt.Sprintf("the limit of %s for “%s” on one account in %d days", most, what, period/day)
	case period > 0:
		return fmt.Sprintf("the limit of %s for “%s” on one account in %.4g hours", most, what, float64(period)/3600)
	}
	return fmt.Sprintf("the limit of %s for “%s” in all", most, what)
}

func (d *decision) checkPrivate(limits []policy.Limit, c charge) {
	var bases coverage
	for i := range limits {
		switch limit := &limits[i]; {
		case !bases.add(&limit.FinancialLimit, d.Proposal.Financial.Currency):
		case !d.over(&limit.FinancialLimit, c):
			if d.overInAll(limit, c) && !d.reviewed(limit.ReviewBy) {
				d.add(review(limit.ReviewBy))
				d.note("%s must review this: with what has been paid already, it is over their limit for one payment.", limit.ReviewBy)
			}
		case limit.ReviewBy == "":
			d.add(because(CodeLimitExceeded, "The amount is over a limit in the company's policy.",
				"Ask for a smaller amount, or ask for a person."))
			d.note("It is over %s.", d.limitInWords(limit, c.actionType))
		case !d.reviewed(limit.ReviewBy):
			d.add(review(limit.ReviewBy))
			d.note("%s must review this: it is over %s.", limit.ReviewBy, d.limitInWords(limit, c.actionType))
		}
	}
	if bases.incomplete() {
		d.add(because(CodeLimitUnclear, "The company's policy does not provide for this action in this currency.",
			"Nothing is converted. If that is the currency that was paid in, the company has to set a limit for it.").forStaff())
		d.note("The policy has no limit for “%s” in %s: it needs one %s.", d.Policy.Title(c.actionType), d.Proposal.Financial.Currency, bases.lacking())
	}
}

// over compares a charge with a limit in the same currency. Reaching a limit is within it.
func (d *decision) over(limit *sh.FinancialLimit, c charge) bool {
	seen := c.once
	if limit.Basis != sh.PerAction {
		seen = seen.times(occurrences(d.Proposal.Financial))
	}
	if limit.Basis == sh.AggregatePeriod && len(d.Context.Spent) > 0 {
		now := d.Context.Now
		since := time.Unix(now.Unix()-limit.PeriodSeconds, int64(now.Nanosecond())) // a period can outrun time.Duration
		exponent, _ := sh.Exponent(limit.Currency)
		for i := range d.Context.Spent {
			if s := &d.Context.Spent[i]; s.Currency == limit.Currency && s.At.After(since) && d.countsAs(s, c.actionType) {
				seen = seen.plus(amountOf(s.AmountMinor, exponent))
			}
		}
	}
	return seen.exceeds(amountOf(limit.MaxAmountMinor, limit.Exponent))
}

// coverage is the bases on which somebody limits an action, and those on which they do so in the proposal's currency.
type coverage struct{ limited, inCurrency [3]bool }

func (c *coverage) add(limit *sh.FinancialLimit, currency string) bool {
	i := 0
	switch limit.Basis {
	case sh.AggregatePeriod:
		i = 1
	case sh.RecurringTotal:
		i = 2
	}
	c.limited[i], c.inCurrency[i] = true, c.inCurrency[i] || limit.Currency == currency
	return limit.Currency == currency
}

// lacking names, for staff, the bases that have no limit in the currency.
func (c *coverage) lacking() string {
	var bases []string
	for i, basis := range [...]string{"for one payment", "for a period", "for the total of a recurring payment"} {
		if c.limited[i] && !c.inCurrency[i] {
			bases = append(bases, basis)
		}
	}
	return strings.Join(bases, ", and one ")
}

func (c *coverage) incomplete() bool { return c.limited != c.inCurrency }
