package casefile

import (
	"slices"

	"github.com/handfast/handfast/assess"
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/sh"
)

// Visit is how far one account has got on the page of a request that names no resource. Nothing can show whose such a
// request is, so a visit changes nothing for the agent or for any other account. Only approving links the case.
type Visit struct {
	Account   string `json:"account"`
	Permitted string `json:"permitted"`         // a fingerprint of the use of data that they allowed, by pressing Continue
	Claimed   bool   `json:"claimed,omitzero"`  // they have said that their own agent asked, and are shown the terms
	Resource  string `json:"resource,omitzero"` // the one of theirs that they picked
}

// maxVisits bounds what strangers can make a request store. Whoever is pushed out presses Continue again.
const maxVisits = 16

func (s *Reader) dataAsked() string {
	p := s.Permission()
	return ident.Fingerprint(p.Sources, p.Purposes)
}

// VisitTo returns the acting person's visit, or nil unless they have allowed all the data that the case now asks for.
func (s *Reader) VisitTo(r *Request) *Visit {
	i := slices.IndexFunc(r.Visits, func(v *Visit) bool { return v.Account == s.Actor.ID })
	if i < 0 || r.Visits[i].Permitted != s.dataAsked() {
		return nil
	}
	return r.Visits[i]
}

// Visit records that an Unproven person has pressed Continue.
func (s *Step) Visit(r *Request) {
	others := slices.DeleteFunc(r.Visits, func(v *Visit) bool { return v.Account == s.Actor.ID })
	r.Visits = others[max(len(others)+1-maxVisits, 0):]
	r.Visits = append(r.Visits, &Visit{Account: s.Actor.ID, Permitted: s.dataAsked()})
}

// ClaimVisit records a visitor's word that their own agent made the request, about one of the resources that were
// listed for them. A request that creates its resource needs none.
func (s *Step) ClaimVisit(r *Request, ref string, listed []string) error {
	v := s.VisitTo(r)
	switch {
	case v == nil:
		return ErrChanged
	case s.Creates(r):
		ref = ""
	case !slices.Contains(listed, ref):
		return ErrNotListed
	}
	v.Claimed, v.Resource = true, ref
	if s.Case.Events < MaxEvents/2 { // a stranger must not be able to use up the case
		s.log(event.Owner, entry{request: r.ID, text: "Said that the request is their agent's, and was shown its terms. That links nothing."})
	}
	return nil
}

// TakeUp links the case to a visitor who has claimed a request, with the permission and the resource that they gave.
// The caller commits this only together with a commitment of theirs, such as an approval.
func (s *Step) TakeUp(r *Request) error {
	v := s.VisitTo(r)
	if v == nil || !v.Claimed {
		return ErrNoCase
	}
	// With no link yet, and no representative, this needs no Way.
	if err := s.Permit(nil, Tie{}, r); err != nil {
		return err
	}
	if v.Resource != "" {
		s.pick(r, v.Resource)
	}
	s.linkOnTheirWord()
	for _, r := range s.Case.Requests {
		r.Visits = nil
	}
	return nil
}

func (s *Step) linkOnTheirWord() {
	s.link(Link{Account: s.Actor.ID, By: s.Actor, Claimed: true, Despite: s.disownedUntil(s.Actor.ID)},
		"Linked the case to their own account. It named nothing that could show whose it is.")
}

// CanUnlink reports whether the acting person linked the case on their word alone, and nothing has been sent since.
func (s *Reader) CanUnlink() bool {
	c := s.Case
	return c.Link != nil && c.Link.Claimed && c.Link.Account == s.Actor.ID && c.Closure == nil && c.Authority == nil &&
		!slices.ContainsFunc(c.Requests, func(r *Request) bool { return r.Sends > 0 })
}

// Unlink undoes TakeUp, for somebody who approved from the wrong account. The case's holds stay on that account.
func (s *Step) Unlink() error {
	if !s.CanUnlink() {
		return refuse.Conflict.Tell("Nothing was changed. This case can no longer be moved to another account.")
	}
	s.log(event.Corrected, entry{text: "Said that this is the wrong account, which voids each proposal and approval."})
	for _, r := range s.Case.Requests {
		if r.Live() {
			s.undoPick(r)
		}
	}
	s.StopSharing()
	s.Case.Link, s.Case.Reading = nil, nil
	return nil
}

// AskInOwnCase opens a case on the acting person's own account, with a request whose resource they are yet to pick.
func (s *Step) AskInOwnCase(actionType string) (*Request, error) {
	s.OpenOwn("Made a request in a case of their own.")
	return s.Ask(assess.Request{ActionType: actionType, ResourceRef: sh.NoResource}, "", assess.Usage{})
}

// AskableByAnyone reports whether a person who cannot open a request may be told its action, so as to ask for the same
// in a case of their own. That is so where another account may have got there first, with nothing to show that it was theirs.
func (s *Reader) AskableByAnyone(r *Request) bool {
	if r == nil || !s.NamesResource(r) || !s.Setup.Lists(r.Asked.ActionType) || s.Action(r).TakesRecord() {
		return false
	}
	if link := s.Case.Link; link != nil {
		return link.Claimed
	}
	return s.Unpicked(r) && r.Waiting()
}
