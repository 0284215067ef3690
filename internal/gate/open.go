package gate

import (
	"context"

	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/staff"
	"github.com/handfast/handfast/internal/view"
)

// Open starts a case. Anyone may, and gets its token; the company's agent and staff use their own credentials instead.
func (g *Gate) Open(ctx context.Context, caller Caller) (view.Opened, error) {
	s, err := g.run(ctx, caller, "", anyParty, (*step).open)
	return after(s, err, func(r view.Reader) view.Opened { return r.Opened(s.token) })
}

func (s *step) open() error {
	g, id, digest := s.gate, s.NewID("case"), ""
	s.followPolicy()
	if access, ok := s.connected(); ok {
		return s.openConnected(id, access)
	}
	if s.Actor.Party == event.Agent || s.Actor.Party == event.CompanyApp {
		if s.caller.token != "" || s.caller.chat != nil {
			return refuse.Unauthorised.Because("That is not a credential for opening cases. To open one as a customer's agent, give none.")
		}
		if err := g.ration(s.tx.Ctx, OpeningCase); err != nil {
			return err
		}
		if err := g.admitStranger(s.tx.Ctx); err != nil {
			return err
		}
		s.token, digest = g.runner.NewToken(id)
	}
	s.Open(id, digest)
	if m := s.caller.member; m != nil {
		s.Give(atDesk(*m)) // so that a colleague is not handed a call that is going on
	}
	return s.caller.needRole(staff.Care)
}

// Case returns the agent's view of a case.
func (g *Gate) Case(ctx context.Context, caller Caller, caseID string) (view.Case, error) {
	return readCase(ctx, g, caller, caseID, requesters, func(s *step) (view.Case, error) { return s.reader().ForAgents(), nil })
}

// Close ends a case, and erases what its retention terms require.
func (g *Gate) Close(ctx context.Context, caller Caller, caseID string) (view.Case, error) {
	s, err := g.take(ctx, caller, inCase(caseID), requesters.orClosed(), func(s *step) error {
		if g.RoleOf(caller.token) == RoleCompanyAgent && s.Case.OpenedBy != s.Actor {
			return refuse.Forbidden.Because("The company's agent can close only the cases that it opened.")
		}
		return s.Close("Closed the case.")
	})
	return after(s, err, view.Reader.ForAgents)
}
