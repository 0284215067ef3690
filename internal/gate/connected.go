package gate

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/handfast/handfast/internal/board"
	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/evidence"
	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/standing"
	"github.com/handfast/handfast/internal/store"
	"github.com/handfast/handfast/internal/values"
)

// AccessTokens verifies the OAuth access tokens that customers have given their assistants.
type AccessTokens interface {
	Verify(ctx context.Context, token string, resources []string, now time.Time) (standing.Access, error)
	Issuer() string
	Scopes() standing.Scopes
}

// ResourcePaths are what follows the base URL in each of this server's names as an OAuth resource. A token for one works at all.
var ResourcePaths = []string{"/mcp", "/a2a", ""}

// AccessTokens returns the verifier, or nil if assistants cannot be connected here.
func (g *Gate) AccessTokens() AccessTokens { return g.cfg.AccessTokens }

// Challenge is a refusal that an assistant can answer by getting another access token (RFC 6750).
type Challenge struct {
	Code    string // invalid_token or insufficient_scope
	refusal error
}

func (c *Challenge) Error() string { return c.refusal.Error() }
func (c *Challenge) Unwrap() error { return c.refusal }

func invalidToken(format string, args ...any) error {
	return &Challenge{"invalid_token", refuse.Unauthorised.Because(format, args...)}
}

// ErrNotConnected asks a client that can sign in to do so.
var ErrNotConnected = invalidToken("Connect the customer's account, and this is answered at once. " +
	"If you cannot, call open_case and give its token here: the customer then approves by a link.")

// needReach refuses a token whose scope is too narrow.
func (g *Gate) needReach(access standing.Access, needed standing.Reach) error {
	if access.Reach.Covers(needed) {
		return nil
	}
	missing := g.cfg.AccessTokens.Scopes().Request
	if needed.Read && !access.Reach.Read {
		missing = g.cfg.AccessTokens.Scopes().Read
	}
	return &Challenge{"insufficient_scope", refuse.Forbidden.Because("This needs an access token with the scope %s. Nothing was changed.", missing)}
}

type accessKey struct{}

// AccessOf returns what Admit found of a call's access token.
func AccessOf(ctx context.Context) (standing.Access, bool) {
	access, ok := ctx.Value(accessKey{}).(standing.Access)
	return access, ok
}

// Admit is a door's first question about a bearer token. An access token is verified and goes on in the context, and the
// bearer that is returned is then empty, so that it can reach no answer. Any other comes back as it is.
// A call that only looks does not count as a use of the assistant.
func (g *Gate) Admit(ctx context.Context, bearer string, onlyLooks bool) (context.Context, string, error) {
	if g.cfg.AccessTokens == nil || bearer == "" || strings.HasPrefix(bearer, "case_") || g.RoleOf(bearer) != "" {
		return ctx, bearer, nil
	}
	access, err := g.verifyAccess(ctx, bearer)
	if err != nil {
		return ctx, "", err
	}
	known := false
	err = g.read(ctx, Caller{}, agentOnly, func(s *step) error {
		known = s.KnowsOf(access)
		return s.checkAccess(access)
	})
	if err == nil && !known && !onlyLooks {
		_, err = g.run(ctx, Caller{}, "", agentOnly, func(s *step) error { return s.NoteAccess(access) })
	}
	return context.WithValue(ctx, accessKey{}, access), "", err
}

func (g *Gate) verifyAccess(ctx context.Context, token string) (standing.Access, error) {
	var resources []string
	for _, path := range ResourcePaths {
		resources = append(resources, g.cfg.BaseURL+path)
	}
	access, err := g.cfg.AccessTokens.Verify(ctx, token, resources, g.Now())
	switch {
	case errors.Is(err, evidence.ErrUnavailable):
		g.cfg.Log.Warn("an access token could not be checked", "error", err)
		return access, refuse.Unavailable.Because("The access token could not be checked just now. Nothing was changed: try again shortly.")
	case err != nil:
		return access, invalidToken("The access token was refused: %v.", err)
	case !refuse.IsName(access.Account) || access.Simulated != g.cfg.simulated():
		return access, invalidToken("The access token names no account that can be used here.")
	case access.Reach == standing.Reach{}:
		return access, g.needReach(access, standing.Reach{Read: true})
	}
	return access, nil
}

func (s *step) checkAccess(access standing.Access) error {
	switch err := s.CheckAccess(access); {
	case errors.Is(err, casefile.ErrDisconnected):
		return invalidToken("The account holder has disconnected this assistant. Only they can let it connect again, at %s", s.reader().AccountURL())
	case err != nil:
		return invalidToken("The access token was refused: %v. Connect the account again.", err)
	}
	return nil
}

// connected returns the caller's access token, unless they act by a case token of their own.
func (s *step) connected() (standing.Access, bool) {
	access, ok := AccessOf(s.tx.Ctx)
	return access, ok && s.Actor.Party == event.Agent && s.caller.chat == nil && ident.OwnerOf(s.caller.token) == s.caller.token
}

// authoriseAgent checks that a customer's agent holds the case. An assistant names its case by the ID alone.
func (s *step) authoriseAgent() error {
	access, connected := s.connected()
	switch {
	case connected && s.Case.HeldBy(access):
		// Checked again, since a call may wait for a minute after its door has admitted it.
		if err := cmp.Or(s.checkAccess(access), s.gate.needReach(access, values.OrZero(s.Case.Connection).Reach)); err != nil {
			return err
		}
	case !ident.Matches(s.caller.token, s.Case.TokenDigest):
		return casefile.ErrNoCase
	}
	if s.ShutOut() {
		return casefile.ErrNoCase
	}
	return nil
}

// ErrNoToken refuses a customer's agent that gives nothing by which it could hold a case.
var ErrNoToken = refuse.Unauthorised.Because("The case token is required. An action's tool, or open_case, gives one.")

// needToken refuses a customer's agent before its case is read, if it could hold none.
func (s *step) needToken(caseID string) error {
	switch _, connected := s.connected(); {
	case connected || s.Actor.Party != event.Agent || s.caller.chat != nil:
	case s.caller.token == "":
		return ErrNoToken
	case s.caller.token == caseID && s.gate.cfg.AccessTokens != nil:
		return invalidToken("That is not a case token. A connected assistant sends its access token in the Authorization header, " +
			"and as token gives only what an earlier answer had there.")
	}
	return nil
}

// openConnected opens a case for a connected assistant. Its ID serves as its token, and opens nothing by itself.
func (s *step) openConnected(id string, access standing.Access) error {
	if err := cmp.Or(s.checkAccess(access), s.gate.ration(s.tx.Ctx, OpeningCase)); err != nil {
		return err
	}
	s.OpenConnected(id, access)
	s.token = id
	return nil
}

// caseMeant finds the case in which a connected assistant has asked for the same thing already, or returns "".
// A new chat, or a retry after a lost answer, has no token to name it by.
func (g *Gate) caseMeant(ctx context.Context, caller Caller, ask Ask) (caseID string, err error) {
	access, connected := AccessOf(ctx)
	action, ref := g.Policy().Actions[ask.ActionType], strings.TrimSpace(ask.ResourceRef)
	if !connected || caller != (Caller{}) || !casefile.ReachFor(action).Request {
		return "", nil
	}
	var rows []store.Case
	switch {
	case refuse.IsName(ref):
		rows, err = g.store.CasesNaming(ctx, ident.RefOf(ref), board.PageSize)
	case ask.IdempotencyKey != "":
		rows, err = g.store.CasesOf(ctx, access.Account, board.PageSize)
	}
	for _, row := range rows {
		if c, err := casefile.Decode(row.ID, row.Body); err == nil && c.Continues(access, ask.ActionType, ident.RefOf(ref), ask.IdempotencyKey) {
			return c.ID, nil
		}
	}
	return "", err
}

// useAccess holds a connected assistant's request to its token's scope, and lets the token permit a read.
func (s *step) useAccess() error {
	access, connected := s.connected()
	if !connected || s.Case.Connection == nil {
		return nil
	}
	if err := s.gate.needReach(access, casefile.ReachFor(s.Action(s.request))); err != nil {
		return err
	}
	return s.UseAccess(s.request, access)
}

// Disconnect ends an assistant's access at once. The account holder or staff may.
func (g *Gate) Disconnect(ctx context.Context, caller Caller, account, client string) error {
	return g.setBarred(ctx, caller, holdersWord.toStop(), account, client, true)
}

// Reconnect lets an assistant that was disconnected use new tokens. Only the account holder may.
func (g *Gate) Reconnect(ctx context.Context, caller Caller, client string) error {
	return g.setBarred(ctx, caller, personOnly, "", client, false)
}

func (g *Gate) setBarred(ctx context.Context, caller Caller, a access, account, client string, barred bool) error {
	return g.onAccount(ctx, caller, a, account, func(s *step, account string) error {
		return cmp.Or(caller.needCareOrAdmin(), s.SetBarred(account, client, barred))
	})
}
