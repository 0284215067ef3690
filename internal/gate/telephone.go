package gate

import (
	"cmp"
	"context"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/internal/intake"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/staff"
)

// Call is all that staff learn in the first part of a telephone call.
type Call struct {
	Ask            Ask
	Answers        intake.Answers
	Account, Basis string         // whose it is, and how they were identified
	Facts          jsontext.Value // nil where the back office gives them, or there are none
	Source         string
}

// TakeCall opens a case with the caller's terms, request, account and facts, or after a slip with none of them.
func (g *Gate) TakeCall(ctx context.Context, caller Caller, c Call) (caseID string, err error) {
	return g.openFor(ctx, caller, staffOnly, func(s *step) error {
		if err := c.Answers.Check(); err != nil {
			return err
		}
		if err := cmp.Or(s.Answer(c.Answers), s.linkTyped(c.Account, c.Basis), c.Ask.move(s)); err != nil || c.Facts == nil {
			return err
		}
		if err := s.Attest(s.request, c.Facts, c.Source); err != nil {
			return err
		}
		if !s.Action(s.request).Admits(s.Case.Account(), s.Case.AttestedFor(s.request)) {
			return refuse.Invalid.Because("The account that owns it is not the caller's account. Check both, and the reference. Nothing was recorded.")
		}
		return nil
	}, refuseWrongCurrency)
}

// openFor opens a case for a member of staff, and makes moves in it in the same step.
func (g *Gate) openFor(ctx context.Context, caller Caller, a access, moves ...move) (caseID string, err error) {
	if caller.member == nil {
		return "", staff.ErrNotStaff
	}
	s, err := g.run(ctx, caller, "", a, append([]move{(*step).open}, moves...)...)
	if err != nil {
		return "", err
	}
	return s.Case.ID, nil
}

// FactsByHand reports whether staff give the facts for an action, since no back office does.
func (g *Gate) FactsByHand(actionType string) bool { return !g.setup.HasFacts(actionType) }
