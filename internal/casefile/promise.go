package casefile

import (
	"cmp"
	"slices"

	"github.com/handfast/handfast/internal/reason"
	"github.com/handfast/handfast/sh"
)

// Agreed reports whether, as far as its agent can tell, the customer has said yes to a request that waits.
func (r *Request) Agreed() bool {
	if !r.Waiting() || r.Acceptance == nil || r.Waived() {
		return false
	}
	_, reasons := r.ForAgents()
	return !slices.ContainsFunc(reasons, func(why sh.Reason) bool {
		return why.Code == reason.AuthorityRequired || why.Code == reason.AccessRequired
	})
}

// Undone reports whether a request was sent, and did not go through.
func (r *Request) Undone() bool { return r.Status() == Failed || r.Status() == Reversed }

// Owed reports whether the customer still expects a request to be carried out, or to be told why it was not.
func (r *Request) Owed() bool { return r.Waiting() && r.Promised || r.Attention == NeedFollowUp }

// keepPromises queues for staff each request that the customer agreed to, and that has stopped for a reason other than
// their own wish: staff refused it, the facts changed, or its time ran out.
func (s *Step) keepPromises() {
	for _, r := range s.Case.Requests {
		switch {
		case r.Execution != nil || s.isRead(r):
		case r.Waiting() && r.Attention == NeedFollowUp: // it has been renewed
			r.Attention, r.Promised = "", true
		case r.Waiting():
			r.Promised = r.Promised || r.Agreed()
		case r.Promised && (r.Live() || r.Ended == Refused):
			r.Attention, r.Promised = cmp.Or(r.Attention, NeedFollowUp), false
		case r.Ended != "" && r.Ended != Refused && r.Attention == NeedFollowUp:
			r.Attention = "" // the customer's side has let it go
		default:
			r.Promised = false
		}
	}
}

// follow makes later the request that an ended or failed one leads to. What was promised passes to it.
func (s *Step) follow(old, later *Request) {
	old.FollowedBy = later.ID
	later.Promised = later.Promised || old.Promised || old.Undone() && !old.TurnedDown()
}

// followEarlier has a new request follow those for the same thing that came to nothing.
func (s *Step) followEarlier(r *Request) {
	if s.Ownerless(r) {
		return // nothing says that it is for the same thing
	}
	for _, old := range s.Case.Requests {
		if (old.Ended != "" || old.Undone() && !old.answeredRead()) && old.FollowedBy == "" && old.Published == nil &&
			old.Asked.ActionType == r.Asked.ActionType && old.Resource() == r.Resource() {
			s.follow(old, r)
		}
	}
}

// Successor returns the last of the requests that followed one, or nil if none did.
func (c *Case) Successor(r *Request) (last *Request) {
	// Each leads to a later one, so this ends.
	for later := c.Request(r.follower()); later != nil; later = c.Request(later.follower()) {
		last = later
	}
	return last
}

// follower is the ID of the request that came in this one's place, if any did.
func (r *Request) follower() string { return cmp.Or(r.FollowedBy, r.Reply.RequestID) }
