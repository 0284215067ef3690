package casefile

import (
	"cmp"
	"slices"

	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/intake"
	"github.com/handfast/handfast/internal/values"
	"github.com/handfast/handfast/policy"
	"github.com/handfast/handfast/sh"
)

// Claims is what an agent says of itself and its customer beside a request. A zero field was not said.
type Claims struct {
	Reason, ActsFor, AgentName string
	AIStatus                   sh.AIStatus
	Limits                     sh.Limits // an empty Refuse says that nothing is refused, which a nil one does not
	OrElse                     string    // an action type: see SecondChoices
	OtherLimits                []string
}

const customerRepresentative = "customer_representative"

// Claim drafts the assisted declaration from one call for an action. What was not said stays unknown,
// and so does data permission, which the account holder gives on their own page.
func (s *Step) Claim(action *policy.Action, c Claims) error {
	if action.Category == sh.PublicInformation {
		return nil
	}
	known, latest := s.Known(), s.Latest()
	a := intake.Answers{AIStatus: c.AIStatus}
	if constraints := c.Limits.Constraints(); len(constraints) > 0 {
		a.Limits = constraints
	}
	if c.Limits.Refuse != nil || c.OtherLimits != nil {
		a.Refusals = union(values.OrZero(latest).Goals.NonGoals, union(known.Refusals, c.OtherLimits))
	}
	// Who is asking, and why, is taken once. Rewording it would make a revision, which voids what has been approved.
	if latest == nil {
		s.Case.OneCall = true
		a.Goal, a.Represents, a.AgentName = cmp.Or(known.Goal, c.Reason, action.Title), c.ActsFor, c.AgentName
		if s.Actor.Party == event.CompanyAgent {
			a.Represents = "the customer"
		}
	}
	if c.AIStatus == sh.AI && known.Role == "" {
		a.Role = customerRepresentative
	}
	if (latest == nil || latest.Provenance == sh.Assisted) && !slices.Contains(known.MayAccept, action.Type) {
		a.MayAccept = union(known.MayAccept, []string{action.Type})
	}
	if err := a.Check(); err != nil {
		return err
	}
	return s.Answer(a)
}

// union is never nil, since in answers that would mean "not said".
func union(items, more []string) []string {
	all := []string{}
	for _, item := range slices.Concat(items, more) {
		all = values.AddOnce(all, item)
	}
	return all
}

// declareForConversation writes the declaration of a customer who speaks for themselves in a conversation. It rests on the word
// of the company's server that they were told which data is used, and agreed. It authorises no action, and keeps
// whatever the customer has refused so far.
func (s *Step) declareForConversation() error {
	known := s.Known()
	a := intake.Answers{Goal: "Get help in a conversation with the company's assistant", Represents: intake.TheHolder,
		AIStatus: sh.Human, Refusals: union(known.Refusals, nil), Limits: known.Limits, MayAccept: []string{}, DataSources: []string{}, DataUses: []string{},
		Fallback: "request_human_review"}
	if known.AIStatus == sh.AI {
		a.AIStatus, a.Role = sh.AI, known.Role
	}
	d, _ := a.Allowing(s.actionsWhere(func(*policy.Action) bool { return true })...).Draft(s.Case.ID, s.Policy, s.Now)
	d = assisted(d)
	d.Confirmation = &sh.Confirmation{Status: sh.Confirmed, ConfirmedAt: new(s.Now), ConfirmerRef: "logged-in:" + s.Case.ID,
		Method: "agreement_reported_by_company_app"}
	doc, err := s.nextRevision(d)
	if err == nil {
		s.adopt(s.keep(doc, false, "Reported that the customer was told which data is used, and agreed."))
		s.Case.Pending = nil
	}
	return err
}

// DeclareForTrial writes the declaration of a dry run, which permits one action and refuses nothing.
func (s *Step) DeclareForTrial(actionType string) error {
	a := intake.Answers{Goal: "A dry run", Represents: "dry-run", AIStatus: sh.Human, Refusals: []string{},
		MayAccept: []string{}, DataSources: []string{}, DataUses: []string{}}
	a = a.Allowing(s.actionsWhere(func(action *policy.Action) bool { return action.Type == actionType })...)
	if err := s.Answer(a); err != nil {
		return err
	}
	return s.Confirm()
}
