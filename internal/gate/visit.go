package gate

import (
	"context"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/casefile/approver"
	"github.com/handfast/handfast/internal/view"
)

// visiting reports whether the caller is a person at a request that nothing shows to be theirs, or anybody else's.
func (s *step) visiting(r *casefile.Request) bool {
	return s.caller.person != nil && approver.Unproven(s.Step, r)
}

// showVisit adds as much to a visitor's page as they have come to: their own resources, and then the terms.
func (s *step) showVisit(v *view.Person, r *casefile.Request) (err error) {
	switch visit := s.VisitTo(r); {
	case visit == nil, !visit.Claimed && s.Creates(r):
	case !visit.Claimed:
		v.Request.Listing = s.listing(s.Actor.ID, r.Asked.ActionType)
	default:
		v.Request, err = s.preview(casefile.Tie{Relation: casefile.Unproven}, r)
		*v = s.reader().Claiming(*v)
	}
	return err
}

// Unlink takes the case off the account of a visitor who has approved from the wrong one.
func (g *Gate) Unlink(ctx context.Context, caller Caller, caseID string) error {
	return g.do(ctx, caller, inCase(caseID), personOnly.toStop(), func(s *step) error { return s.Unlink() })
}

// askable returns the action of a request that is casefile.AskableByAnyone, or "". It is all that a stranger may learn.
func (g *Gate) askable(ctx context.Context, at RequestRef) string {
	actionType, _ := readCase(ctx, g, asSystem, at.CaseID, systemOnly, func(s *step) (string, error) { // an error gives ""
		if r := s.Case.Subject(at.RequestID); s.AskableByAnyone(r) {
			return r.Asked.ActionType, nil
		}
		return "", nil
	})
	return actionType
}

// AskInOwnCase is the way in for a person whose approval URL another account has used. It asks for the same action on
// their own account, and takes nothing else from the first case.
func (g *Gate) AskInOwnCase(ctx context.Context, caller Caller, at RequestRef) (RequestRef, error) {
	actionType := g.askable(ctx, at)
	if caller.person == nil || actionType == "" {
		return at, casefile.ErrNoCase
	}
	s, err := g.run(ctx, caller, "", personOnly, func(s *step) (err error) {
		if err = g.ration(ctx, OpeningCase); err == nil {
			s.followPolicy()
			s.request, err = s.AskInOwnCase(actionType)
		}
		return err
	})
	if err != nil {
		return at, err
	}
	return RequestRef{s.Case.ID, s.request.ID}, nil
}
