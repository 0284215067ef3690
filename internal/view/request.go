package view

import (
	"cmp"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/assess"
	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/intake"
	"github.com/handfast/handfast/internal/next"
	"github.com/handfast/handfast/internal/reason"
	"github.com/handfast/handfast/internal/values"
	"github.com/handfast/handfast/sh"
)

// Request is a request as agents see it: no private limit, no evidence and no private hold.
type Request struct {
	RequestID    string              `json:"request_id"`
	CaseID       string              `json:"case_id"`
	ActionType   string              `json:"action_type"`
	ResourceRef  string              `json:"resource_ref"`
	CompanyRef   string              `json:"company_resource_ref,omitzero" jsonschema:"The reference to ask with, if the company spells it another way."`
	Decision     sh.Decision         `json:"decision" jsonschema:"allow, deny, hold or escalate. An allow is a decision and not an outcome: see execution."`
	Reasons      []sh.Reason         `json:"reasons"`
	NextStep     string              `json:"next_step"`
	TellPerson   string              `json:"tell_person,omitzero" jsonschema:"What to say to the person whom you act for."`
	ApprovalURL  string              `json:"approval_url" jsonschema:"For the account holder. It leads to a sign-in, and approves nothing by itself."`
	Proposal     *sh.Proposal        `json:"proposal,omitzero" jsonschema:"The frozen terms. Absent until there is a declaration and the owner has linked the case."`
	TermsRecord  jsontext.Value      `json:"terms_record,omitzero"`
	CounterOffer []assess.Difference `json:"counter_offer,omitzero" jsonschema:"Where the proposal differs from what was asked."`
	Reply        casefile.Reply      `json:"holder_reply,omitzero" jsonschema:"What the account holder said when they declined."`
	FollowedBy   string              `json:"followed_by,omitzero" jsonschema:"Of a request that ended or failed: the one that came in its place."`
	Repeated     bool                `json:"repeated,omitzero" jsonschema:"This is the outcome of an earlier call. Nothing was sent now."`
	Accepted     bool                `json:"accepted"`
	Execution    Execution           `json:"execution"`
	Answer       string              `json:"answer,omitzero" jsonschema:"Public information."`
	Alternatives []string            `json:"alternatives,omitzero" jsonschema:"Action types that both parties' declarations would permit instead and, once the case is linked, the company's rules."`
	Earlier      []Earlier           `json:"earlier,omitzero" jsonschema:"Like actions, and other remedies, that this resource has had already."`
	Questions    []intake.Question   `json:"questions,omitzero"`
	Advice       []string            `json:"advice,omitzero"`
	Handover     *Handover           `json:"handover,omitzero"`

	State  next.State `json:"-"` // it can tell a review from a private hold, so it is never sent
	Untold bool       `json:"-"` // see Gate.NoteTold

	// For the short answers.
	worthSaying []sh.Reason
	changes     bool // it is not for information
}

// Earlier is an action that was sent or carried out before.
type Earlier struct {
	ActionType string        `json:"action_type"`
	At         time.Time     `json:"at"`
	Financial  *sh.Financial `json:"financial,omitzero"`
	ReceiptRef string        `json:"receipt_ref,omitzero" jsonschema:"Absent while its outcome is not known."`
}

// Execution is what has really happened.
type Execution struct {
	Status     casefile.Status `json:"status" jsonschema:"not_started, sending, pending, completed, failed, unknown, reversed or unanswered."`
	ReceiptRef string          `json:"receipt_ref,omitzero"`
	Data       jsontext.Value  `json:"data,omitzero" jsonschema:"The permitted fields of information."`
}

// Final reports whether waiting can change nothing more.
func (v Request) Final() bool {
	status := v.Execution.Status
	return status != casefile.NotStarted && !status.Unsettled() || v.Answer != "" || status == casefile.NotStarted && v.Decision == sh.Deny
}

// RequestOf returns a request as agents see it.
func (s Reader) RequestOf(r *casefile.Request) Request {
	v := Request{
		RequestID: r.ID, CaseID: s.Case.ID, ActionType: r.Asked.ActionType, ResourceRef: r.Asked.ResourceRef,
		ApprovalURL: s.personURL() + "/" + r.ID, Accepted: r.Acceptance != nil, Answer: s.Language.Own(r.Answer), Reply: r.Reply,
		Execution: executionOf(r), Alternatives: r.Verdict.Others,
	}
	v.Decision, v.Reasons = r.ForAgents()
	for i, why := range v.Reasons {
		if hasCode(v.Reasons, reason.ReviewRequired) && reason.Of(why.Code).ClearedBy == reason.Holder {
			v.Reasons = slices.Clone(v.Reasons)
			v.Reasons[i].NextStep = "Wait for the review first."
		}
	}
	if hasCode(v.Reasons, reason.ResourceAlias) { // which only a case that is linked to the owner can have
		v.CompanyRef = r.CompanyRef
	}
	if o := r.Offer; o != nil {
		v.Proposal, v.TermsRecord, v.CounterOffer = &o.Proposal, o.Record, o.Differences
	}
	if r.Waiting() {
		v.Advice = r.Verdict.Advice
		if slices.ContainsFunc(r.Verdict.Reasons, func(why assess.Reason) bool { return reason.Of(why.Code).Answerable() }) {
			v.Questions = s.questions()
		}
	}
	if r.Waiting() && hasCode(v.Reasons, reason.RestrictionOpen) || s.NeedOf(r) != "" {
		v.Handover = new(s.handover())
	}
	if r.Execution == nil {
		for _, e := range r.Verdict.Earlier {
			v.Earlier = append(v.Earlier, Earlier{cmp.Or(e.ActionType, r.Asked.ActionType), e.At, e.Financial, e.Receipt})
		}
	}
	s.guide(r, &v)
	v.Untold = s.Untold(r)
	v.worthSaying = values.Filter(v.Reasons, func(why sh.Reason) bool { return s.worthSaying(r, v, why) })
	v.changes = s.Action(r) == nil || s.IsService(r)
	return v
}

func executionOf(r *casefile.Request) Execution {
	if x := r.Execution; x != nil {
		return Execution{Status: x.Status, ReceiptRef: x.Receipt, Data: x.Data}
	}
	return Execution{Status: r.Status(), Data: values.OrZero(r.Published).Data}
}
