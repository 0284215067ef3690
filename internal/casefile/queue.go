package casefile

import (
	"cmp"
	"slices"
	"time"

	"github.com/handfast/handfast/assess"
	"github.com/handfast/handfast/internal/due"
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/reason"
	"github.com/handfast/handfast/internal/values"
)

// Need is something that a case needs from staff.
type Need string

// The needs, most urgent first.
const (
	NeedUrgentHelp   Need = "urgent_concern"
	NeedSifting      Need = "urgent_flood" // an urgent report that came among many like it, from an agent that nobody knows
	NeedSettling     Need = "unknown_outcome"
	NeedSafeguarding Need = "concern"
	NeedUndoing      Need = "done_twice" // a corrected outcome shows that an action was repeated
	NeedFollowUp     Need = "follow_up"  // an action failed, was reversed or cannot be sent
	NeedPerson       Need = "asked_for_a_person"
	NeedReferral     Need = "referral" // a denial that triggered a fallback
	NeedCarryingOut  Need = "carry_out"
	NeedReview       Need = "review" // a review, or terms that only the company can give
	NeedChecks       Need = "verify" // linking, facts or approval that cannot happen online
	NeedRestriction  Need = "restriction"
)

var urgencies = map[Need]int64{
	NeedUrgentHelp: 1, NeedSifting: 2, NeedSettling: 2, NeedSafeguarding: 2, NeedUndoing: 3, NeedFollowUp: 3, NeedPerson: 3, NeedReferral: 3,
	NeedCarryingOut: 3, NeedReview: 3, NeedChecks: 3, NeedRestriction: 4,
}

// Urgent reports whether somebody may be at risk.
func (n Need) Urgent() bool { return n == NeedUrgentHelp || n == NeedSifting }

// stuckAfter is how many automatic attempts are made before staff are told.
const stuckAfter = 6

// NeedOf returns what a request needs from staff, if anything. A reason that only staff can clear is a handover.
func (s *Reader) NeedOf(r *Request) Need {
	v, status := r.Verdict, r.Status()
	switch {
	case status == Unknown || status == Pending && s.Now.Sub(r.Execution.FirstSent) > 7*24*time.Hour:
		return NeedSettling
	case status == Sending && !s.Setup.Connected(r.Execution.Executor):
		return NeedCarryingOut
	case s.Case.Unidentified() && s.Case.Link == nil && v.Blocker == nil:
		return "" // it is for the company's own server to say who the customer is
	case r.Attention != "":
		return r.Attention
	case !r.Waiting():
		return ""
	case v.Blocker != nil:
		return v.Blocker.Need
	case v.Ready && (r.RetryAt.IsZero() || !s.Setup.Connected(values.OrZero(s.Action(r)).Executor)):
		return NeedCarryingOut // no later attempt will start what is done by hand
	case v.Has(reason.CompanyCapReached) || r.Sends >= stuckAfter || r.Retries >= stuckAfter && !v.Has(reason.ExecutionPaused):
		return NeedFollowUp
	case v.Has(reason.FactsUnavailable) && !s.Setup.HasFacts(r.Asked.ActionType):
		return NeedChecks
	case v.Disguise != nil || v.Has(reason.RuleError) || slices.ContainsFunc(v.Reasons, func(why assess.Reason) bool { return why.Staff }):
		return NeedReview
	case r.Promised && (r.Acceptance == nil && len(r.Authors) > 0 || v.Has(reason.AuthorityRequired) && s.Case.Conversation == nil):
		return NeedChecks // the customer has said yes once, and may not know that a new approval is needed
	case s.Case.Conversation != nil && !r.Approvable():
		return "" // the company's agent has been told what to mend, and the customer is known already
	case (!s.Setup.SignIn && !v.InChat || s.Case.OpenedBy.Party == event.StaffMember || s.OnlyStaffCanIdentify(r)) && v.Has(reason.AccessRequired, reason.AuthorityRequired):
		return NeedChecks
	}
	return ""
}

func (h *Hold) need() Need {
	switch {
	case h.InFlood && len(h.Accounts) == 0:
		return NeedSifting
	case h.Urgent:
		return NeedUrgentHelp
	case h.Type == HoldConcern:
		return NeedSafeguarding
	case h.Type == HoldHandover:
		return NeedPerson
	}
	return NeedRestriction
}

// Blocker is what the most urgent of the holds on a request needs. The hold may belong to another case.
type Blocker struct {
	Need     Need      `json:"need"`
	Role     string    `json:"role"`
	ReviewAt time.Time `json:"review_at"`
}

// BlockerAmong returns the Blocker for some open holds, or nil if there are none.
func (s *Reader) BlockerAmong(holds []*Hold) *Blocker {
	if len(holds) == 0 {
		return nil
	}
	h := slices.MinFunc(holds, func(a, b *Hold) int { return cmp.Compare(urgencies[a.need()], urgencies[b.need()]) })
	return &Blocker{h.need(), s.RoleOver(h), h.ReviewAt}
}

// AnyCarer is the role that is needed for work that the policy gives to no role of its own.
const AnyCarer = "care"

// RoleOver returns the role that may close a hold.
func (s *Reader) RoleOver(h *Hold) string {
	switch {
	case h.Type == HoldHandover:
		return AnyCarer
	case !slices.Contains(s.Policy.Roles(), h.Owner):
		return s.Policy.SafeguardingRole // the policy has since dropped its owner
	}
	return h.Owner
}

// waits returns each thing that the case waits for staff to do, most urgent first. A hold keeps the date that was set for it.
func (s *Reader) waits() (all []Blocker) {
	c := s.Case
	usual := cmp.Or(c.QueuedAt, s.Now).Add(UsualReview)
	for _, h := range values.Filter(c.Holds, (*Hold).Open) {
		all = append(all, Blocker{h.need(), s.RoleOver(h), h.ReviewAt})
	}
	for _, r := range c.Requests {
		need, v := s.NeedOf(r), r.Verdict
		reviewer := slices.IndexFunc(v.Reasons, func(why assess.Reason) bool { return why.Role != "" })
		switch {
		case v.Blocker != nil && v.Blocker.Need == need:
			all = append(all, *v.Blocker)
		case need == NeedReview && reviewer >= 0 && r.Offer != nil:
			all = append(all, Blocker{need, v.Reasons[reviewer].Role, usual})
		case need != "":
			all = append(all, Blocker{need, AnyCarer, usual})
		}
	}
	if c.Pending != nil && !s.Setup.SignIn {
		all = append(all, Blocker{NeedChecks, AnyCarer, usual})
	}
	slices.SortStableFunc(all, func(a, b Blocker) int { return cmp.Compare(urgencies[a.Need], urgencies[b.Need]) })
	return all
}

// Needs returns what the case needs from staff, most urgent first, and by when they should have looked at it.
func (s *Reader) Needs() (needs []Need, reviewAt time.Time) {
	for _, w := range s.waits() {
		needs, reviewAt = values.AddOnce(needs, w.Need), due.Earliest(reviewAt, w.ReviewAt)
	}
	return needs, reviewAt
}

// RoleNeeded returns whose work the case's most urgent need is, or "" if it has none.
func (s *Reader) RoleNeeded() string {
	if waits := s.waits(); len(waits) > 0 {
		return waits[0].Role
	}
	return ""
}

// Unverified reports whether all that the case holds is the word of an agent that nobody knows.
func (c *Case) Unverified() bool {
	return c.OpenedBy.Party == event.Agent && c.Link == nil && len(c.Owners) == 0 && c.Assignee == "" &&
		!slices.ContainsFunc(c.Holds, func(h *Hold) bool { return h.Source != assess.Relayed || len(h.Accounts) > 0 })
}
