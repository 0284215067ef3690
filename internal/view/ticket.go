package view

import (
	"slices"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/connect"
	"github.com/handfast/handfast/internal/intake"
	"github.com/handfast/handfast/internal/lang"
	"github.com/handfast/handfast/internal/reason"
	"github.com/handfast/handfast/internal/values"
	"github.com/handfast/handfast/sh"
)

// Ticket gives what §6.4 asks of a handover. A help desk is widely read, so it leaves out what a concern is about.
func (s Reader) Ticket() connect.Ticket {
	c, holds := s.Case, s.handedOver()
	needs, _ := s.Needs()
	t := connect.Ticket{
		CaseID: c.ID, ConsoleURL: s.ConsoleURL(), Open: len(needs) > 0, Erased: c.Erased(),
		Urgent: len(needs) > 0 && needs[0].Urgent(), ResponsibleRole: s.responsibleRole(holds), Account: c.Account(),
	}
	for _, r := range c.Requests {
		if s.NeedOf(r) != "" || r.Waiting() {
			t.Blocked = append(t.Blocked, connect.Blocked{ActionType: r.Asked.ActionType, ResourceRef: r.Asked.ResourceRef, Reasons: blockers(r)})
		}
	}
	for _, h := range holds {
		t.Instructions = values.AddOnce(t.Instructions, instruction(h))
	}
	doc := s.Consumer()
	if doc == nil {
		return t
	}
	t.Principal, t.Beneficiary, t.Agent, t.Goal = doc.PrincipalID, doc.BeneficiaryID, intake.AgentName(c.ID, &doc.Declaration), doc.Goals.Primary
	t.Declarations = []sh.Binding{doc.Binding(sh.Consumer), s.Policy.Company.Binding(sh.Company)}
	t.AuthorityScope, t.MaxMinutes = values.OrZero(doc.Authority).Scope, values.OrZero(doc.Cost).MaxMinutes
	if doc.Data != nil {
		t.DataSources, t.DataUses, t.Retention = doc.Data.Sources, doc.Data.Uses, intake.Retention(doc.Data.Retention, lang.English)
	}
	return t
}

func blockers(r *casefile.Request) []sh.Reason {
	switch {
	case r.Execution != nil:
		return []sh.Reason{reason.Outcome(string(r.Status())).Reason()}
	case r.Verdict.Ready:
		return []sh.Reason{reason.Of(reason.Ready).Reason()}
	}
	return r.Verdict.Public()
}

func instruction(h *casefile.Hold) string {
	text := "A " + string(h.Type) + " is open, for " + h.Owner + " to review by " + h.ReviewAt.Format("2 January 2006") +
		". Carry out nothing that it covers. Only the console can close it."
	if h.Private {
		text += " Do not mention it to the customer's agent, or through a channel that the agent can read."
	}
	return text
}

// handedOver returns the open holds that whoever takes the case must know of: its own, and others' on its requests.
func (s Reader) handedOver() []*casefile.Hold {
	return values.Filter(s.AllHolds(), func(h *casefile.Hold) bool {
		covered := func(r *casefile.Request) bool { return s.Covers(h, r) }
		return h.Open() && (h.CaseID == s.Case.ID || slices.ContainsFunc(s.Case.Requests, covered))
	})
}

// responsibleRole is who should act next.
func (s Reader) responsibleRole(open []*casefile.Hold) string {
	for _, h := range open {
		if h.Type == casefile.HoldConcern {
			return h.Owner
		}
	}
	for _, r := range s.Case.Requests {
		for _, why := range r.Verdict.Reasons {
			if why.Role != "" && r.Waiting() {
				return why.Role
			}
		}
	}
	return s.Policy.ResponsibleRole
}
