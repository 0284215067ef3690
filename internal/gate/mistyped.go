package gate

import (
	"context"
	"slices"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/connect"
	"github.com/handfast/handfast/internal/ident"
)

// OwnResources lists a signed-in person's own resources, when they have asked to see them.
func (g *Gate) OwnResources(ctx context.Context, caller Caller) (own []connect.Resource, err error) {
	if caller.person == nil {
		return nil, casefile.ErrNoCase
	}
	err = g.read(ctx, caller, personOnly, func(s *step) (err error) {
		own, err = s.resourcesOf(s.Actor.ID)
		return err
	})
	return own, err
}

// CorrectReference lets a person into a case whose agent gave a loose spelling of one of their own references, such as
// 1043 for order-1043. Nothing else would show that the case is theirs, so any other choice gives casefile.ErrNoCase.
func (g *Gate) CorrectReference(ctx context.Context, caller Caller, at RequestRef, ref string) error {
	own, err := g.OwnResources(ctx, caller)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(own, func(r connect.Resource) bool { return r.Ref == ref }) {
		return casefile.ErrNotListed
	}
	load := func(s *step) error { return s.load(at.CaseID) }
	_, err = g.run(ctx, caller, at.CaseID, personOnly.permittingLookUp(), load, func(s *step) error {
		r := s.Case.Subject(at.RequestID)
		if r == nil || !r.Waiting() || s.Case.Link != nil || !s.NamesResource(r) || !s.Setup.Lists(r.Asked.ActionType) ||
			!r.Resource().Like(ident.RefOf(ref), true) || s.Case.Owners[r.Resource()] != "" {
			return casefile.ErrNoCase
		}
		switch facts := s.ownerFacts(r); {
		case facts == nil:
			return casefile.ErrNoAnswer
		case facts.Owner() != "":
			return casefile.ErrNoCase // it is a real one, and its owner must still be able to get in
		}
		s.Respell(r, ref)
		return nil
	})
	if err != nil {
		return err
	}
	return g.CheckOwner(ctx, caller, at)
}
