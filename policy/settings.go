package policy

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/handfast/handfast/internal/compiled"
	"github.com/handfast/handfast/internal/expr"
	"github.com/handfast/handfast/sh"
)

const day = 24 * time.Hour

// baselineConcerns are those of §6.3. A policy can reword one, and cannot remove it.
var baselineConcerns = map[string]Concern{
	"coercion": {
		Title:    "I am being pressured, or I did not want this agent to act for me",
		Response: "Pause the commitment. Reach the person by a route that whoever is pressing them cannot see.",
		Urgent:   true,
	},
	"understanding": {
		Title:    "I do not understand this, or I cannot deal with it this way",
		Response: "Explain the terms or change the channel. Check that they are understood before seeking approval.",
	},
	"safety": {
		Title:    "This could put me in danger, or cut off something that I depend on",
		Response: "Use the urgent or specialist route. Keep the service and any permitted help going meanwhile.",
		Urgent:   true,
	},
	"disputed_authority": {
		Title:    "I disagree with my representative, or they should not be acting for me",
		Response: "Hold the action until a person has established who may give instructions, and what those are.",
	},
}

func (c *compiler) settings() {
	f, p := &c.file, c.policy
	p.Ref, p.ResponsibleRole, p.SafeguardingRole = f.Policy, f.ResponsibleRole, f.SafeguardingRole
	if p.Company != nil {
		p.CompanyName = cmp.Or(f.CompanyName, p.Company.PrincipalID)
	}
	p.HumanRoute = cmp.Or(f.HumanRoute, "Contact the company's customer service, and give your reference.")
	p.ApprovalPeriod = time.Duration(f.ApprovalHours.Or(72)) * time.Hour
	p.TimeZone = c.timeZone(f.TimeZone)
	p.Languages, p.LanguagesLine = f.Languages.V, f.Languages.Line
	p.LoopBudget = f.LoopBudget.Or(8)
	p.Retention = Retention{
		Executed:     f.Retention.Executed.or("Accounting for what was done, and answering disputes about it", 2190),
		Boundaries:   f.Retention.Boundaries.or("Honouring the person's refusals if they get in touch again", 90),
		Restrictions: f.Retention.Restrictions.or("Showing how a restriction or concern was handled", 365),
		Observed:     f.Retention.Observed.or("Checking a policy against real calls before it is enforced", 30),
		Longest:      time.Duration(f.Retention.LongestDays.Or(365)) * day,
	}
	c.concerns()
}

func (c *compiler) timeZone(name text) *time.Location {
	zone, err := time.LoadLocation(name.V)
	if err != nil || name.V != "" && !expr.ValidText(expr.TimeZone, nil, name.V) {
		c.Add(name.Line, "time_zone must be %s", expr.Describe(expr.TimeZone, nil))
		return time.UTC
	}
	return zone
}

func (k keepSpec) or(basis string, days int64) Keep {
	return Keep{Basis: cmp.Or(k.Basis, basis), Period: time.Duration(k.Days.Or(days)) * day}
}

func (c *compiler) concerns() {
	all := maps.Clone(baselineConcerns)
	for _, entry := range c.file.Concerns {
		spec, base := entry.V, all[entry.Key]
		concern := Concern{
			Title: cmp.Or(spec.Title, base.Title), Response: cmp.Or(spec.Response, base.Response), Owner: spec.Owner,
			Urgent: spec.Urgent || base.Urgent, ReviewWithin: time.Duration(spec.ReviewWithinHours.V) * time.Hour,
		}
		c.checkName(entry.Line, entry.Key)
		if concern.Title == "" || concern.Response == "" {
			c.Add(entry.Line, "the concern %q needs a title and a response", entry.Key)
		}
		all[entry.Key] = concern
	}
	for kind, concern := range all {
		within := day
		if concern.Urgent {
			within = time.Hour
		}
		concern.Owner, concern.ReviewWithin = cmp.Or(concern.Owner, c.file.SafeguardingRole), cmp.Or(concern.ReviewWithin, within)
		all[kind] = concern
	}
	c.policy.Concerns = all
}

func (c *compiler) caps() {
	for _, spec := range c.file.Caps {
		if action := spec.ActionType; action.V != "" && c.policy.Actions[action.V] == nil {
			c.Add(action.Line, "the cap is on %q, which is not under actions", action.V)
		}
		c.exponent(spec.Currency)
		c.policy.Caps = append(c.policy.Caps, Cap{
			ActionType: spec.ActionType.V, Currency: spec.Currency.V,
			MaxAmountMinor: spec.MaxAmountMinor, Period: time.Duration(spec.PeriodSeconds) * time.Second,
		})
	}
	for _, spec := range c.file.Caps {
		for _, entry := range c.file.Actions {
			if a := c.policy.Actions[entry.Key]; !c.stored && c.escapesCap(a, spec.ActionType.V, spec.Currency.V) {
				c.Add(spec.ActionType.Line, "%s pays a %s that this cap does not count: add a cap on it, or one on all actions", a.Type, spec.ActionType.V)
			}
		}
	}
}

// escapesCap reports whether an action pays out what a cap is meant for, under a type that no cap counts.
// The company's totals are kept by action type, and for refund_minor.
func (c *compiler) escapesCap(a *Action, capped, currency string) bool {
	refund, itemised := a.Term("refund_minor")
	counted := capped == sh.Refund && itemised && !refund.Optional || slices.ContainsFunc(c.policy.Caps, func(other Cap) bool {
		return other.Currency == currency && (other.ActionType == "" || other.ActionType == a.Type)
	})
	return (capped == sh.Refund || capped == sh.Voucher) && slices.Contains(a.Effects, capped) && !counted
}

func (c *compiler) exponent(currency text) int {
	exponent, ok := sh.Exponent(currency.V)
	if !ok && currency.V != "" {
		c.Add(currency.Line, "%q is not a currency: use an ISO 4217 code in capitals, such as GBP", currency.V)
	}
	return exponent
}

func (c *compiler) readTables() {
	tables := expr.Object{}
	compiled.Of(c.policy).Tables, c.tables = tables, &expr.Type{Kind: expr.Struct, Name: "tables"}
	for _, entry := range c.file.Tables {
		c.checkName(entry.Line, entry.Key)
		wrapped, err := expr.ParseObject([]byte(`{"table":` + string(entry.V) + `}`))
		if err != nil {
			c.Add(entry.Line, "the table %q cannot be read: %v", entry.Key, err)
		}
		tables[entry.Key] = wrapped["table"]
		c.tables.Fields = append(c.tables.Fields, expr.Field{Name: entry.Key, Type: anyType})
	}
}
