package casefile

import (
	"reflect"
	"slices"

	"github.com/handfast/handfast/assess"
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/values"
	"github.com/handfast/handfast/policy"
	"github.com/handfast/handfast/sh"
)

// CheckRelinkable says why staff cannot move the case to another account, if they cannot.
func (s *Reader) CheckRelinkable() error {
	c := s.Case
	switch {
	case c.Link == nil:
		return ErrNotLinked
	case c.Link.By.Party != event.StaffMember:
		return refuse.Conflict.Because("Staff did not make this link, so they cannot move it. Open a new case.")
	case slices.ContainsFunc(c.Requests, func(r *Request) bool { return r.Execution != nil && r.Status() != Failed }):
		return refuse.Conflict.Because("Something has been started for this account, so the link stays. Open a new case.")
	}
	return nil
}

// CorrectAccount moves a link that staff made to the wrong account, and voids every proposal and approval under it.
// The case's holds reach the new account and stay on the old one too: only their owners can say whom they protect.
func (s *Step) CorrectAccount(account, basis string) error {
	c, was := s.Case, s.Case.Account()
	if err := s.CheckRelinkable(); err != nil || account == was {
		return err
	}
	s.log(event.Corrected, entry{text: "Corrected the account, which voids each proposal and approval. It had been:", quote: was})
	for _, r := range c.Requests {
		s.withdrawMarks(r) // they were not that account holder's words
		if action := s.Action(r); action != nil && (action.Creates || !action.Admits(account, c.AttestedFor(r))) {
			s.keepFacts(r, nil) // they were looked up for the wrong account
		}
		if r.Live() {
			r.dropOffer()
			r.CompanyRef = ""
			s.shaped(r)
		}
	}
	c.Link, c.Authority, c.Reading = nil, nil, nil
	return s.LinkAccount(account, basis)
}

// CanCorrectRequest reports whether a request is open, or did not go through and has not been made again.
func (s *Reader) CanCorrectRequest(r *Request) bool {
	undone := r.Undone() && r.Execution != nil && !r.Execution.Read && r.FollowedBy == ""
	return s.Case.Closure == nil && s.Action(r) != nil && (r.Live() || undone)
}

// CorrectRequest puts a request with another reference, amount or terms in the place of a wrong one, or makes one that
// failed again. Nothing that was agreed carries over. The case's holds on the old one cover the new one as well.
func (s *Step) CorrectRequest(old *Request, asked assess.Request) error {
	switch {
	case !s.CanCorrectRequest(old):
		return old.Finished()
	case old.Live() && reflect.DeepEqual(old.Asked, asked):
		return nil
	}
	covering := values.Filter(s.Case.Holds, func(h *Hold) bool { return s.Covers(h, old) })
	text := "Made the request again."
	if old.Live() {
		text = "Corrected the request, which voids any approval of it."
		s.end(old, Replaced)
	}
	old.Attention = ""
	s.log(event.Corrected, entry{request: old.ID, text: text})
	r, err := s.Ask(asked, s.NewID("correction"), old.Usage)
	if err != nil {
		return err
	}
	s.follow(old, r)
	r.Usage = old.Usage // a slip of staff's uses up none of the customer's budget
	r.Supplied, r.Authors = Overlay(s.companyTerms(old), r.Supplied), append(r.Authors, old.Authors...)
	if r.Resource() != old.Resource() {
		if old.Mistaken = old.Execution == nil; old.Mistaken && s.Case.Link != nil {
			s.unmark(old, func(m Mark) bool { return m.Kind == WasConfirmed && m.CaseID == s.Case.ID && m.Ref == old.Resource() })
		}
		for _, h := range covering {
			h.Resources = values.AddOnce(h.Resources, r.Resource())
		}
	}
	return nil
}

// companyTerms returns what was supplied for a request that its requester could not have chosen.
func (s *Reader) companyTerms(r *Request) (kept assess.Request) {
	action := s.Action(r)
	for name, value := range r.Supplied.Terms {
		if term, _ := action.Term(name); term.SetBy == policy.ByCompany {
			values.Set((*map[string]sh.Value)(&kept.Terms), name, value)
		}
	}
	if action.AmountSetBy() == policy.ByCompany {
		kept.Financial, kept.Bare = r.Supplied.Financial, r.Supplied.Bare
	}
	return kept
}
