package gate

import (
	"cmp"
	"context"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/view"
)

// Act is the short way in: one step that opens a case if caseID is empty, drafts the declaration from the agent's
// claims, and makes the request. Its answer has a token only if it opened or found the case.
func (g *Gate) Act(ctx context.Context, caller Caller, caseID string, ask Ask, claims casefile.Claims) (view.Brief, error) {
	claimAndAsk := func(s *step) error {
		if action := s.Policy.Actions[ask.ActionType]; action != nil {
			if err := s.Claim(action, claims); err != nil {
				return err
			}
		}
		if err := ask.move(s); err != nil {
			return err
		}
		return s.NameSecondChoice(s.request, claims.OrElse)
	}
	var s *step
	var err error
	found := ""
	if caseID == "" {
		if found, err = g.caseMeant(ctx, caller, ask); err != nil {
			return view.Brief{}, err
		}
		caseID = found
	}
	if caseID == "" {
		s, err = g.run(ctx, caller, "", requesters, (*step).open, claimAndAsk)
	} else {
		s, err = g.take(ctx, caller, inCase(caseID), ask.access(), claimAndAsk)
	}
	b, err := after(s, err, func(r view.Reader) view.Brief { return r.BriefOf(s.request, cmp.Or(s.token, found), caseID == "") })
	g.NoteTold(ctx, b.Whole)
	return b, err
}
