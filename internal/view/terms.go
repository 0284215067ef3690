package view

import (
	"maps"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/assess"
	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/policy"
	"github.com/handfast/handfast/sh"
)

// Terms is a proposal laid out for a person to decide on.
type Terms struct {
	ProposalID   string
	Company      string
	Payment      policy.Payment
	Meaning      string
	Extension    bool // the company defined the action, so its title alone may not say what it does
	Irreversible bool
	Financial    *sh.Financial
	Lines        []TermLine
	Record       jsontext.Value
	Columns      []policy.Column // how to show the record
	Labels       assess.Labels
	Differences  []assess.Difference // a counter-offer
	Zone         string              // that staff gave its times in, if no term names one
	Deadline     time.Time
	Unclear      []string // the customer's sentences, each to be ticked as not broken
	Reworded     []string // those of them that were constraints, which the tick revises
	Earlier      []casefile.Earlier
	Waiting      bool // it could yet be carried out, as well as what is in Earlier
	AskIfFree    bool // an unverified report names the resource, so the approver is asked whether they act freely
	Repeatable   bool // it only reads, and one approval covers the case's reads of the account until the deadline
}

// TermLine is one term. Value is null if it is missing.
type TermLine struct {
	policy.Term
	Value sh.Value
	Asked bool // the requester gave a value for it
}

func (s Reader) terms(r *casefile.Request) *Terms {
	if r.Offer == nil {
		return nil
	}
	p := r.Offer.Proposal
	v := &Terms{ProposalID: p.ID, Company: s.Policy.CompanyName, Labels: r.Offer.Labels, Financial: p.Financial, Record: r.Offer.Record, Differences: r.Offer.Differences,
		Zone: r.Zone, Deadline: p.ExpiresAt, Unclear: r.Verdict.Unclear, Earlier: r.Verdict.Earlier, Waiting: r.Waiting(), AskIfFree: r.Verdict.Reported && r.Live()}
	line := func(term policy.Term) TermLine {
		asked := !r.Asked.Terms[term.Name].IsNull() || term.Name == policy.RecordRef && len(r.Asked.Record) > 0
		return TermLine{term, p.Terms[term.Name], asked}
	}
	rest := maps.Clone(p.Terms)
	if action := s.Policy.Actions[p.ActionType]; action != nil {
		v.Meaning, v.Irreversible, v.Repeatable = action.Meaning, action.Irreversible, action.Category == sh.ProtectedInformation
		v.Payment, v.Columns, v.Extension = action.Payment(p.Terms, p.Financial), action.Record, action.Version > 0
		for _, term := range action.Terms {
			if _, ok := p.Terms[term.Name]; ok || !term.Optional {
				v.Lines = append(v.Lines, line(term))
			}
			delete(rest, term.Name)
		}
	}
	// Nothing that is part of the proposal goes unshown, even if the policy does not define it.
	for _, name := range slices.Sorted(maps.Keys(rest)) {
		v.Lines = append(v.Lines, line(policy.Term{Name: name, Title: name}))
	}
	return v
}
