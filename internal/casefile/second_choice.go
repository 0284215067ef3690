package casefile

import (
	"maps"
	"slices"

	"github.com/handfast/handfast/assess"
	"github.com/handfast/handfast/internal/compiled"
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/reason"
	"github.com/handfast/handfast/policy"
	"github.com/handfast/handfast/sh"
)

// SecondChoices lists the action types that an agent can name beside an action, for use if that is refused.
// Each is for the same resource, and needs no term that only the requester could give.
func SecondChoices(p *policy.Policy, first *policy.Action) (types []string) {
	onResource := func(a *policy.Action) bool { return a.Category == sh.ServiceAction && !a.Creates && a.Executor != "" }
	for _, actionType := range slices.Sorted(maps.Keys(p.Actions)) {
		a := p.Actions[actionType]
		needsTerms := a.TakesRecord() || slices.ContainsFunc(a.Terms, func(t policy.Term) bool {
			return t.SetBy == policy.ByRequester && !t.Optional && !compiled.Of(a).Offers(t.Name)
		})
		if a != first && onResource(first) && onResource(a) && a.ResourceArgument == first.ResourceArgument && !needsTerms {
			types = append(types, actionType)
		}
	}
	return types
}

// NameSecondChoice records what the customer would take if a request is refused. It is the agent's claim, and binds nobody.
func (s *Step) NameSecondChoice(r *Request, actionType string) error {
	if actionType == "" || actionType == r.OrElse || !r.Live() || r.follower() != "" {
		return nil
	}
	r.OrElse = actionType
	s.log(event.Requested, entry{request: r.ID, text: "Named a second choice.", data: actionType})
	return s.Claim(s.Policy.Actions[actionType], Claims{})
}

// refusedByCompany leaves out what the person turned down themselves, and a proposal that only ran out of time.
func (r *Request) refusedByCompany() bool {
	return r.Ended == Refused || r.Live() && r.Verdict.Denied() && !r.Verdict.Has(reason.ProposalExpired)
}

// FellBack reports whether a request was refused, and its second choice has been asked for.
func (c *Case) FellBack(r *Request) bool {
	later := c.Request(r.FollowedBy)
	return later != nil && later.Asked.ActionType == r.OrElse && r.refusedByCompany()
}

// FallBack asks for the second choice of each request that has been refused, and reports whether there was any.
// The person still has to approve it.
func (s *Step) FallBack() (asked bool) {
	for _, r := range s.Case.Requests {
		if r.OrElse == "" || r.follower() != "" || !r.refusedByCompany() || s.Case.Closure != nil || s.Case.TokenDigest == "" {
			continue
		}
		// The request is the agent's, whoever's step brought the refusal. A key of its own keeps it apart from any like it.
		actor := s.Actor
		s.Actor = event.Actor{Party: event.Agent}
		second, err := s.Ask(assess.Request{ActionType: r.OrElse, ResourceRef: r.Asked.ResourceRef}, "or-else-"+r.ID, assess.Usage{})
		if s.Actor = actor; err == nil { // otherwise the case is full, and the refusal stands alone
			s.follow(r, second)
			r.Promised, second.Picked, asked = false, r.Picked, true
		}
	}
	return asked
}
