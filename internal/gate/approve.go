package gate

import (
	"cmp"
	"context"
	"crypto/hmac"
	"maps"
	"slices"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/casefile/approver"
	"github.com/handfast/handfast/internal/due"
	"github.com/handfast/handfast/internal/reason"
	"github.com/handfast/handfast/internal/values"
)

// Consent is a person's answer to the terms that they were shown.
type Consent struct {
	Shown     string             // from the view that they read
	Respects  []string           // the unclear sentences that they say these terms do not break
	Procedure approver.Procedure // when staff record it
}

// Approve records approval of exactly what was shown, which is also acceptance. For a signed-in person it links the case
// and confirms the declaration too. If anything has changed since, nothing is approved and the error says so.
func (g *Gate) Approve(ctx context.Context, caller Caller, at RequestRef, c Consent) error {
	a := &approval{Consent: c}
	return g.do(ctx, caller, at, holdersWord.toRequest().orVisitor(), a.recheckEarlier, a.takeUp, a.reword, a.record)
}

// approval is what the moves of approving pass on to each other.
type approval struct {
	Consent
	token string // of the page; a conversation's customer has only a digest, and is given one here
	page  shownPage
	way   casefile.Way
	// visitor is set if nothing shows that the case is theirs. They then link it only if they do approve.
	visitor bool
}

// recheckEarlier finds out whether an approval that was given already still stands.
func (*approval) recheckEarlier(s *step) error {
	if s.request.Verdict.Approved {
		s.Recheck(s.request)
	}
	return nil
}

// takeUp establishes who is approving, and brings the case to where their page showed it.
func (a *approval) takeUp(s *step) error {
	r := s.request
	if a.token = a.Shown; s.caller.chat != nil {
		if err := s.checkDigest(a.Shown); err != nil {
			return err
		}
		a.token = s.shownAsStored(r)
	}
	if r.Execution != nil || r.Live() && r.Verdict.Approved {
		return errDone
	}
	if !r.Live() {
		return r.Finished()
	}
	a.way = s.way(a.Procedure, "approve", a.Shown, a.Respects)
	if err := a.vouch(s); err != nil {
		return err
	}
	s.Renew(r)
	return s.ConfirmAsHolder(r)
}

// vouch checks the caller's authority, which links the case, and that the declaration is the one that their page showed.
func (a *approval) vouch(s *step) error {
	var stale error
	a.page, stale = s.recallShown(a.token)
	if a.visitor = s.visiting(s.request); a.visitor {
		if err := s.TakeUp(s.request); err != nil {
			return err
		}
	}
	_, err := a.way.Vouch(s.Step, s.request)
	return cmp.Or(err, stale)
}

// reword revises the declaration where the engine cannot check a constraint, and the holder has ticked that the terms keep it.
func (a *approval) reword(s *step) error {
	r, unchecked := s.request, s.decisions[s.request].Unchecked()
	if len(unchecked) == 0 || !r.Approvable() || s.caller.person == nil || s.tieTo(r).Grant != nil {
		return nil
	}
	if !values.ContainsAll(a.Respects, casefile.Sentences(unchecked)) {
		return casefile.ErrUnticked
	}
	return s.Reword(unchecked, r)
}

func (a *approval) record(s *step) error {
	r := s.request
	switch {
	case !r.Live():
		return nil
	case r.Verdict.Disguise != nil && s.caller.member == nil:
		return casefile.ErrPaused // nothing is committed, so the agent sees no more than if nobody had come
	case r.Verdict.Has(reason.FactsUnavailable) && s.Setup.HasFacts(r.Asked.ActionType):
		return casefile.ErrNoAnswer
	case !r.Approvable() || due.Reached(s.Now, a.page.Deadline) || !hmac.Equal([]byte(a.token), []byte(s.shownToken(r, a.page))):
		if a.visitor {
			return casefile.ErrChanged
		}
		s.refusal = casefile.ErrChanged // the step still commits, so the case is linked and the agent sees the new terms too
		return nil
	}
	// What a way may approve can depend on the terms, which have just been worked out afresh.
	warrant, err := a.way.Vouch(s.Step, r)
	if err != nil {
		return err
	}
	warrant.Language = s.language().Tag()
	return s.Approve(r, warrant, a.Respects, a.page.Deadline)
}

// Link ties the case to the signed-in person's account and confirms the declaration that they were shown,
// without approving anything.
// A visitor may do so only where there is nothing that they could approve, so that the agent learns why.
func (g *Gate) Link(ctx context.Context, caller Caller, at RequestRef, token string) error {
	return g.do(ctx, caller, at, personOnly.toRequest().orVisitor(), linking(token)...)
}

// DeclineAsDone is Link, which lets the agent see what the resource has had already, and then Decline.
func (g *Gate) DeclineAsDone(ctx context.Context, caller Caller, at RequestRef, token string) error {
	return g.do(ctx, caller, at, personOnly.toRequest(), append(linking(token), func(s *step) error {
		if !s.request.Waiting() {
			return nil // a denial tells the agent more
		}
		return s.TurnDown(s.request, casefile.Reply{AlreadyDone: true}, nil)
	})...)
}

func linking(token string) []move {
	a := &approval{token: token}
	return []move{func(s *step) error {
		a.way = s.way(approver.Procedure{}, "link", token)
		if err := a.vouch(s); err != nil {
			return err
		}
		s.Renew(s.request) // as their page did, so that the agent and staff learn what it found
		return s.ConfirmAsHolder(s.request)
	}, func(s *step) error {
		if r := s.request; a.visitor && r.Approvable() && !r.Verdict.Has(reason.LimitUnclear, reason.BoundaryUnclear) {
			return casefile.ErrChanged
		}
		return nil
	}}
}

// Decline ends a request that has not been sent, withdrawing any approval. Staff may record it for the account holder.
func (g *Gate) Decline(ctx context.Context, caller Caller, at RequestRef) error {
	return g.do(ctx, caller, at, holdersWord.toRequest().toStop(), func(s *step) error { return s.Decline(s.request) })
}

// TurnDown is Decline, with a reply for the agent. If that chooses another action, it returns the request for it.
func (g *Gate) TurnDown(ctx context.Context, caller Caller, at RequestRef, reply casefile.Reply) (RequestRef, error) {
	a, permitted := personOnly.toRequest().toStop(), []string(nil)
	if reply.Instead != "" {
		page, err := g.PersonPage(ctx, caller, at)
		if err != nil {
			return at, err
		}
		a, permitted = personOnly.toRequest(), slices.Collect(maps.Keys(values.OrZero(page.Request).Instead))
	}
	s, err := g.take(ctx, caller, at, a, func(s *step) error {
		return s.TurnDown(s.request, reply, permitted)
	})
	if err == nil {
		at.RequestID = cmp.Or(s.request.Reply.RequestID, at.RequestID)
	}
	return at, err
}

// Disown is the holder's "not mine". It ends the case token, the agent's mandates and whatever has not been sent.
func (g *Gate) Disown(ctx context.Context, caller Caller, caseID string) error {
	return g.do(ctx, caller, inCase(caseID), holdersWord.toStop(), func(s *step) error {
		s.Disown()
		return nil
	})
}

// RevisionAnswer is the account holder's answer to a question about their own terms.
type RevisionAnswer struct {
	SHA256    string // of what was shown
	Accept    bool
	Procedure approver.Procedure // when staff record the answer
}

// AnswerRevision lets a wider revision count, or discards it. It is never part of approving an action (§4.2).
func (g *Gate) AnswerRevision(ctx context.Context, caller Caller, at RequestRef, a RevisionAnswer) error {
	return g.do(ctx, caller, at, holdersWord, func(s *step) error {
		if !a.Accept {
			return s.Discard(a.SHA256)
		}
		return s.Widen(s.way(a.Procedure, "widen", a.SHA256), s.Case.Subject(at.RequestID), a.SHA256)
	})
}

// LiftBoundaries drops the boundaries that the account holder confirmed for this resource in other cases.
// The answer's SHA256 is the CarriedRef that was shown.
func (g *Gate) LiftBoundaries(ctx context.Context, caller Caller, at RequestRef, a RevisionAnswer) error {
	return g.do(ctx, caller, at, holdersWord.toRequest(), func(s *step) error {
		return s.Lift(s.way(a.Procedure, "lift", s.request.ID, a.SHA256), s.request, a.SHA256)
	})
}
