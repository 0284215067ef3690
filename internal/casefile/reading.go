package casefile

import (
	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/values"
	"github.com/handfast/handfast/sh"
)

func (s *Reader) readDefinitions() string {
	all := map[string]string{}
	for actionType, a := range s.Policy.Actions {
		if a.Category == sh.ProtectedInformation {
			all[actionType] = definitionOf(a)
		}
	}
	return ident.Fingerprint(all)
}

// Approved reports whether a grant of reading, which may be nil, came from the account holder. Any other rests on the
// company's word for who is in a conversation, so declining a read or raising a concern does not end it.
func (g *Grant) Approved() bool { return g != nil && g.Definitions != "" }

// ReadingCovers reports whether the case's grant of reading is good for a request.
func (s *Reader) ReadingCovers(r *Request) bool {
	g := s.Case.Reading
	if !s.isRead(r) || !s.Active(g) || !g.Approved() {
		return s.isRead(r) && s.Active(g)
	}
	if under := s.linkedAccount().Grant(g.Representative); g.Representative != "" && (!s.Active(under) || !under.Covers(r)) {
		return false
	}
	return g.Definitions == s.readDefinitions() && (g.Freely || !s.Reported(r))
}

// grantReading lets the case read the account, for as long as the warrant lasts.
func (s *Step) grantReading(w Warrant) *Grant {
	s.Case.Reading = &Grant{ID: w.Ref, Kind: readingGrant, Mechanism: w.Mechanism.Name, Issuer: w.Issuer, From: w.From, Until: w.Until,
		Restore: s.Records.Control().Restore}
	for _, r := range values.Filter(s.Case.Requests, s.isRead) {
		s.Recheck(r)
	}
	return s.Case.Reading
}

// allowReading is grantReading on the account holder's own word, which is for the reads as they are defined now.
func (s *Step) allowReading(w Warrant) *Grant {
	g := s.grantReading(w)
	g.Definitions, g.Representative, g.LastConcern = s.readDefinitions(), values.OrZero(w.Grant).ID, s.linkedAccount().LastConcern
	return g
}

// approveReading turns the approval of one read into a grant. A conversation may read already, and gains only the ticked sentences.
func (s *Step) approveReading(w Warrant, a *Approval) {
	g := s.Case.Reading
	if !s.Active(g) || g.Approved() {
		g = s.allowReading(w)
		g.By, g.Freely = a.By, a.Freely
	}
	g.Respects = union(g.Respects, a.Evidence.Respects)
}

func (s *Step) endApprovedReading() {
	if s.Case.Reading.Approved() {
		s.Case.Reading = nil
	}
}

// ReadingCanEnd reports whether a request is a read that has been answered, under an approval that would cover more.
func (s *Reader) ReadingCanEnd(r *Request) bool {
	c := s.Case
	return r.answeredRead() && c.Connection == nil && c.Closure == nil && c.Reading.Approved() && s.Active(c.Reading)
}
