package casefile

import (
	"slices"

	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/intake"
	"github.com/handfast/handfast/internal/standing"
	"github.com/handfast/handfast/internal/values"
	"github.com/handfast/handfast/policy"
	"github.com/handfast/handfast/sh"
)

// Connection makes a case one that a connected assistant holds. It has no case token: every call needs a current
// access token of the same account and client, so that revoking that token ends everything.
type Connection struct {
	Client string         `json:"client"`
	Name   string         `json:"name,omitzero"`
	Reach  standing.Reach `json:"reach"` // all that the case has been used for, which a token must cover to see it
}

// connectedDigest stands in a case's TokenDigest. No token has it as its digest, and it names nobody once the case is erased.
func connectedDigest(caseID string, access standing.Access) string {
	return "connected:" + ident.Fingerprint(caseID, access.Account, access.Client)
}

// HeldBy reports whether a case was opened with an access token of the same account and client, and is still theirs.
func (c *Case) HeldBy(access standing.Access) bool {
	return c.TokenDigest == connectedDigest(c.ID, access)
}

// OpenConnected starts a case that is the account's from the start. The token's scope is the data permission.
func (s *Step) OpenConnected(id string, access standing.Access) {
	s.Open(id, connectedDigest(id, access))
	s.Case.Connection = &Connection{Client: access.Client, Name: access.ClientName}
	s.link(Link{Account: access.Account, By: s.Actor, Basis: "An access token from " + access.Issuer + ", given to " + access.Client},
		"Linked the case to the account that connected this assistant. No person was present.")
	s.Case.Intake = s.permitting(access.Reach)
	s.Case.Intake.AgentName = access.ClientName
}

// permitting returns the answers that let an AI ask for the actions within a reach, and the company use the data that those need.
func (s *Reader) permitting(reach standing.Reach) intake.Answers {
	within := s.actionsWhere(func(action *policy.Action) bool { return action.Proxy == nil && reach.Covers(ReachFor(action)) })
	return intake.Answers{Represents: intake.TheHolder, AIStatus: sh.AI, Role: customerRepresentative}.Allowing(within...)
}

// ReachFor is what an access token must permit for its assistant to ask for an action, which may be nil.
func ReachFor(action *policy.Action) standing.Reach {
	category := values.OrZero(action).Category
	return standing.Reach{Read: category == sh.ProtectedInformation, Request: category == sh.ServiceAction}
}

// UseAccess follows a connected assistant's request. If that is a read, the token permits it, for as long as the token lasts.
func (s *Step) UseAccess(r *Request, access standing.Access) error {
	used, needed := &s.Case.Connection.Reach, ReachFor(s.Action(r))
	used.Read, used.Request = used.Read || needed.Read, used.Request || needed.Request
	if !needed.Read {
		return nil
	}
	if err := s.confirmForReading(); err != nil {
		return err
	}
	account := s.linkedAccount()
	if s.ReadingCovers(r) && s.Case.Reading.LastConcern == account.LastConcern {
		return nil
	}
	w := Warrant{Mechanism: byAccessToken, Ref: s.NewID("access"), Issuer: access.Issuer, From: s.Now, Until: access.Expires}
	if access.Simulated {
		w.Mechanism = BySimulated
	}
	s.allowReading(w)
	if account.Suspended() {
		s.Case.Reading.LastConcern = "" // like a mandate, it is then void, in a way that looks like a staff review
	}
	return nil
}

// confirmForReading does for a read what its agent would otherwise need another call for: it confirms the draft as the
// agent's own claims, which grants nothing (§2.3).
func (s *Step) confirmForReading() error {
	if d := s.Case.Declaration; d == nil || !d.Draft || !s.Case.OneCall {
		return nil
	}
	if s.Known().Refusals == nil {
		if err := s.Answer(intake.Answers{Refusals: union(s.Consumer().Goals.NonGoals, nil)}); err != nil {
			return err
		}
	}
	return s.Confirm()
}

// Continues reports whether a connected assistant's call that names no case means this one: it has the same idempotency
// key as a request here, or with no key is for the same action and resource as one that is still open.
func (c *Case) Continues(access standing.Access, actionType string, resource ident.Ref, key string) bool {
	if !c.HeldBy(access) || c.Closure != nil || !access.Reach.Covers(c.Connection.Reach) || len(c.Requests) >= maxRequests/2 {
		return false
	}
	return slices.ContainsFunc(c.Requests, func(r *Request) bool {
		if key != "" {
			return r.Key == key
		}
		return (r.Waiting() || r.Status().Unsettled()) && r.Asked.ActionType == actionType && ident.RefOf(r.Asked.ResourceRef) == resource
	})
}
