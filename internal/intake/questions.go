package intake

import (
	"slices"

	"github.com/handfast/handfast/policy"
	"github.com/handfast/handfast/sh"
)

// Question asks for one field of Answers.
type Question struct {
	Field    string   `json:"field" jsonschema:"The field of the answers to put the reply in."`
	Ask      string   `json:"ask"`
	List     bool     `json:"list,omitzero" jsonschema:"True if the reply is a list of text."`
	Choices  []string `json:"choices,omitzero"`
	Needs    []string `json:"needs,omitzero" jsonschema:"What the list must hold for the requests so far to go ahead. Give only what the customer allows."`
	Optional bool     `json:"optional,omitzero"`
}

// Known returns what a declaration already says, in the form of answers.
func Known(caseID string, d *sh.Declaration, p *policy.Policy) Answers {
	a := Answers{Goal: d.Goals.Primary, AgentName: AgentName(caseID, d)}
	if !unresolved(d, pointerPrincipal) {
		a.Represents = d.PrincipalID
	}
	if !unresolved(d, pointerRefusals) {
		a.Refusals = d.Goals.NonGoals
	}
	if d.Options != nil {
		a.Limits = d.Options.Hard
	}
	if d.Disclosure != nil {
		a.AIStatus, a.Role = d.Disclosure.AIStatus, d.Disclosure.RepresentativeRole
	}
	if d.Data != nil && !unresolved(d, pointerData) {
		a.DataSources, a.DataUses, a.RetainDays = d.Data.Sources, d.Data.Uses, d.Data.Retention.Days
	}
	if d.Fallback != nil && !unresolved(d, pointerFallback) {
		a.Fallback = d.Fallback.Actions[0]
	}
	if d.Options != nil && d.Authority != nil && !unresolved(d, pointerActions) && !unresolved(d, pointerScope) {
		a.MayAccept = []string{}
		for actionType, action := range p.Actions {
			role := sh.Role(sh.Consumer, actionType, action.Category)
			if slices.Contains(d.Options.AllowedActions, role) && slices.Contains(d.Authority.Scope, role) {
				a.MayAccept = append(a.MayAccept, actionType)
			}
		}
		slices.Sort(a.MayAccept)
	}
	return a
}

// Needs is what a case calls for.
type Needs struct {
	Actions  []*policy.Action // those that its waiting requests ask for
	Assisted bool             // its declaration is being drafted here
	Fallback bool             // no person will be there to say what happens if it cannot be settled
}

// Questions asks only for what is needed and has not been said.
func Questions(a Answers, n Needs) []Question {
	var asked []Question
	ask := func(lacking bool, q Question) {
		if lacking {
			asked = append(asked, q)
		}
	}
	ask(a.Goal == "", Question{Field: "goal", Ask: "What does the customer want to achieve?"})
	ask(a.Represents == "", Question{Field: "represents", Ask: "On whose behalf is this? A description is enough."})
	ask(a.AIStatus == sh.UnknownStatus || a.AIStatus == "" && n.Assisted, Question{Field: "ai_status",
		Ask: "Is an AI or a human speaking for the customer?", Choices: []string{string(sh.AI), string(sh.Human)}})
	ask(a.AIStatus != sh.Human && a.Role == "" && n.Assisted, Question{Field: "representative_role",
		Ask: "If an AI is speaking, in what role? For example customer_representative."})
	ask(a.Refusals == nil, Question{Field: "refusals", List: true,
		Ask: "Is there anything that the customer will not accept? Give a sentence for each, or none."})

	needed := a.Allowing(n.Actions...)
	ask(len(needed.MayAccept) > len(a.MayAccept), Question{Field: "may_accept", List: true, Needs: needed.MayAccept,
		Ask: "Which actions may be accepted for the customer?"})
	ask(len(needed.DataSources) > len(a.DataSources), Question{Field: "data_sources", List: true, Needs: needed.DataSources,
		Ask: "Which data may we use?"})
	ask(len(needed.DataUses) > len(a.DataUses), Question{Field: "data_uses", List: true, Needs: needed.DataUses,
		Ask: "For which purposes may we use it?"})
	ask((n.Fallback || len(asked) > 0) && a.Fallback == "", Question{Field: "fallback", Optional: !n.Fallback,
		Ask: "If this cannot be settled here, what should happen? For example request_human_review."})
	return asked
}
