package view

import (
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/internal/intake"
	"github.com/handfast/handfast/internal/lang"
	"github.com/handfast/handfast/internal/say"
	"github.com/handfast/handfast/policy"
	"github.com/handfast/handfast/sh"
)

// Discovery is what anyone may know of the company's service. It holds no private limit or rule.
type Discovery struct {
	Standard           string         `json:"standard"`
	Versions           []string       `json:"versions"`
	Company            string         `json:"company"`
	Disclosure         string         `json:"disclosure"`
	Profile            sh.Profile     `json:"profile" jsonschema:"The level that covers every action. See conformance for those that meet more."`
	Conformance        Conformance    `json:"conformance"`
	Actions            []ActionInfo   `json:"actions"`
	KnownBoundaries    []string       `json:"known_boundaries"`
	Concerns           []ConcernInfo  `json:"concerns"`
	CompanyDeclaration jsontext.Value `json:"company_declaration"`
	CompanySHA256      string         `json:"company_declaration_sha256"`
	ProofAudience      string         `json:"proof_audience" jsonschema:"The aud of a proof of an agent's key."`
	Retention          []Kept         `json:"retention"`
	Invitation         string         `json:"invitation"`
	HumanRoute         string         `json:"human_route"`

	companyAgent bool
}

// ActionInfo defines an action that the company supports (§4.2).
type ActionInfo struct {
	Type         string         `json:"action_type"`
	Tool         string         `json:"tool" jsonschema:"Its tool on MCP and A2A, and its route below /v1/actions/."`
	Title        string         `json:"title"`
	Meaning      string         `json:"meaning"`
	Version      int            `json:"version,omitzero"`
	Category     sh.Category    `json:"category"`
	ConsumerRole string         `json:"consumer_role"`
	Effects      []string       `json:"effects,omitzero"`
	Irreversible bool           `json:"irreversible"`
	Creates      bool           `json:"creates_resource,omitzero"`
	DataSources  []string       `json:"data_sources,omitzero"`
	Purpose      string         `json:"purpose,omitzero"`
	Financial    bool           `json:"financial,omitzero"`
	Record       jsontext.Value `json:"terms_record,omitzero" jsonschema:"The JSON Schema of the terms record, if it takes one."`
	Terms        []policy.Term  `json:"terms,omitzero"`
}

// ConcernInfo is a kind of concern that can be raised.
type ConcernInfo struct {
	Kind  string `json:"kind"`
	Title string `json:"title"`
}

const credit = "The Service Handshake, SH-1.2, by Maria McCann, Neos Wave Ltd (CC BY 4.0). " +
	"Handfast is an independent implementation, and is not endorsed by its authors."

// Service is how a company has set the gate up, as far as anyone may know.
type Service struct {
	BaseURL      string
	SignIn       *SignIn // nil if account holders have no online sign-in
	Issuers      []string
	CompanyAgent bool // an AI agent of the company's own can connect
	AccessTokens bool // customers can connect an assistant
	Connected    func(executor string) bool
}

// SignIn describes how account holders sign in, for records and the conformance statement.
type SignIn struct {
	Description string
	Simulated   bool
	// OnlyIdentifies is set where the provider has no sign-in that an agent could not perform.
	OnlyIdentifies bool
}

// Describe gives the service under a policy.
func (s Service) Describe(p *policy.Policy) Discovery {
	d := Discovery{
		Standard: credit, Versions: sh.SupportedVersions(), Company: p.CompanyName, companyAgent: s.CompanyAgent,
		Profile: sh.Participation, Conformance: s.conformance(p), KnownBoundaries: p.KnownBoundaries(),
		CompanyDeclaration: embeddable(p.Company), CompanySHA256: p.Company.SHA256(), ProofAudience: s.BaseURL,
		Concerns: Concerns(p), Invitation: intake.Invitation, HumanRoute: p.HumanRoute,
	}
	for _, actionType := range Supported(p) {
		a := p.Actions[actionType]
		d.Actions = append(d.Actions, ActionInfo{
			Type: a.Type, Tool: a.Tool, Title: a.Title, Meaning: a.Meaning, Version: a.Version, Category: a.Category,
			ConsumerRole: sh.Role(sh.Consumer, a.Type, a.Category), Effects: a.Effects, Irreversible: a.Irreversible, Creates: a.Creates,
			DataSources: a.Data.Sources, Purpose: a.Data.Purpose, Financial: a.NeedsFinancial(), Record: a.RecordSchema(), Terms: a.Terms,
		})
	}
	return d.In(lang.English, p)
}

// In words the parts that are for customers in their language.
func (d Discovery) In(l *lang.Language, p *policy.Policy) Discovery {
	d.Disclosure, d.Retention = disclosure(p, l, d.companyAgent), RetentionTerms(p, l)
	return d
}

// Supported lists the actions that can go ahead. One that nobody is named to carry out is always held (A.1).
func Supported(p *policy.Policy) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(p.Actions)), func(actionType string) bool {
		a := p.Actions[actionType]
		return a.Proxy != nil || a.Executor == "" && a.Category != sh.PublicInformation
	})
}

// disclosure is what the company says of itself at first contact (§2.3).
func disclosure(p *policy.Policy, l *lang.Language, companyAgent bool) string {
	text := l.Say("This is an automated service that acts for {company}. Its decisions are made by fixed rules, not by a language model.", "company", p.CompanyName)
	if companyAgent {
		text = say.Paragraph(text, l.Say("The company is also represented by an AI agent, which can make offers and cannot approve for you."))
	}
	return say.Paragraph(text, l.Say("You can ask for a person at any time."))
}

// Concerns lists the kinds of concern that can be raised.
func Concerns(p *policy.Policy) (all []ConcernInfo) {
	for _, kind := range slices.Sorted(maps.Keys(p.Concerns)) {
		all = append(all, ConcernInfo{kind, p.Concerns[kind].Title})
	}
	return all
}
