package gate

import (
	"context"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/evidence"
	"github.com/handfast/handfast/internal/refuse"
)

type agentKey struct{}

// FromAgent marks a call that carries an agent's signature. The operator is zero unless that has been verified.
// It travels in the context, and not in the Caller, so that no door can leave it out.
func FromAgent(ctx context.Context, operator evidence.Operator) context.Context {
	return context.WithValue(ctx, agentKey{}, operator)
}

// IsFromAgent reports whether FromAgent has marked a call.
func IsFromAgent(ctx context.Context) bool { return ctx.Value(agentKey{}) != nil }

// noteOperator records who runs the customer's agent, as far as this call shows.
func (s *step) noteOperator() {
	if s.Case != nil && s.Actor.Party == event.Agent {
		operator, _ := s.tx.Ctx.Value(agentKey{}).(evidence.Operator)
		s.NoteOperator(casefile.Operator(operator))
	}
}

// barAgentBrowser keeps a browser that says it is an agent's from taking the account holder's steps, whoever has signed
// in there. It can still look and stop things. The signature need not be genuine, since believing it can only prevent
// something. Every change passes through here last, once it is known who the caller is in the case, so a new way of
// approving needs no check of its own.
func (s *step) barAgentBrowser() error {
	if a := s.access; !IsFromAgent(s.tx.Ctx) || s.byAgent() || a.stop || a.permitsLookUp || a.window != ownBrowser || a.onlyLooks || !a.admits(event.Person) {
		return nil
	}
	return refuse.Forbidden.Tell("This browser is run by an AI agent, which cannot take this step. " +
		"A person must sign in, in a browser of their own.")
}
