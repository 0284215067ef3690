package casefile

import (
	"slices"

	"github.com/handfast/handfast/assess"
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/reason"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/sh"
)

// MayList reports whether a person who acts for the case's account is to be shown its resources, to pick a request's from.
func (s *Reader) MayList(r *Request) bool {
	return r.Waiting() && (s.Unpicked(r) || s.Mistyped(r) && s.Setup.Lists(r.Asked.ActionType)) && s.UsableAction(r) != nil
}

// Mistyped reports whether the linked account has nothing with the reference that a request names.
func (s *Reader) Mistyped(r *Request) bool {
	link := s.Case.Link
	return link != nil && link.Grant == "" && r.Verdict.Has(reason.AccessRequired) && s.UsableAction(r) != nil && !s.Unpicked(r)
}

// ErrNotListed refuses a pick that was not among the choices.
var ErrNotListed = refuse.Invalid.Tell("Nothing was changed. Choose one from the list.")

// Pick gives a request that named no resource one of those that were listed.
func (s *Step) Pick(r *Request, ref string, listed []string) error {
	if !slices.Contains(listed, ref) {
		return ErrNotListed
	}
	s.pick(r, ref)
	return nil
}

func (s *Step) pick(r *Request, ref string) {
	r.Asked.ResourceRef, r.Picked = ref, true
	s.Renew(r)
	s.log(event.Requested, entry{request: r.ID, text: "Picked what the request is about.", data: &r.Asked})
}

// Respell gives a request the back office's own spelling of the reference that it named.
func (s *Step) Respell(r *Request, ref string) {
	r.Asked.ResourceRef = ref
	s.Renew(r)
	s.log(event.Corrected, entry{request: r.ID, text: "Picked their own resource, whose reference the request had spelt another way.", data: &r.Asked})
}

// Unpick takes a pick back, with any approval of it, so that the person can pick again.
func (s *Step) Unpick(r *Request) error {
	if !r.Live() {
		return r.Finished()
	}
	if r.Picked {
		s.undoPick(r)
		s.log(event.Corrected, entry{request: r.ID, text: "Took back what they had picked, which voids its proposal and approval."})
	}
	return nil
}

func (s *Step) undoPick(r *Request) {
	if s.Case.Link != nil {
		s.withdrawMarks(r)
	}
	r.dropOffer()
	if r.Picked {
		r.Asked.ResourceRef, r.CompanyRef, r.Picked = sh.NoResource, "", false
	}
	s.Recheck(r)
}

// TurnDown declines a request, and leaves the person's reply for its agent. If they chose another action instead,
// it asks for that on the same resource.
func (s *Step) TurnDown(r *Request, reply Reply, permitted []string) error {
	if reply.Instead != "" && !slices.Contains(permitted, reply.Instead) {
		return refuse.Conflict.Tell("That cannot be asked for in place of this. Nothing was changed.")
	}
	if err := refuse.IfGiven(refuse.UnlessText, "Your reason", reply.Why); err != nil {
		return err
	}
	wasLive := r.Live()
	if err := s.Decline(r); err != nil || !wasLive || reply == (Reply{}) {
		return err
	}
	r.Reply = reply
	text := "Left a reply for the agent."
	if reply.AlreadyDone {
		text = "Said that it had been done already."
	}
	s.log(event.Declined, entry{request: r.ID, text: text, quote: reply.Why, data: reply.Instead})
	if reply.Instead == "" {
		return nil
	}
	if err := s.mayAlsoAccept(reply.Instead); err != nil {
		return err
	}
	// A key of its own keeps it apart from a like request that has ended.
	next, err := s.Ask(assess.Request{ActionType: reply.Instead, ResourceRef: r.Asked.ResourceRef}, "instead-of-"+r.ID, assess.Usage{})
	if err == nil {
		r.Reply.RequestID = next.ID
	}
	return err
}
