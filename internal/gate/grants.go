package gate

import (
	"cmp"
	"context"
	"time"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/casefile/approver"
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/staff"
	"github.com/handfast/handfast/internal/standing"
	"github.com/handfast/handfast/internal/view"
)

// GrantMandate lets the agent of this case, by the key that it has proved it holds, act within a scope without the
// account holder's visit. key is the thumbprint that they were shown.
func (g *Gate) GrantMandate(ctx context.Context, caller Caller, at RequestRef, key string, scope standing.Scope, until time.Time) error {
	return g.do(ctx, caller, at, personOnly, func(s *step) error {
		way := s.way(approver.Procedure{}, "mandate", key, scope, until.Sub(s.Now).Round(time.Hour).String())
		return s.GrantMandate(way, s.Case.Subject(at.RequestID), key, scope, until)
	})
}

// Register records authority that exists outside Handfast, and returns the grant's ID.
func (g *Gate) Register(ctx context.Context, caller Caller, account string, r casefile.Registration) (id string, err error) {
	err = g.administer(ctx, caller, staff.Admin, func(s *step) error {
		account, spellingErr := s.typedAccount(account)
		grant, err := r.Grant()
		if err = cmp.Or(spellingErr, refuse.UnlessName("The account", account), err); err != nil {
			return err
		}
		if err = s.checkState(s.AccountState(account)); err != nil {
			return err
		}
		err = s.Register(account, grant)
		id = grant.ID
		return err
	})
	return id, err
}

// Revoke ends a grant at once. The account holder or staff may.
func (g *Gate) Revoke(ctx context.Context, caller Caller, account, grantID string) error {
	return g.onAccount(ctx, caller, holdersWord.toStop(), account, func(s *step, account string) error {
		if err := caller.needCareOrAdmin(); err != nil {
			return err
		}
		grant := s.Records.Account(account).Grant(grantID)
		if grant == nil {
			return refuse.NotFound.Tell("This account has no such grant.")
		}
		s.Revoke(account, grant)
		return nil
	})
}

// Account shows staff any account, and a signed-in person their own.
func (g *Gate) Account(ctx context.Context, caller Caller, account string) (v view.Account, err error) {
	err = g.read(ctx, caller, holdersWord, func(s *step) error {
		account, err := s.accountMeant(account)
		if err == nil {
			v = s.reader().AccountOf(account, s.board().CasesOf(account))
		}
		return err
	})
	return v, err
}

// onAccount takes a step outside any case, on the account that is meant.
func (g *Gate) onAccount(ctx context.Context, caller Caller, a access, named string, change func(s *step, account string) error) error {
	_, err := g.run(ctx, caller, "", a, func(s *step) error {
		account, err := s.accountMeant(named)
		if err != nil {
			return err
		}
		return change(s, account)
	})
	return err
}

// accountMeant is the account that staff named, or a signed-in person's own whatever was named.
func (s *step) accountMeant(named string) (string, error) {
	switch s.Actor.Party {
	case event.Person:
		return s.Actor.ID, nil
	case event.StaffMember:
		return named, refuse.UnlessName("The account", named)
	}
	return "", staff.ErrNotStaff
}
