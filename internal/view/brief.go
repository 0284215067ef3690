package view

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/next"
	"github.com/handfast/handfast/internal/reason"
	"github.com/handfast/handfast/sh"
)

// Brief is the short answer to a call of an action's own tool.
type Brief struct {
	Decision     sh.Decision     `json:"decision" jsonschema:"allow, deny, hold or escalate. Nothing has happened until status is completed."`
	Status       casefile.Status `json:"status"`
	Token        string          `json:"token,omitzero" jsonschema:"The secret for later calls in this case. It approves nothing."`
	CaseID       string          `json:"case_id"`
	RequestID    string          `json:"request_id"`
	Reasons      []BriefReason   `json:"reasons,omitzero" jsonschema:"Why it is denied, or what you can mend."`
	CompanyRef   string          `json:"company_resource_ref,omitzero" jsonschema:"The reference to ask with, if the company spells it another way."`
	Amount       string          `json:"amount,omitzero" jsonschema:"What the company offers, once the case is linked."`
	ReceiptRef   string          `json:"receipt_ref,omitzero"`
	Answer       string          `json:"answer,omitzero" jsonschema:"Public information."`
	Data         jsontext.Value  `json:"data,omitzero" jsonschema:"The permitted fields of information."`
	Alternatives []string        `json:"alternatives,omitzero" jsonschema:"Tools that the company's rules would allow instead."`
	Reply        casefile.Reply  `json:"holder_reply,omitzero" jsonschema:"What the account holder said when they declined."`
	FollowedBy   string          `json:"followed_by,omitzero" jsonschema:"The request that came in this one's place."`
	Repeated     bool            `json:"repeated,omitzero" jsonschema:"This is the outcome of an earlier call. Nothing was sent now."`
	NextStep     string          `json:"next_step"`
	TellPerson   string          `json:"tell_person,omitzero"`
	ApprovalURL  string          `json:"approval_url,omitzero" jsonschema:"Present once only the account holder is waited for."`
	Disclosure   string          `json:"disclosure,omitzero" jsonschema:"Given at first contact."`

	Whole Request `json:"-"`
}

// BriefReason is a reason without its own next step.
type BriefReason struct {
	Code        string `json:"code"`
	Explanation string `json:"explanation"`
}

// BriefOf answers a call of a request's tool. opened is whether that call opened the case.
func (s Reader) BriefOf(asked *casefile.Request, token string, opened bool) Brief {
	v, r := s.AnswerTo(asked), s.Case.Request(asked.ID)
	b := Brief{Decision: v.Decision, Status: v.Execution.Status, Token: token, CaseID: v.CaseID, RequestID: v.RequestID, CompanyRef: v.CompanyRef,
		ReceiptRef: v.Execution.ReceiptRef, Answer: v.Answer, Reply: v.Reply, Data: v.Execution.Data, NextStep: v.NextStep, TellPerson: v.TellPerson,
		FollowedBy: v.FollowedBy, Repeated: v.Repeated, Whole: v}
	if v.Proposal != nil && v.Proposal.Financial != nil && v.Decision != sh.Deny {
		b.Amount = r.Amount().String()
	}
	if next.Of(v.State).Agent.Step == next.GiveURL {
		b.ApprovalURL = v.ApprovalURL
	} else if v.State == next.SecondChoice {
		b.ApprovalURL = s.BriefOf(s.Case.Successor(r), "", false).ApprovalURL
	}
	if opened {
		b.Disclosure = s.Language.Say("This is an automated service that acts for {company}. You can ask for a person at any time.", "company", s.Policy.CompanyName)
	}
	for _, why := range v.worthSaying {
		b.Reasons = append(b.Reasons, BriefReason{why.Code, why.Explanation})
	}
	// Until the case is linked, nothing is known of what the rules would allow.
	for _, actionType := range v.Alternatives {
		if action := s.Policy.Actions[actionType]; action != nil && r.Offer != nil {
			b.Alternatives = append(b.Alternatives, action.Tool)
		}
	}
	return b
}

// worthSaying leaves out what a denied request also waits for, and what the account holder's visit will clear.
func (s Reader) worthSaying(r *casefile.Request, v Request, why sh.Reason) bool {
	if v.Decision == sh.Deny {
		return denies(why, r.Verdict.Reasons)
	}
	row := reason.Of(why.Code)
	byVisit := row.ClearedBy == reason.Holder || row.Answerable() || why.Code == reason.BoundaryUnclear
	return !byVisit || why.Code == reason.AccessRequired && s.Case.Link != nil && s.UsableAction(r) != nil && !s.Unpicked(r)
}

// Latest returns the ID of the request that an agent most likely means: its latest for an action, or else for information.
func (v Case) Latest() (requestID string) {
	for _, r := range slices.Backward(v.Requests) {
		if requestID = cmp.Or(requestID, r.RequestID); r.changes {
			return r.RequestID
		}
	}
	return requestID
}

// AboutLatest is About, for an agent that named no request. A case that is closed, or that staff have, speaks for itself.
func (v Case) AboutLatest() Case {
	latest := v.About(v.Latest())
	if v.Closure != nil || len(v.Holds) > 0 {
		latest.NextStep, latest.TellPerson = v.NextStep, v.TellPerson
	}
	return latest
}

// About returns the case with one request's guidance on top. An agent that uses the tools for actions gets no more
// than it needs: no declaration, and terms and data for that request only.
func (v Case) About(requestID string) Case {
	v.Requests = slices.Clone(v.Requests)
	for i := range v.Requests {
		r := &v.Requests[i]
		if r.RequestID == requestID {
			v.NextStep, v.TellPerson = r.NextStep, r.TellPerson
		}
		if !v.byTools {
			continue
		}
		r.Reasons, r.Questions = r.worthSaying, nil
		if r.RequestID != requestID {
			r.Proposal, r.TermsRecord, r.CounterOffer, r.Execution.Data, r.Answer = nil, nil, nil, nil, ""
		}
	}
	if d := v.Declaration; v.byTools {
		v.Declaration = Declaration{Status: d.Status, SHA256: d.SHA256, PersonURL: d.PersonURL}
	}
	return v
}
