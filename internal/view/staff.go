package view

import (
	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/intake"
	"github.com/handfast/handfast/internal/lang"
	"github.com/handfast/handfast/internal/values"
	"github.com/handfast/handfast/sh"
)

// StaffCase is everything about a case, with all that §6.4 asks of a handover.
type StaffCase struct {
	CaseSummary
	State           string // for forms to send back
	Mode            int    // 1 to 4; 0 while it is not known whether an AI speaks for the customer
	OpenedBy        event.Actor
	HasAgent        bool
	Operator        casefile.Operator
	ResponsibleRole string
	LinkedBy        *event.Actor
	LinkBasis       string
	LinkGrant       string // set if the link reaches only as far as a grant

	CanRelink    bool   // CorrectAccount applies
	AskRecording bool   // a declaration says that recording needs consent
	Conversation bool   // the customer is talking to the company's own agent
	IdentifiedBy string // how the company's server knows them, if it does

	Consumer    *sh.Document // nil if there is none, or it was erased
	Bindings    []sh.Binding
	Declaration Declaration
	Known       intake.Answers

	Language *lang.Language // the customer's
	Aloud    Declaration    // in that language, to read out

	Details  []StaffRequest
	Holds    []*casefile.Hold // the case's own, and the open ones that follow its account; close one by its CaseID
	Held     []HeldResource   // that its own open holds name
	Grants   []GrantState     // of the linked account
	Closure  *Closure
	Timeline []event.Entry // oldest first
}

// ForStaff returns everything about the case but its Timeline.
func (s Reader) ForStaff() StaffCase {
	booked := s.Records.EntriesOf(s.Case.Account())
	c := s.Case
	v := StaffCase{CaseSummary: s.Summary(), OpenedBy: c.OpenedBy, HasAgent: c.TokenDigest != "", Closure: s.closure(),
		ResponsibleRole: s.responsibleRole(s.handedOver()), Holds: s.AllHolds(), Consumer: s.Consumer(),
		Operator: c.Operator, Declaration: s.Declaration(), Known: s.Known()}
	if v.Consumer != nil {
		v.Bindings = []sh.Binding{v.Consumer.Binding(sh.Consumer)}
	}
	v.Bindings, v.Mode = append(v.Bindings, s.Policy.Company.Binding(sh.Company)), s.mode(v.Known.AIStatus)
	v.CanRelink, v.AskRecording = c.Closure == nil && s.CheckRelinkable() == nil, s.RecordingNeedsConsent()
	v.State, v.Conversation, v.IdentifiedBy = c.State(""), c.Conversation != nil, c.IdentifiedBy()
	v.Held, v.Language, v.Aloud = s.heldResources(), s.Language, v.Declaration
	if s.Language != lang.English {
		v.Aloud = s.declarationIn(s.Language)
	}
	if l := c.Link; l != nil {
		v.LinkedBy, v.LinkBasis, v.LinkGrant, v.Grants = &l.By, l.Basis, l.Grant, s.grants(l.Account)
	}
	for _, r := range c.Requests {
		detail := s.staffRequest(r, v.Holds)
		detail.Progress = s.staffProgress(r)
		detail.OnResource, detail.OnAccount = s.bookedAround(r, booked)
		v.Details = append(v.Details, detail)
	}
	return v
}

// mode follows from who speaks for each side. It describes the case and changes no check (§2).
func (s Reader) mode(customer sh.AIStatus) int {
	opener := s.Case.OpenedBy.Party
	companyAI := opener == event.CompanyAgent || opener == event.CompanyApp || opener == event.Agent && values.OrZero(s.Policy.Company.Disclosure).AIStatus == sh.AI
	mode := map[sh.AIStatus]int{sh.Human: 1, sh.AI: 3}[customer]
	if mode != 0 && companyAI {
		mode++
	}
	return mode
}
