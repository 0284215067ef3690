package gate

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/casefile/approver"
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/view"
)

// RaiseConcern always routes to a person.
func (g *Gate) RaiseConcern(ctx context.Context, caller Caller, caseID string, c casefile.Concern) (view.Handover, error) {
	return g.place(ctx, caller, caseID, anyParty, func(s *step) (*casefile.Hold, error) { return s.NewConcern(c) })
}

// Handover asks for a person, and pauses what the case has asked for until one has dealt with it. It raises no concern.
func (g *Gate) Handover(ctx context.Context, caller Caller, caseID, note string) (view.Handover, error) {
	return g.place(ctx, caller, caseID, anyParty, func(s *step) (*casefile.Hold, error) {
		if caller.member != nil {
			s.Release()
		}
		return s.NewHandover(note), nil
	})
}

// Restrict places a restriction.
func (g *Gate) Restrict(ctx context.Context, caller Caller, caseID string, r casefile.Restriction) error {
	_, err := g.place(ctx, caller, caseID, staffOnly, func(s *step) (*casefile.Hold, error) { return s.NewRestriction(r) })
	return err
}

// RaiseOnAccount raises a concern about an account, in a case that it opens for that.
func (g *Gate) RaiseOnAccount(ctx context.Context, caller Caller, account string, c casefile.Concern) (caseID string, err error) {
	return g.holdAccount(ctx, caller, account, func(s *step) (*casefile.Hold, error) { return s.NewConcern(c) })
}

// RestrictAccount is RaiseOnAccount for a restriction.
func (g *Gate) RestrictAccount(ctx context.Context, caller Caller, account string, r casefile.Restriction) (caseID string, err error) {
	return g.holdAccount(ctx, caller, account, func(s *step) (*casefile.Hold, error) { return s.NewRestriction(r) })
}

func (g *Gate) holdAccount(ctx context.Context, caller Caller, account string, build func(*step) (*casefile.Hold, error)) (string, error) {
	return g.openFor(ctx, caller, staffOnly.toStop(), func(s *step) error {
		h, err := build(s)
		if err = cmp.Or(err, s.linkTyped(account, "Chosen by staff, to place a hold. Nobody was identified.")); err != nil {
			return err
		}
		s.Release()
		s.NoContact()
		return s.Place(h, "", false)
	})
}

// place commits a hold before the back office is asked for facts, and only then has the case's requests assessed.
// A person who cannot be shown to have anything to do with the case gets their hold in a case of their own.
func (g *Gate) place(ctx context.Context, caller Caller, caseID string, a access, build func(*step) (*casefile.Hold, error)) (view.Handover, error) {
	var h *casefile.Hold
	var inFlood *bool // asked once, however often the step is tried
	about, a := "", a.orClosed().toStop()
	place := func(s *step) (err error) {
		if h, err = build(s); err != nil {
			return err
		}
		s.dueSince = s.Now
		lapsed := s.Actor.Party == event.Agent && approver.StandingOf(s.Step, s.issuerStatus()).LinkLapsed(s.Step)
		if err = s.Place(h, about, lapsed); err != nil || !h.Urgent || !s.Case.Unverified() || !slices.Contains(s.Case.Holds, h) {
			return err
		}
		if inFlood == nil {
			inFlood = new(s.inFlood(h))
		}
		s.NoteFlood(h, *inFlood)
		return nil
	}
	s, err := g.take(ctx, caller, inCase(caseID), a, place)
	if caller.person != nil && a.admits(event.Person) && (errors.Is(err, casefile.ErrNoCase) || errors.Is(err, casefile.ErrNoAnswer)) {
		if ident.Reference(caseID) != "" && refuse.IsName(caseID) {
			about = caseID
		}
		s, err = g.run(ctx, caller, "", a, (*step).enterOwnCase, place)
	}
	placed, err := after(s, err, func(r view.Reader) view.Handover { return r.Placed(h) })
	if err != nil {
		return placed, err
	}
	// The first step is not used past here, so that a call which waits in line does not keep its case in memory.
	follow := systemOnly.toStop()
	follow.line = s.line()
	if err := g.attend(ctx, placed.CaseID, follow, nil); err != nil {
		g.cfg.Log.Warn("a held case was not assessed at once, so a worker will do it", "case", placed.CaseID, "error", err)
	}
	return placed, nil
}

// enterOwnCase opens a case on a person's own account, or returns to the one in which they have asked for help already.
func (s *step) enterOwnCase() error {
	if id := s.Records.Account(s.Actor.ID).OwnCase(); id != "" {
		return s.load(id)
	}
	s.OpenOwn("Asked for help in a case of their own.")
	return nil
}

// onHold takes a step on an open hold, in the case where it was raised, for a member of the role that owns it.
func (g *Gate) onHold(ctx context.Context, caller Caller, caseID, holdID, grounds string, apply func(*step, *casefile.Hold) error) error {
	return g.do(ctx, caller, inCase(caseID), staffOnly.orClosed(), func(s *step) error {
		h, err := s.OpenHold(holdID)
		if err != nil {
			return err
		}
		if err := cmp.Or(refuse.UnlessText("The evidence or decision", grounds), caller.needRole(s.RoleOver(h))); err != nil {
			return err
		}
		return apply(s, h)
	})
}

// CloseHold closes a hold on recorded evidence or an authorised decision (§6.5).
func (g *Gate) CloseHold(ctx context.Context, caller Caller, caseID, holdID, evidence string) error {
	return g.onHold(ctx, caller, caseID, holdID, evidence, func(s *step, h *casefile.Hold) error {
		s.CloseHold(h, evidence)
		return nil
	})
}

// KeepHold records a review that leaves a hold open, and sets the next one.
func (g *Gate) KeepHold(ctx context.Context, caller Caller, caseID, holdID, why string, next time.Time) error {
	return g.onHold(ctx, caller, caseID, holdID, why, func(s *step, h *casefile.Hold) error { return s.KeepHold(h, why, next) })
}
