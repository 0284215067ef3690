package casefile

import (
	"slices"
	"time"

	"github.com/handfast/handfast/assess"
	"github.com/handfast/handfast/internal/due"
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/reason"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/values"
)

// Only this file writes a request's acceptance and approval.

// Acceptance is the customer's side agreeing to a proposal. It gives no authority.
type Acceptance struct {
	At  time.Time `json:"at"`
	Key string    `json:"key,omitzero"` // the key that signed it
}

// Approval is a person's agreement to one proposal. It is spent when its request gains an execution.
// Approving a read leaves a grant for the case instead.
type Approval struct {
	Evidence       assess.Evidence `json:"evidence"`
	By             event.Actor     `json:"by"`
	Representative string          `json:"representative,omitzero"` // the grant that the approver acted under
	Seen           []string        `json:"seen,omitzero"`           // the earlier actions that they were shown
	Freely         bool            `json:"freely,omitzero"`         // they said that they were acting freely
	Language       string          `json:"language,omitzero"`       // in which the terms were put to them
	LastConcern    string          `json:"era,omitzero"`            // the account's, when it was given
	Restore        string          `json:"restore,omitzero"`
	Voided         bool            `json:"voided,omitzero"`
}

// Accept records that the agent accepts the current proposal. key is the one that signed for it, if any.
func (s *Step) Accept(r *Request, key string) error {
	if key == "" && s.Case.Authority != nil && r.Acceptance == nil {
		return refuse.Invalid.Because("Under standing authority, accepting needs a proof of your key that names this proposal.")
	}
	if r.Acceptance == nil || key != "" && key != r.Acceptance.Key {
		s.accept(r, key)
	}
	s.Recheck(r)
	return nil
}

func (s *Step) accept(r *Request, key string) {
	r.Acceptance = &Acceptance{At: s.Now, Key: key}
	s.log(event.Accepted, entry{ref: r.ID, request: r.ID, text: "Accepted the proposal.", data: struct {
		ProposalID string `json:"proposal_id"`
		Key        string `json:"key,omitzero"`
	}{r.Offer.Proposal.ID, key}})
}

// Approvable reports whether approving the request now could achieve anything.
// Under a concern it could not: understanding and freedom come before approval (§6.3).
func (r *Request) Approvable() bool {
	v := r.Verdict
	return r.Waiting() && r.Offer != nil && !v.Approved && !v.Concerned &&
		!slices.ContainsFunc(v.Reasons, func(why assess.Reason) bool { return reason.Of(why.Code).WastesApproval })
}

// Approve records approval of the current proposal, which is also acceptance. It lasts no longer than until, if that is set.
// respects are the unclear sentences that the approver says these terms do not break.
func (s *Step) Approve(r *Request, w Warrant, respects []string, until time.Time) error {
	if !values.ContainsAll(respects, r.Verdict.Unclear) {
		return ErrUnticked
	}
	account := s.linkedAccount()
	w.Ref, w.From, w.Until = s.NewID("appr"), s.Now, due.Earliest(until, r.Offer.Proposal.ExpiresAt)
	a := &Approval{Evidence: s.Evidence(r, w), By: s.Actor, Representative: values.OrZero(w.Grant).ID,
		Seen: r.Verdict.EarlierKeys(), Freely: r.Verdict.Reported, Language: w.Language, LastConcern: account.LastConcern, Restore: r.Offer.Restore}
	a.Evidence.Respects = r.Verdict.Unclear
	s.keepAccountUntil(account, w.Until)
	whose := " The approver is the account holder."
	if w.Grant != nil {
		whose = " The approver is their representative:"
	}
	s.log(event.Approved, entry{ref: r.ID, request: r.ID, text: w.Mechanism.Approved + whose, quote: values.OrZero(w.Grant).Holder, data: struct {
		Approval  *Approval `json:"approval"`
		Procedure any       `json:"procedure"`
	}{a, w.How}})
	if r.Acceptance == nil {
		s.accept(r, "")
	}
	if s.isRead(r) {
		s.approveReading(w, a)
	} else {
		r.Approval = a
	}
	s.Effects.Confirmed = Confirmed{r, s.Now.Sub(r.Offer.At)}
	s.takeBackDecline(r)
	s.Recheck(r)
	return nil
}

// Waive lets a request that is Waivable go ahead for as long as the conversation lasts. The record says that nobody confirmed it.
func (s *Step) Waive(r *Request) {
	w := Warrant{Mechanism: byWaiver, Issuer: "policy:" + s.Policy.SHA256, Ref: s.NewID("waiver"), From: s.Now,
		Until: due.Earliest(s.Case.Conversation.Until, r.Offer.Proposal.ExpiresAt)}
	r.Approval = &Approval{Evidence: s.Evidence(r, w), By: event.Actor{Party: event.System}, Seen: r.Verdict.EarlierKeys(),
		LastConcern: s.linkedAccount().LastConcern, Restore: r.Offer.Restore}
	r.Acceptance = &Acceptance{At: s.Now}
	s.log(event.Waived, entry{ref: r.ID, request: r.ID, text: byWaiver.Approved, data: r.Approval})
}

// replaceOffer drops all that was agreed about the old proposal. The new one may be nil.
func (r *Request) replaceOffer(o *Offer) {
	r.Offer, r.Reviews = o, nil
	r.dropAgreement()
}

func (r *Request) dropOffer() { r.replaceOffer(nil) }

// reissue gives a read's proposal a new ID.
func (r *Request) reissue(proposalID string) {
	r.Offer.Proposal.ID = proposalID
	r.replaceOffer(r.Offer)
}

func (r *Request) dropAgreement() { r.Acceptance, r.Approval = nil, nil }

// voidAgreement sees to it that what was agreed before or during a concern is agreed again after it.
func (r *Request) voidAgreement() {
	if r.Approval != nil {
		r.Approval.Voided = true
	}
	r.voidSignature()
}

// VoidUnderConcern voids a request's approval and acceptance if a concern covers it. A private concern elsewhere on the account
// suspends mandates, so it voids only an acceptance that the agent signed under one.
func (s *Step) VoidUnderConcern(r *Request, covered bool) {
	if covered {
		r.voidAgreement()
		s.endApprovedReading()
	} else if s.linkedAccount().Suspended() {
		r.voidSignature()
	}
}

// voidSignature makes an agent accept again before a mandate can carry the request out.
func (r *Request) voidSignature() {
	if r.Acceptance != nil {
		r.Acceptance.Key = ""
	}
}
