package casefile

import (
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/ledger"
)

// MayWaive reports whether the policy lets a request's proposal go ahead with nobody confirming it. inChat is whether it
// could be confirmed in chat: a condition on that is a condition on the waiver too.
func (s *Reader) MayWaive(r *Request, inChat bool) bool {
	a := s.Action(r)
	return a != nil && a.Waived && s.Case.ChatCounts() && ledger.AmountOf(r.Offer.Proposal) == 0 && (inChat || a.ConfirmInChat == nil)
}

// Waivable reports whether the request that a conversation's agent has just made is to be waived.
// Whatever casts doubt on the customer's wishes puts it to them after all.
func (s *Reader) Waivable(r *Request) bool {
	v := r.Verdict
	if s.Actor.Party != event.CompanyAgent || !r.Approvable() || !s.MayWaive(r, v.InChat) {
		return false
	}
	return !v.Reported && len(v.Unclear) == 0 && v.Disguise == nil && !s.linkedAccount().Suspended() &&
		len(s.HistoryOf(r).Of(WasDeclined).Related(s.Policy, s.Action(r), r.Offer.Proposal)) == 0
}

// Waived reports whether a request rests on the policy's waiver, and on nobody's confirmation.
func (r *Request) Waived() bool {
	return r.Approval != nil && r.Approval.Evidence.Mechanism == byWaiver.Name
}
