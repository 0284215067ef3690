package view

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/intake"
	"github.com/handfast/handfast/internal/lang"
)

// Opened is the answer to first contact.
type Opened struct {
	CaseID             string         `json:"case_id"`
	Reference          string         `json:"reference" jsonschema:"For the person to quote to staff."`
	Token              string         `json:"token,omitzero" jsonschema:"The secret for every later call in this case. It approves nothing."`
	Disclosure         string         `json:"disclosure"`
	CompanyDeclaration jsontext.Value `json:"company_declaration"`
	CompanySHA256      string         `json:"company_declaration_sha256"`
	Retention          []Kept         `json:"retention"`
	Invitation         string         `json:"invitation"`
	HumanRoute         string         `json:"human_route"`
	NextStep           string         `json:"next_step"`
}

// Opened answers whoever has just opened the case. token is empty unless that is an agent.
func (s Reader) Opened(token string) Opened {
	next := "Make the customer's request in this case. Then put the questions that come back to them, and record their answers."
	if token != "" {
		next = "Keep the token secret. Send your declaration if you have one, then make your request."
	}
	p := s.Policy
	return Opened{
		CaseID: s.Case.ID, Reference: ident.Reference(s.Case.ID), Token: token, Disclosure: disclosure(p, lang.English, s.Setup.CompanyAgent),
		CompanyDeclaration: embeddable(p.Company), CompanySHA256: p.Company.SHA256(),
		Retention: RetentionTerms(p, lang.English), Invitation: intake.Invitation, HumanRoute: p.HumanRoute, NextStep: next,
	}
}
