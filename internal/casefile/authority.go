package casefile

import (
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/standing"
)

// Authority is the standing authority that the agent presented.
type Authority struct {
	Grant   string            `json:"grant"`
	Issued  *standing.Mandate `json:"issued,omitzero"`
	Token   string            `json:"token,omitzero"` // kept to ask the issuer for its status
	Restore string            `json:"restore,omitzero"`
}

// ErrNoMandate is the one answer for a mandate that has ended, never existed or is somebody else's.
var ErrNoMandate = refuse.Forbidden.Because("That mandate does not stand, or was not given to this key. Ask the account holder to approve instead.")

// BindKey ties a key that the agent has proved to the case, so that the account holder can grant it a mandate.
func (s *Step) BindKey(key string) error {
	switch s.Case.AgentKey {
	case key:
	case "":
		s.Case.AgentKey = key
		s.log(event.Authority, entry{text: "Proved that it holds a key.", data: key})
	default:
		return refuse.Conflict.Because("Another key is already bound to this case.")
	}
	return nil
}

// PresentGrant acts under a mandate or an agreement that an account gave to the case's key.
func (s *Step) PresentGrant(account, grantID string) error {
	// Disowning a key revokes its grants, so one that stands was given since. Only the holder's own forgives the key.
	g := s.Records.Account(account).Grant(grantID)
	if !s.Active(g) || g.Key != s.Case.AgentKey || g.Kind != GrantMandate && s.HasDisownedAgent(account) {
		return ErrNoMandate
	}
	return s.actUnder(account, &Authority{Grant: grantID})
}

// PresentIssued acts under a mandate whose token has been verified.
func (s *Step) PresentIssued(m standing.Mandate, token string) error {
	if m.Key != s.Case.AgentKey || !refuse.IsName(m.Subject) || s.Records.Account(m.Subject).HasDisowned(m.Key) {
		return ErrNoMandate
	}
	// A restore may have lost what was spent under it, or that its agent was disowned.
	if m.ValidFrom.Before(s.Records.Control().RestoredAt) {
		return refuse.Forbidden.Because("That mandate is from before the company's records were restored. Get a new one, or ask the account holder to approve.")
	}
	// Named by issuer and ID, never by its bytes, so that signing it again does not reset its total.
	id := "issued_" + ident.Fingerprint(m.Issuer, m.ID)
	return s.actUnder(m.Subject, &Authority{Grant: id, Issued: &m, Token: token, Restore: s.Records.Control().Restore})
}

// actUnder links the case for as long and as far as the authority reaches.
func (s *Step) actUnder(account string, presented *Authority) error {
	c := s.Case
	if c.Link != nil && c.Link.Account != account {
		return refuse.Forbidden.Because("That mandate is for another account than the one that this case is linked to.")
	}
	c.Authority = presented
	s.log(event.Authority, entry{text: "Presented standing authority, which was checked.", data: struct {
		Grant  string            `json:"grant"`
		Issued *standing.Mandate `json:"issued,omitzero"`
	}{presented.Grant, presented.Issued}})
	if c.Link == nil || c.Link.Grant != "" && c.Link.By.Party == event.Agent {
		s.link(Link{Account: account, Grant: presented.Grant, By: s.Actor, Despite: s.disownedUntil(account)}, "Linked the case by standing authority.")
	}
	s.RecheckAll()
	return nil
}

// UnderAuthority reports whether the case has standing authority that the account holder has not revoked or outlived.
func (s *Reader) UnderAuthority() bool {
	a := s.Case.Authority
	return a != nil && (a.Issued != nil || s.Active(s.linkedAccount().Grant(a.Grant)))
}
