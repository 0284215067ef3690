package web

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/handfast/handfast/assess"
	"github.com/handfast/handfast/internal/lang"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/say"
	"github.com/handfast/handfast/internal/standing"
	"github.com/handfast/handfast/internal/web/page"
	"github.com/handfast/handfast/sh"
)

var mandatePage = parse("mandate")

// mandateDays are the periods on offer.
var mandateDays = []int{1, 7, 30, 90, 365}

func (s *site) showMandate(v visit, c caseView) error {
	form := url.Values{"days": {"30"}}
	if c.Request != nil && c.Request.Financial != nil {
		form.Set("currency", c.Request.Financial.Currency)
	} else if p := s.gate.Policy(); p.Actions[sh.Refund] != nil {
		form.Set("currency", assess.FixedCurrency(p, p.Actions[sh.Refund]))
	}
	return s.renderMandate(v, c, form, nil)
}

func (s *site) renderMandate(v visit, c caseView, form url.Values, refusal error) error {
	if !c.CanGrant() && refusal == nil {
		return s.conclude(v, "", nil)
	}
	var choices []page.Option
	actions := s.gate.Policy().Actions
	for _, name := range slices.Sorted(maps.Keys(actions)) {
		if action := actions[name]; action.Category != sh.PublicInformation {
			choices = append(choices, page.Option{Value: name, Label: c.Language.Own(action.Title), Chosen: slices.Contains(form["actions"], name)})
		}
	}
	s.render(v.w, v.r, mandatePage, "Let this agent act without asking you", struct {
		caseView
		Actions []page.Option
		Days    []int
		Form    url.Values
	}{c, choices, mandateDays, form}, refusal)
	return nil
}

func (s *site) grantMandate(v visit, c caseView) error {
	scope, days, err := readMandate(v.form, c.Language)
	if err == nil {
		err = s.gate.GrantMandate(v.r.Context(), v.caller, v.at(), v.form.Get("key"), scope, s.gate.Now().AddDate(0, 0, days))
	}
	again := func(v visit) error { return s.renderMandate(v, c, v.form, v.refusal) }
	return s.finish(v, err, again, accountPath, "The agent now has your permission. You can revoke it below.")
}

func readMandate(form url.Values, l *lang.Language) (scope standing.Scope, days int, err error) {
	if days, _ = strconv.Atoi(form.Get("days")); !slices.Contains(mandateDays, days) {
		return scope, 0, refuse.Invalid.Tell("Choose how long the permission lasts.")
	}
	scope.Actions = form["actions"]
	if strings.TrimSpace(form.Get("each")+form.Get("total")) == "" {
		return scope, days, nil
	}
	each, err := readAmount(form, l, "each", "The most for one action", form.Get("currency"))
	if err != nil {
		return scope, 0, err
	}
	total, err := readAmount(form, l, "total", "The most in all", each.Currency)
	scope.Currency, scope.MaxAmountMinor, scope.MaxTotalMinor = each.Currency, each.AmountMinor, total.AmountMinor
	return scope, days, err
}

func readAmount(form url.Values, l *lang.Language, name string, label say.Message, currency string) (sh.Financial, error) {
	typed, currency := strings.TrimSpace(form.Get(name)), strings.ToUpper(strings.TrimSpace(currency))
	amount, err := l.ParseMoney(typed, currency)
	exponent, known := sh.Exponent(currency)
	switch {
	case err == nil:
		return amount, nil
	case typed == "":
		return amount, refuse.Invalid.Tell("{label} is missing. Give both amounts, or neither.", "label", label)
	case !known:
		return amount, refuse.Invalid.Tell("The amounts need an ISO 4217 currency, such as GBP.")
	}
	example := strings.TrimSuffix("40."+"5000"[:exponent], ".")
	return amount, refuse.Invalid.Tell("{label}: we cannot read “{typed}” as an amount in {currency}. Write it like this: {example}",
		"label", label, "typed", fmt.Sprintf("%.40s", typed), "currency", currency, "example", l.Decimal(example))
}
