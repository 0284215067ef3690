package policy

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/handfast/handfast/internal/compiled"
	"github.com/handfast/handfast/internal/expr"
	"github.com/handfast/handfast/internal/yamldoc"
	"github.com/handfast/handfast/sh"
)

var (
	extensionName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]*:[A-Za-z0-9][A-Za-z0-9._-]*$`)
	// §5.2 lets no declaration authorise these.
	barredPurpose = regexp.MustCompile(`(?i)marketing|profiling|training`)
)

func (c *compiler) action(actionType string, line int, spec actionSpec) *Action {
	c.checkIdentity(actionType, line, spec)
	a := Standard(actionType, sh.Category(spec.Category))
	a.Proxy = c.proxy
	a.Title, a.Meaning, a.Version = cmp.Or(spec.Title, a.Title), cmp.Or(spec.Meaning, a.Meaning), int(spec.Version)
	a.Irreversible, a.Recurring, a.Creates = spec.Irreversible.V, spec.Recurring.V, spec.Creates.V
	a.Executor, a.Answer, a.Data = spec.Executor, spec.Answer, Data(spec.Data.V)
	a.Effects = withEffects(a.Effects, spec.Effects)
	// An action that pays out must state its amount, or no limit could be applied to it.
	a.needsFinancial = a.needsFinancial || spec.Financial.V || a.paysOut()
	if a.Category == sh.PublicInformation {
		a.Answer = cmp.Or(a.Answer, a.Meaning)
	} else if len(a.Data.Sources) == 0 {
		c.Add(line, "%s does not say what data it uses: add data: {sources: [...], purpose: ...}", actionType)
	}
	if barredPurpose.MatchString(a.Data.Purpose) {
		c.Add(spec.Data.Line, "%q cannot be a purpose: a handshake never covers marketing, profiling or training", a.Data.Purpose)
	}
	for _, entry := range spec.Terms {
		c.term(a, entry)
	}
	if spec.Record.Line != 0 {
		compiled.Of(a).FullRecordType = c.object("record", spec.Record)
	}
	if t := compiled.Of(a).FullRecordType; a.Proxy != nil {
		t.Name, t.Foreign = "args", true
	}
	c.splitRecord(a, spec.Offer)
	c.setters(a, spec)
	c.limits(a, line, spec.Limits)
	c.payer(a, spec.PaidBy)
	c.show(a, spec.Show)
	c.chatLimit(a, spec.ConfirmInChat)
	c.waivers(a, spec)
	c.expressions(a, spec)
	// Information needs no acceptance and passes a boundary that forbids every change, so it must change nothing.
	if a.Category == sh.ProtectedInformation && (len(a.Effects) > 0 || a.needsFinancial) {
		c.Add(line, "%s has an effect or an amount, so it is more than information: make it a service_action", actionType)
	}
	return a
}

func (c *compiler) checkIdentity(actionType string, line int, spec actionSpec) {
	switch {
	case c.proxy != nil:
	case IsTool(actionType) && !c.stored:
		c.Add(line, "the namespace %s is for what is listed under tools: give %s your own", toolPrefix, actionType)
	case sh.IsCore(actionType):
		if spec.Version != 0 || spec.Category != "" && spec.Category != string(sh.ServiceAction) {
			c.Add(line, "the standard defines %s: remove its version and category", actionType)
		}
	case !extensionName.MatchString(actionType):
		c.Add(line, "%q is not a core action: give an extension your own namespace, as in com.example.shop:name", actionType)
	case spec.Version == 0 || spec.Meaning == "" || spec.Category == "":
		c.Add(line, "the extension %s needs a version, a meaning and a category", actionType)
	}
}

func (c *compiler) term(a *Action, entry yamldoc.Entry[yamldoc.TextOr[termSpec]]) {
	name, spec := entry.Key, entry.V.V
	kind, optional := strings.CutSuffix(cmp.Or(entry.V.Text, spec.Type, typeByName(name)), "?")
	c.checkName(entry.Line, name)
	c.checkValues(entry.Line, kind, spec.Values)
	switch {
	case a.term(name) != nil || name == RecordRef || name == expr.FinancialGap || name == expr.RecordGap:
		c.Add(entry.Line, "the term %s is already defined for %s, and cannot be changed: narrow it with a rule", name, a.Type)
	case !slices.Contains(expr.Scalars, kind):
		c.Add(entry.Line, "a term's type is one of %s; lists go in record", strings.Join(expr.Scalars, ", "))
	case IsMoney(name) && kind != expr.Integer:
		c.Add(entry.Line, "%s is named as an amount in minor units, so its type must be integer", name)
	default:
		title := cmp.Or(spec.Title, titleOf(name))
		a.Terms = append(a.Terms, Term{
			Name: name, Title: title, Meaning: cmp.Or(spec.Meaning, title+"."), Type: kind, Values: spec.Values,
			Optional: optional || spec.Optional, SetBy: ByCompany,
		})
	}
}

// setters works out who chooses each term. Where both do, the policy's value is the requester's default.
func (c *compiler) setters(a *Action, spec actionSpec) {
	set := func(line int, name string, by Setter) {
		if name == Amount {
			a.amountSetBy, a.needsFinancial = by, true
		}
		if term := a.term(name); term != nil {
			term.SetBy = by
		} else if name != Amount {
			c.Add(line, "%s has no term %q: define it under terms, or correct the name", a.Type, name)
		}
	}
	offered := map[string]int{}
	for _, entry := range spec.Offer {
		if strings.HasPrefix(entry.Key, recordPrefix) {
			continue
		}
		offered[entry.Key] = entry.Line
		ofAmount := entry.Key == Currency || a.Recurring && (entry.Key == Interval || entry.Key == Occurrences)
		if !ofAmount || a.term(entry.Key) != nil {
			set(entry.Line, entry.Key, ByPolicy)
		}
	}
	for _, name := range spec.CompanySets {
		if slices.ContainsFunc(spec.RequesterSets, func(other text) bool { return other.V == name.V }) {
			c.Add(name.Line, "%q is in requester_sets too, and staff can already change those: remove it from one list", name.V)
		} else {
			set(name.Line, name.V, ByCompany)
		}
	}
	for _, name := range spec.RequesterSets {
		set(name.Line, name.V, ByRequester)
	}
	for _, needs := range [][2]string{{Amount, Currency}, {Interval, Occurrences}, {Occurrences, Interval}} {
		if line := offered[needs[0]]; line != 0 && offered[needs[1]] == 0 {
			c.Add(line, "an offer with %s needs %s too", needs[0], needs[1])
		}
	}
	a.AmountAskable = a.amountSetBy == ByRequester
}

func (c *compiler) limits(a *Action, line int, specs []yamldoc.At[limitSpec]) {
	for _, at := range specs {
		spec := at.V
		if (spec.Basis == string(sh.AggregatePeriod)) != (spec.PeriodSeconds != 0) {
			c.Add(at.Line, "period_seconds goes with the basis aggregate_period, and with no other")
		}
		a.Limits = append(a.Limits, Limit{ReviewBy: spec.ReviewBy, Line: at.Line, FinancialLimit: sh.FinancialLimit{
			ActionType: a.Type, MaxAmountMinor: spec.MaxAmountMinor, Currency: spec.Currency.V,
			Exponent: c.exponent(spec.Currency), Basis: sh.Basis(spec.Basis), PeriodSeconds: spec.PeriodSeconds,
		}})
	}
	if a.paysOut() && c.unlimited(a.Type, a) {
		c.Add(line, "%s pays out and has no limit: add limits here, or financial_limits to the declaration", a.Type)
	}
}

func (a *Action) paysOut() bool {
	return slices.Contains(a.Effects, sh.Refund) || slices.Contains(a.Effects, sh.Voucher)
}

// unlimited reports whether neither the policy nor the company's declaration limits an action, which may be nil.
func (c *compiler) unlimited(actionType string, a *Action) bool {
	company := c.policy.Company
	if company == nil || a != nil && len(a.Limits) > 0 {
		return false
	}
	return company.Authority == nil || !slices.ContainsFunc(company.Authority.FinancialLimits,
		func(l sh.FinancialLimit) bool { return l.ActionType == actionType })
}
