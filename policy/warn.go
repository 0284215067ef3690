package policy

import (
	"slices"
	"strings"

	"github.com/handfast/handfast/sh"
)

// warn notes what is valid and probably a slip. It runs only on a policy with no faults.
func (c *compiler) warn() {
	had, forbidden, roles := map[string]bool{}, map[string]bool{}, c.policy.Roles()
	for _, entry := range c.file.Meanings {
		for _, effect := range entry.V.Forbids {
			forbidden[effect.V] = true
		}
	}
	for _, entry := range c.file.Actions {
		c.warnAction(entry.Line, c.policy.Actions[entry.Key])
		had[entry.Key] = true
		for _, rule := range entry.V.Rules {
			c.warnRole(rule.Line, rule.V.ReviewBy, roles)
		}
		for _, limit := range entry.V.Limits {
			c.warnRole(limit.Line, limit.V.ReviewBy, roles)
		}
		for _, effect := range entry.V.Effects {
			had[effect.V] = true
			if !sh.IsBuiltinEffect(effect.V) && !forbidden[effect.V] {
				c.warnings.Add(effect.Line, "no boundary forbids the effect %q: check its spelling", effect.V)
			}
		}
	}
	for _, entry := range c.file.Meanings {
		for _, effect := range entry.V.Forbids {
			if !sh.IsBuiltinEffect(effect.V) && !had[effect.V] {
				c.warnings.Add(effect.Line, "no action has the effect %q: check its spelling", effect.V)
			}
		}
	}
	c.policy.Warnings = faultsOf(&c.warnings)
}

func (c *compiler) warnRole(line int, role string, roles []string) {
	i := slices.IndexFunc(roles, func(other string) bool { return other != role && strings.EqualFold(other, role) })
	if i >= 0 && role != c.policy.ResponsibleRole && role != c.policy.SafeguardingRole {
		c.warnings.Add(line, "%q is a different role from %q: check its spelling", role, roles[i])
	}
}

func (c *compiler) warnAction(line int, a *Action) {
	warn := func(problem string) { c.warnings.Add(line, "%s %s", a.Type, problem) }
	if a.Category == sh.PublicInformation {
		if len(a.Rules)+len(a.Limits)+len(a.Effects) > 0 {
			warn("is public information, which is always allowed: its rules, limits and effects do nothing")
		}
		return
	}
	const orComplete = ", or set complete_declaration: true"
	company := &c.policy.Company.Declaration
	if a.Executor == "" {
		warn("has no executor, so it will always be held, and is not published")
	}
	if !company.Grants(a.CompanyRole) {
		warn("will always be held: add " + a.CompanyRole + " to the declaration's allowed_actions and authority_scope" + orComplete)
	}
	if !company.PermitsData(a.Data.Sources, a.Data.Purpose) {
		warn("will always be held: add its sources and purpose to the declaration's data_permissions" + orComplete)
	}
	refunds := a.term("refund_minor") != nil
	if a.needsFinancial && !a.Creates && !a.readsRefundable() {
		const reviewed = "so a second payment on one resource will always go to review: "
		switch payer := a.payer(nil); {
		case payer == companyPays:
			warn("does not say what is left to refund, " + reviewed + "give it the fact refundable_minor, or name your own, as in refundable_minor: facts.left_minor")
		case payer == "" && a.term("charges_minor") == nil && !refunds:
			warn("does not say who pays its amount, " + reviewed + "add paid_by: customer or paid_by: company")
		}
	}
	if refunds && c.unlimited(a.Type, a) && c.unlimited(sh.Refund, c.policy.Actions[sh.Refund]) {
		warn("will be held whenever it has a refund_minor, which nothing limits: add limits")
	}
}
