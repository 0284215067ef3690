package casefile

import (
	"slices"

	"github.com/handfast/handfast/assess"
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/reason"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/values"
)

// Review is a role's decision on one proposal. It lifts no boundary and gives no authority (§6.4).
type Review struct {
	ProposalID string
	Grounds    string // the verdict's GroundsDigest, as the reviewer was shown it
	Role       string
	Pass       bool
	Note       string
	TakeBack   bool // a pass also takes back what the role has refused for this resource
}

// DropReviewsWithout forgets reviews that were given before one of the grounds arose.
func (s *Step) DropReviewsWithout(r *Request, grounds []string) {
	if !values.ContainsAll(r.Reviewed, grounds) {
		r.Reviews = nil
	}
}

// shaped notes that a member of staff had a hand in a request's terms.
func (s *Step) shaped(r *Request) {
	if s.Actor.Party == event.StaffMember {
		r.Authors = values.AddOnce(r.Authors, s.Actor.ID)
	}
}

// HadAHand reports whether the actor shaped a request. Attested facts shape every request that uses them.
func (s *Reader) HadAHand(r *Request) bool {
	attested := s.Case.AttestedFor(r) != nil
	return slices.ContainsFunc(s.Case.Requests, func(other *Request) bool {
		return (other == r || attested && attestationKey(other) == attestationKey(r)) && slices.Contains(other.Authors, s.Actor.ID)
	})
}

// Review passes a proposal for a role, or refuses the request. The caller has checked that the actor holds the role.
func (s *Step) Review(r *Request, review Review) error {
	switch err := refuse.UnlessText("The grounds", review.Note); {
	case err != nil:
		return err
	case !r.Live():
		return r.Finished()
	case !review.Pass:
		r.Refusal = &Refusal{RequestID: r.ID, Role: review.Role, By: s.Actor, At: s.Now, Grounds: review.Note, Financial: r.StatedAmount()}
		s.end(r, Refused)
		s.RecheckAll()
		s.CountOnce(r, event.TallyDenied)
		s.CountOnce(r, event.TallyReasons+reason.ReviewRefused)
		s.CountOutcome(r)
		s.log(event.Reviewed, entry{request: r.ID, text: "Refused the request as " + review.Role + ".", quote: review.Note})
		return nil
	case r.Offer == nil || r.Offer.Proposal.ID != review.ProposalID:
		return refuse.Conflict.Because("That is not the current proposal. Read the terms again.")
	case review.Grounds != r.Verdict.GroundsDigest():
		return refuse.Conflict.Because("Something else was done to this resource after you read the request. Read it again.")
	case s.HadAHand(r):
		return refuse.Forbidden.Because("You had a hand in this offer, so somebody else must review it.")
	case !slices.ContainsFunc(r.Verdict.Reasons, func(why assess.Reason) bool { return why.Role == review.Role }):
		return refuse.Conflict.Because("This proposal is not waiting for that role.")
	}
	r.Reviewed = r.Verdict.Grounds
	r.Reviews = append(r.Reviews, assess.Review{Role: review.Role, ProposalID: review.ProposalID, Reviewer: s.Actor.ID})
	s.log(event.Reviewed, entry{ref: r.ID, request: r.ID, text: "Passed the proposal as " + review.Role + ".", quote: review.Note})
	if review.TakeBack {
		s.takeBackRefusals(r, review.Role)
	}
	s.Recheck(r)
	return nil
}
