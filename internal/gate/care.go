package gate

import (
	"context"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/internal/audit"
	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/staff"
	"github.com/handfast/handfast/internal/values"
	"github.com/handfast/handfast/internal/view"
	"github.com/handfast/handfast/sh"
)

// StaffCase returns a case for the console.
func (g *Gate) StaffCase(ctx context.Context, caller Caller, caseID string) (view.StaffCase, error) {
	return readCase(ctx, g, caller, caseID, staffOnly, func(s *step) (v view.StaffCase, err error) {
		v = s.reader().ForStaff()
		for i, r := range s.Case.Requests {
			v.Details[i].Shown = s.shownAsStored(r)
		}
		v.Timeline, err = audit.Timeline(ctx, g.store, caseID)
		return v, err
	})
}

// Assessments returns a case's stored assessments to staff.
func (g *Gate) Assessments(ctx context.Context, caller Caller, caseID string) ([]sh.Assessment, error) {
	return readCase(ctx, g, caller, caseID, staffOnly, func(*step) ([]sh.Assessment, error) { return audit.Assessments(ctx, g.store, caseID) })
}

// LinkAccount ties the case to the account whose holder staff have identified. basis says how.
func (g *Gate) LinkAccount(ctx context.Context, caller Caller, caseID, account, basis string) error {
	return g.do(ctx, caller, inCase(caseID), staffOnly.orClosed(), func(s *step) error { return s.linkTyped(account, basis) })
}

func (s *step) linkTyped(account, basis string) error {
	account, err := s.typedAccount(account)
	if err != nil {
		return err
	}
	return s.LinkAccount(account, basis)
}

// typedAccount reads an account that staff typed. Where no back office checks its spelling, another one would make a
// second account, with none of the first one's history, holds and totals. In quotation marks, it is taken as it is.
func (s *step) typedAccount(account string) (string, error) {
	account = strings.TrimSpace(account)
	if exact := strings.Trim(account, `"“”`); exact != account || s.gate.cfg.Facts != nil || !refuse.IsName(account) {
		return exact, nil
	}
	// This case is left out, since it may be the one with the slip.
	known, err := s.gate.store.AccountsLike(s.tx.Ctx, account, values.OrZero(s.Case).ID)
	if err == nil && len(known) > 0 && !slices.Contains(known, account) {
		err = refuse.Invalid.Because("That account is written %q in its earlier cases. Write it the same way. "+
			"If this really is another account, put it in quotation marks. Nothing was recorded.", known[0])
	}
	return account, err
}

// Attest records facts that staff have checked, where no back office is connected. facts is a JSON object whose
// "owner" is the account that the resource belongs to; source says where they looked.
func (g *Gate) Attest(ctx context.Context, caller Caller, at RequestRef, facts jsontext.Value, source string) error {
	return g.do(ctx, caller, at, staffOnly.toRequest(), func(s *step) error { return s.Attest(s.request, facts, source) })
}

// Review passes a proposal for a role, or refuses the request.
func (g *Gate) Review(ctx context.Context, caller Caller, at RequestRef, review casefile.Review) error {
	return g.do(ctx, caller, at, staffOnly.toRequest(), func(s *step) error {
		if err := caller.member.Need(review.Role); err != nil {
			return err
		}
		if role := s.Policy.ResponsibleRole; !review.Pass && review.Role == staff.Care && caller.member.Need(role) == nil {
			review.Role = role // so that a junior colleague cannot pass what they have refused
		}
		return s.Review(s.request, review)
	})
}

// Reassess decides the case's requests again, on fresh facts.
func (g *Gate) Reassess(ctx context.Context, caller Caller, caseID string) error {
	return g.do(ctx, caller, inCase(caseID), staffOnly, func(s *step) error {
		s.RecheckAll()
		return nil
	})
}

// StartByHand assesses a request once more and, if it is still allowed, reserves it for the caller to carry out.
func (g *Gate) StartByHand(ctx context.Context, caller Caller, at RequestRef) error {
	recheck := func(s *step) error {
		if !s.request.Live() {
			return s.request.Finished()
		}
		s.Recheck(s.request)
		return nil
	}
	return g.do(ctx, caller, at, staffOnly.toRequest(), recheck, func(s *step) error {
		s.refusal = s.decider().StartByHand(s.request, s.decisions[s.request])
		if m := caller.member; s.refusal == nil && s.Case.Assignee == "" {
			s.Give(atDesk(*m))
		}
		return nil
	})
}

// Settle records the outcome of an action carried out by hand, or of one that is unknown or pending.
func (g *Gate) Settle(ctx context.Context, caller Caller, at RequestRef, said casefile.Settlement) error {
	return g.do(ctx, caller, at, staffOnly.toRequest(), func(s *step) error { return s.SettleByHand(s.request, said) })
}

// MarkHandled takes a referral or a failed action off the queue. It changes no decision.
func (g *Gate) MarkHandled(ctx context.Context, caller Caller, at RequestRef, note string) error {
	return g.do(ctx, caller, at, staffOnly.toRequest().orClosed(), func(s *step) error { return s.MarkHandled(s.request, note) })
}

// AddNote adds a note to the timeline, with a finding or with none.
func (g *Gate) AddNote(ctx context.Context, caller Caller, caseID string, finding casefile.Finding, note string) error {
	return g.do(ctx, caller, inCase(caseID), staffOnly.orClosed(), func(s *step) error { return s.AddNote(finding, note) })
}
