package gate

import (
	"cmp"
	"slices"

	"github.com/handfast/handfast/assess"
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

// known returns what a declaration, or else the intake, already says, in the form of answers.
func (w *work) known() (Answers, error) {
	doc, err := w.document(cmp.Or(w.file.Pending, w.file.Declaration))
	if doc == nil || err != nil {
		return w.file.Intake, err
	}
	d := &doc.Declaration
	a := Answers{Goal: d.Goals.Primary, AgentName: w.file.agentName(d)}
	if !unresolved(d, pointerPrincipal) {
		a.Represents = d.PrincipalID
	}
	if !unresolved(d, pointerRefusals) {
		a.Refusals = d.Goals.NonGoals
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
		for actionType, action := range w.policy.Actions {
			role := sh.Role(sh.Consumer, actionType, action.Category)
			if slices.Contains(d.Options.AllowedActions, role) && slices.Contains(d.Authority.Scope, role) {
				a.MayAccept = append(a.MayAccept, actionType)
			}
		}
		slices.Sort(a.MayAccept)
	}
	return a, nil
}

// questions asks only for what the waiting requests need and nobody has said.
func (w *work) questions() ([]Question, error) {
	f := w.file
	if f.NoHelp || f.Closure != nil {
		return nil, nil
	}
	a, err := w.known()
	if err != nil {
		return nil, err
	}
	var asked []Question
	ask := func(needed bool, q Question) {
		if needed {
			asked = append(asked, q)
		}
	}
	assisted := f.Declaration == nil || f.Declaration.Draft
	ask(a.Goal == "", Question{Field: "goal", Ask: "What does the customer want to achieve?"})
	ask(a.Represents == "", Question{Field: "represents", Ask: "On whose behalf is this? A description is enough."})
	ask(a.AIStatus == sh.UnknownStatus || a.AIStatus == "" && assisted, Question{Field: "ai_status",
		Ask: "Is an AI or a human speaking for the customer?", Choices: []string{string(sh.AI), string(sh.Human)}})
	ask(a.AIStatus != sh.Human && a.Role == "" && assisted, Question{Field: "representative_role",
		Ask: "If an AI is speaking, in what role? For example customer_representative."})
	ask(a.Refusals == nil, Question{Field: "refusals", List: true,
		Ask: "Is there anything that the customer will not accept? Give a sentence for each, or none."})

	actions, sources, uses := slices.Clone(a.MayAccept), slices.Clone(a.DataSources), slices.Clone(a.DataUses)
	for _, action := range w.waitingActions() {
		actions, uses = addOnce(actions, action.Type), addOnce(uses, action.Data.Purpose)
		for _, source := range action.Data.Sources {
			sources = addOnce(sources, source)
		}
	}
	ask(len(actions) > len(a.MayAccept), Question{Field: "may_accept", List: true, Needs: actions,
		Ask: "Which actions may be accepted for the customer?"})
	ask(len(sources) > len(a.DataSources), Question{Field: "data_sources", List: true, Needs: sources,
		Ask: "Which data may we use?"})
	ask(len(uses) > len(a.DataUses), Question{Field: "data_uses", List: true, Needs: uses,
		Ask: "For which purposes may we use it?"})
	// Under standing authority no person is there to decide what happens next, so an unknown fallback holds.
	required := f.Authority != nil && (assisted || slices.ContainsFunc(f.Requests, func(r *request) bool {
		return r.waiting() && r.Verdict.has(assess.CodeFieldUnresolved)
	}))
	ask((required || len(asked) > 0) && a.Fallback == "", Question{Field: "fallback", Optional: !required,
		Ask: "If this cannot be settled here, what should happen? For example request_human_review."})
	return asked, nil
}

func (w *work) waitingActions() (actions []*policy.Action) {
	for _, r := range w.file.Requests {
		if action := w.policy.Actions[r.Asked.ActionType]; action != nil && r.waiting() {
			actions = addOnce(actions, action)
		}
	}
	return actions
}
