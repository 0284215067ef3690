// Package intake is assisted participation (§2.4): the questions, and the declaration that their answers make.
package intake

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/values"
	"github.com/handfast/handfast/policy"
	"github.com/handfast/handfast/sh"
)

// Answers are claims given in assisted participation (§2.4), a few at a time. A field that is left out stays as it
// was, known or unknown. A list replaces the earlier one, and an empty list says "none".
type Answers struct {
	Goal        string              `json:"goal,omitzero" jsonschema:"What the customer wants, in a sentence."`
	Represents  string              `json:"represents,omitzero" jsonschema:"Whom you act for. A description such as 'the account holder' will do; it proves nothing."`
	AgentName   string              `json:"agent_name,omitzero" jsonschema:"What the account holder knows you as."`
	AIStatus    sh.AIStatus         `json:"ai_status,omitzero" jsonschema:"ai or human: what is speaking for the customer."`
	Role        string              `json:"representative_role,omitzero" jsonschema:"Your role, such as customer_representative or family_representative."`
	Refusals    []string            `json:"refusals,omitzero" jsonschema:"What the customer will not accept, a sentence each, such as 'No vouchers'. An empty list means nothing."`
	MayAccept   []string            `json:"may_accept,omitzero" jsonschema:"The action types that you claim authority to accept."`
	DataSources []string            `json:"data_sources,omitzero" jsonschema:"The data that the company may use."`
	DataUses    []string            `json:"data_uses,omitzero" jsonschema:"The purposes for which it may be used."`
	RetainDays  *int64              `json:"retain_days,omitzero" jsonschema:"Days that the case may be kept after it closes. Without it, none."`
	Fallback    string              `json:"fallback,omitzero" jsonschema:"What should happen if this cannot be settled, such as request_human_review."`
	Limits      map[string]sh.Value `json:"limits,omitzero" jsonschema:"Hard constraints, from those that the company publishes in its handfast: namespace."`
	Decline     bool                `json:"decline,omitzero" jsonschema:"True to decline these questions. Public information and a person remain available."`

	Remove []string `json:"-"` // the names of the limits that a form takes away
}

const maxLimits = 64

// Check refuses answers that cannot be recorded.
func (a Answers) Check() error {
	if !slices.Contains([]sh.AIStatus{"", sh.AI, sh.Human, sh.UnknownStatus}, a.AIStatus) {
		return refuse.Invalid.Because("ai_status must be ai, human or unknown.")
	}
	if a.RetainDays != nil && (*a.RetainDays < 0 || *a.RetainDays > 36500) {
		return refuse.Invalid.Because("retain_days must be from 0 to 36500.")
	}
	for name := range a.Limits {
		if !strings.HasPrefix(name, "handfast:") || !refuse.IsName(name) || len(a.Limits) > maxLimits {
			return refuse.Invalid.Because("limits holds up to %d of the constraints whose names start with handfast:. Give other refusals as sentences.", maxLimits)
		}
	}
	return cmp.Or(
		refuse.IfGiven(refuse.UnlessText, "goal", a.Goal), refuse.IfGiven(refuse.UnlessName, "represents", a.Represents),
		refuse.IfGiven(refuse.UnlessName, "agent_name", a.AgentName), refuse.IfGiven(refuse.UnlessName, "representative_role", a.Role),
		refuse.IfGiven(refuse.UnlessText, "fallback", a.Fallback), refuse.Each(refuse.UnlessText, "refusals", a.Refusals),
		refuse.Each(refuse.UnlessName, "may_accept", a.MayAccept), refuse.Each(refuse.UnlessName, "data_sources", a.DataSources),
		refuse.Each(refuse.UnlessName, "data_uses", a.DataUses))
}

// Over returns a with its gaps filled from earlier answers.
func (a Answers) Over(earlier Answers) Answers {
	return Answers{
		Goal: cmp.Or(a.Goal, earlier.Goal), Represents: cmp.Or(a.Represents, earlier.Represents),
		AgentName: cmp.Or(a.AgentName, earlier.AgentName), AIStatus: cmp.Or(a.AIStatus, earlier.AIStatus),
		Role: cmp.Or(a.Role, earlier.Role), Fallback: cmp.Or(a.Fallback, earlier.Fallback),
		RetainDays: cmp.Or(a.RetainDays, earlier.RetainDays), Limits: a.limitsOver(earlier.Limits),
		Refusals: listOr(a.Refusals, earlier.Refusals), MayAccept: listOr(a.MayAccept, earlier.MayAccept),
		DataSources: listOr(a.DataSources, earlier.DataSources), DataUses: listOr(a.DataUses, earlier.DataUses),
	}
}

// Allowing returns the answers with some actions added to those that may be accepted, and their data to what may be used.
func (a Answers) Allowing(actions ...*policy.Action) Answers {
	a.MayAccept, a.DataSources, a.DataUses = slices.Clone(a.MayAccept), slices.Clone(a.DataSources), slices.Clone(a.DataUses)
	for _, action := range actions {
		a.MayAccept, a.DataUses = values.AddOnce(a.MayAccept, action.Type), values.AddOnce(a.DataUses, action.Data.Purpose)
		for _, source := range action.Data.Sources {
			a.DataSources = values.AddOnce(a.DataSources, source)
		}
	}
	return a
}

func listOr(list, otherwise []string) []string {
	if list == nil {
		return otherwise
	}
	return list
}

// Invitation offers assistance to a party with no usable declaration.
const Invitation = "You need no declaration to start. Make your request, then answer the few questions that come back: " +
	"we record your terms for you to correct and confirm. You may send an SH-1.2 declaration instead, or decline " +
	"and still have public information and a person."

// limitsOver keeps each earlier limit that the answers neither replace nor remove.
func (a Answers) limitsOver(earlier map[string]sh.Value) map[string]sh.Value {
	all := maps.Clone(earlier)
	for name, value := range a.Limits {
		values.Set(&all, name, value)
	}
	for _, name := range a.Remove {
		delete(all, name)
	}
	return all
}
