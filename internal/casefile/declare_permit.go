package casefile

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"github.com/handfast/handfast/assess"
	"github.com/handfast/handfast/internal/intake"
	"github.com/handfast/handfast/internal/values"
	"github.com/handfast/handfast/policy"
	"github.com/handfast/handfast/sh"
)

// Permission is all that a person says by pressing Continue.
type Permission struct {
	Sources, Purposes []string // the data that the case's requests use
	Actions           []string // the titles of those that the agent may not ask for yet
	Widens            bool     // it can show the agent of a linked case more, so it takes what approving does
	ByAI              bool     // nobody has said who is speaking, and it will be recorded as an AI
}

// Permission returns what Permit would record.
func (s *Reader) Permission() (p Permission) {
	known := s.knownIn(s.Consumer())
	asked := s.actionsOf(values.Filter(s.Case.Requests, (*Request).Live))
	missing := s.missing(known, asked)
	if len(asked) == 0 {
		asked = s.actionsOf(s.Case.Requests) // only their owner is looked up
	}
	needed := intake.Answers{}.Allowing(asked...)
	p.Sources, p.Purposes = needed.DataSources, needed.DataUses
	for _, action := range asked {
		if slices.Contains(missing.MayAccept, action.Type) && !slices.Contains(known.MayAccept, action.Type) {
			p.Actions = append(p.Actions, action.Title)
		}
	}
	p.ByAI = missing.AIStatus == sh.AI
	p.Widens = s.Case.Link != nil && s.Case.counted() != nil && (missing.MayAccept != nil || missing.DataSources != nil)
	return p
}

// Lacks reports whether a request waits for something that Permit would record.
func (s *Reader) Lacks(r *Request) bool {
	actions, doc := s.actionsOf([]*Request{r}), s.Consumer()
	if !r.Live() || len(actions) == 0 {
		return false
	}
	a := s.missing(s.knownIn(doc), actions)
	if doc != nil && doc.Provenance != sh.Assisted {
		a.AIStatus, a.Role = "", "" // only an assisted declaration is held for these
	}
	return !reflect.ValueOf(a).IsZero()
}

// Permit records what the case's requests need of a person before terms can be worked out, and nothing else.
// In a linked case that can show the agent more of the account, so a widening then takes the holder's own word.
func (s *Step) Permit(way Way, tie Tie, shown *Request) error {
	if !slices.ContainsFunc(s.Case.Requests, s.Lacks) {
		return nil
	}
	asked := s.actionsOf(values.Filter(s.Case.Requests, (*Request).Live))
	if s.Case.counted() == nil {
		return s.Answer(s.missing(s.Known(), asked))
	}
	complete := func(doc *sh.Document) (*sh.Document, error) {
		d := doc.Clone()
		s.missing(s.knownIn(doc), asked).Apply(&d, s.Policy, s.Now)
		return s.nextRevision(assisted(d))
	}
	permitted, err := complete(s.Consumer())
	if err != nil {
		return err
	}
	vouched := len(s.Widenings(permitted)) > 0 && (s.Case.Link != nil || tie.Grant != nil)
	if vouched {
		if _, err := s.holderOnly(way, shown); err != nil {
			return err
		}
	}
	pending := s.Document(s.Case.Pending)
	s.adopt(s.keep(permitted, false, "Gave the permission that the requests need."))
	s.Case.Pending = nil
	if pending != nil {
		if pending, err = complete(pending); err != nil {
			return err
		}
		if len(assess.Widens(&permitted.Declaration, &pending.Declaration)) > 0 {
			s.Case.Pending = s.keep(pending, true, "The rest of the wider declaration still waits for the account holder.")
		}
	}
	if vouched {
		return s.ConfirmAsHolder(shown)
	}
	return nil
}

// mayAlsoAccept adds an action that the person has chosen themselves to those that may be accepted for them.
func (s *Step) mayAlsoAccept(actionType string) error {
	known := s.Known().MayAccept
	if slices.Contains(known, actionType) {
		return nil
	}
	return s.Answer(intake.Answers{MayAccept: union(known, []string{actionType})})
}

// scopeIsOpen reports whether Permit may add to the actions. It leaves alone a scope that the customer wrote out.
// A page names no action until its owner is known, so any other that counts is widened only in a linked case.
func (s *Reader) scopeIsOpen() bool {
	return s.Case.counted() == nil || s.Case.Link != nil && values.OrZero(s.Latest()).Provenance == sh.Assisted
}

func (s *Reader) knownIn(doc *sh.Document) intake.Answers {
	if doc == nil {
		return s.Case.Intake
	}
	return intake.Known(s.Case.ID, &doc.Declaration, s.Policy)
}

// actionsOf returns the actions of those requests that use somebody's data.
func (s *Reader) actionsOf(requests []*Request) (actions []*policy.Action) {
	for _, r := range requests {
		if action := s.Action(r); action != nil && action.Category != sh.PublicInformation {
			actions = values.AddOnce(actions, action)
		}
	}
	return actions
}

// actionsWhere returns those of the policy's actions that use somebody's data and that keep accepts, in order.
func (s *Reader) actionsWhere(keep func(*policy.Action) bool) (actions []*policy.Action) {
	for _, actionType := range slices.Sorted(maps.Keys(s.Policy.Actions)) {
		if action := s.Policy.Actions[actionType]; action.Category != sh.PublicInformation && keep(action) {
			actions = append(actions, action)
		}
	}
	return actions
}

// missing returns the answers that the actions need, and that have not been given.
func (s *Reader) missing(known intake.Answers, actions []*policy.Action) (a intake.Answers) {
	if len(actions) == 0 {
		return a
	}
	needed := known.Allowing(actions...)
	if len(needed.DataSources) > len(known.DataSources) || len(needed.DataUses) > len(known.DataUses) {
		a.DataSources, a.DataUses = needed.DataSources, needed.DataUses
	}
	if len(needed.MayAccept) > len(known.MayAccept) && s.scopeIsOpen() {
		a.MayAccept = needed.MayAccept
	}
	if known.Goal == "" {
		a.Goal = actions[0].Title
	}
	if known.Represents == "" {
		a.Represents = intake.TheHolder
	}
	if known.AIStatus != sh.AI && known.AIStatus != sh.Human {
		a.AIStatus = sh.Human
		if s.Case.TokenDigest != "" {
			a.AIStatus = sh.AI
		}
	}
	if cmp.Or(a.AIStatus, known.AIStatus) == sh.AI && known.Role == "" {
		a.Role = customerRepresentative
	}
	return a
}
