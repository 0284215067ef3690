package casefile

import (
	"cmp"
	"time"

	"github.com/handfast/handfast/sh"
)

// What leaves the gate for its operator and its subscribers. Both are told of a decision as agents are, so that a
// private hold stays known only to the staff who may see it.

// Notice is something that subscribers are told of. All but its Type is empty in a notice about a whole case.
type Notice struct {
	Type, RequestID, ActionType string
	Status                      Status
	Read                        bool // its action changes nothing
	Resource, Receipt           string
	Financial                   *sh.Financial
	Reasons                     []string
}

// NoticeDenied says that the policy, the staff or the account holder has said no to a request.
const NoticeDenied = "request.denied"

func (s *Step) notify(n Notice) { s.Effects.Notices = append(s.Effects.Notices, n) }

func (s *Reader) noticeOf(noticeType string, r *Request) Notice {
	n := Notice{Type: noticeType, RequestID: r.ID, ActionType: r.Asked.ActionType, Status: r.Status(), Financial: r.Asked.Financial}
	if action := s.Action(r); action != nil {
		n.Read = action.Category != sh.ServiceAction
	}
	if ref := cmp.Or(r.CompanyRef, r.Asked.ResourceRef); ref != sh.NoResource {
		n.Resource = ref
	}
	if r.Offer != nil {
		n.Financial = r.Offer.Proposal.Financial
	}
	if x := r.Execution; x != nil {
		n.Read, n.Receipt = x.Read, x.Receipt
	}
	return n
}

// NotifyDenial tells subscribers of a request that has just been denied.
func (s *Step) NotifyDenial(r *Request) {
	n := s.noticeOf(NoticeDenied, r)
	_, n.Reasons = r.Outwardly()
	s.notify(n)
}

// Outwardly is ForAgents, with only the reasons' codes.
func (r *Request) Outwardly() (decision sh.Decision, codes []string) {
	decision, reasons := r.ForAgents()
	return decision, Codes(reasons)
}

// Decided is a decision that a step has logged.
type Decided struct {
	Request  *Request
	Decision sh.Decision
	Reasons  []string
}

func (s *Step) noteDecided(r *Request) {
	decision, reasons := r.Outwardly()
	s.Effects.Decisions = append(s.Effects.Decisions, Decided{r, decision, reasons})
}

// Confirmed is a person's approval, and how long after the proposal it came.
type Confirmed struct {
	Request *Request
	After   time.Duration
}
