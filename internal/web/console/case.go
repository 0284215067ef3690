package console

import (
	"fmt"
	"slices"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/staff"
	"github.com/handfast/handfast/internal/values"
	"github.com/handfast/handfast/internal/view"
	"github.com/handfast/handfast/policy"
)

type casePage struct {
	*view.StaffCase
	Private  bool // an open hold is hidden from the agent
	Cards    []holdCard
	Requests []requestCard

	Take, Pass *form // nil unless it is in the queue

	Asks     []*form // one for each action
	AskFirst bool    // nothing has been asked for yet
	Next     *form   // for the case as a whole, if no request has a step
	More     []*form
	Passkeys *passkeyCard
}

// Passed returns the event by which a colleague passed the case on, if it has a note and the case has not changed hands since.
func (p casePage) Passed() *event.Entry {
	for _, e := range slices.Backward(p.Timeline) {
		if e.Class == event.Process && e.Name == "assigned" {
			if e.Quote == "" || p.Assignee == "" {
				break
			}
			return &e
		}
	}
	return nil
}

// About returns the request that an event concerns, if the case has more than one.
func (p casePage) About(requestID string) *view.StaffRequest {
	i := slices.IndexFunc(p.Details, func(r view.StaffRequest) bool { return r.ID == requestID })
	if i < 0 || len(p.Details) == 1 {
		return nil
	}
	return &p.Details[i]
}

// holdCard is a hold, with its scope in words.
type holdCard struct {
	*casefile.Hold
	Covers     []string // titles of actions; none means all
	On         []string // its resources, as the requests spelt them
	ReportedOn []string // likewise, those in whose history it stands as a report
	Elsewhere  bool     // it was raised in another case
	Overdue    bool
	Known      []view.HeldResource // of its resources, in its own case
	Form       *form
}

func (v *visit) holdCard(h *casefile.Hold, caseID string, cases ...view.CaseSummary) holdCard {
	card := holdCard{Hold: h, Covers: v.titles(h.Actions), Elsewhere: h.CaseID != caseID,
		Overdue: h.Open() && v.gate.Now().After(h.ReviewAt)}
	for _, ref := range h.Resources {
		card.On = append(card.On, spelt(ref, h, cases))
	}
	for _, ref := range h.Reported {
		card.ReportedOn = append(card.ReportedOn, spelt(ref, h, cases))
	}
	return card
}

// spelt finds how a reference was written, since a hold keeps it in lower case.
func spelt(ref ident.Ref, h *casefile.Hold, cases []view.CaseSummary) string {
	if ident.RefOf(h.Named) == ref {
		return h.Named
	}
	for _, c := range cases {
		for _, r := range c.Requests {
			if ident.RefOf(r.ResourceRef) == ref {
				return r.ResourceRef
			}
		}
	}
	return string(ref)
}

// titles names action types for people.
func (v *visit) titles(actionTypes []string) (titles []string) {
	for _, name := range actionTypes {
		titles = append(titles, v.gate.Policy().Title(name))
	}
	return titles
}

// caseBuilder builds the page of one case.
type caseBuilder struct {
	*visit
	view   view.StaffCase
	policy *policy.Policy
	guided bool           // some step is marked Next
	placed map[*form]bool // a form is shown once, however many requests wait for it
}

func (c *caseBuilder) ref(r *view.StaffRequest) gate.RequestRef {
	return gate.RequestRef{CaseID: c.view.ID, RequestID: r.ID}
}

func (c *caseBuilder) erased() bool { return c.view.Closure != nil && c.view.Closure.Erased }

// freshKey is an idempotency key that no request in the case has yet.
func (c *caseBuilder) freshKey() string { return fmt.Sprintf("console-%d", len(c.view.Details)) }

func (v *visit) caseScreen() (screen, error) {
	seen, err := v.gate.StaffCase(v.ctx, v.caller, v.r.PathValue("case"))
	if err != nil {
		return screen{}, err
	}
	v.language = seen.Language
	c := &caseBuilder{visit: v, view: seen, policy: v.gate.Policy(), placed: map[*form]bool{}}
	p := casePage{StaffCase: &c.view, AskFirst: len(seen.Details) == 0}
	whole := c.caseForms()
	for _, h := range seen.Holds {
		card := v.holdCard(h, seen.ID, seen.CaseSummary)
		if h.Open() {
			card.Form, p.Private = c.holdForm(h), p.Private || h.Private
			card.Form.Fallback = c.fallback()
			c.placed[card.Form] = true
			card.Known = values.Filter(seen.Held, func(r view.HeldResource) bool { return slices.Contains(h.Resources, r.Ref) })
		}
		p.Cards = append(p.Cards, card)
	}
	for _, r := range unfinishedFirst(seen.Details) {
		p.Requests = append(p.Requests, c.requestCard(r))
	}
	if !seen.Closed {
		for i, action := range askableActions(c.policy) {
			p.Asks = append(p.Asks, c.requestForm(fmt.Sprintf("ask-%d", i), action))
		}
	}
	if p.Take, p.Pass, err = c.assignForms(); err != nil {
		return screen{}, err
	}
	if p.Passkeys, err = v.passkeyCard(seen.Account); err != nil {
		return screen{}, err
	}
	p.Next = c.nextForCase()
	p.AskFirst = p.AskFirst && !c.guided
	p.More = c.unplaced(whole)
	if readOnly := v.without(staff.Care); readOnly != "" {
		p.Take, p.Pass = nil, nil
		for _, f := range v.forms {
			f.Blocked = readOnly
		}
	}
	return screen{"case", "Case " + ident.Reference(seen.ID), p}, nil
}

// caseForms adds the forms that belong to no one request.
func (c *caseBuilder) caseForms() (forms []*form) {
	v := &c.view
	concern := c.concernForm(c.unlinkedWarning(), func(raised casefile.Concern) error {
		return errorOf(c.gate.RaiseConcern(c.ctx, c.caller, v.ID, raised))
	})
	if v.Closed {
		if v.Account == "" && slices.ContainsFunc(v.Holds, (*casefile.Hold).Open) {
			forms = append(forms, c.linkForm())
		}
		return append(forms, concern, c.noteForm())
	}
	if v.Declaration.Status == "draft" {
		forms = append(forms, c.confirmForm())
	}
	forms = append(forms, c.intakeForm())
	if v.Declaration.Pending != nil {
		agree, discard := c.revisionForms()
		forms = append(forms, agree, discard)
	}
	if v.Account == "" || v.LinkGrant != "" {
		forms = append(forms, c.linkForm())
	}
	if v.CanRelink {
		forms = append(forms, c.correctAccountForm())
	}
	restrict := c.restrictForm(c.unlinkedWarning(), func(r casefile.Restriction) error { return c.gate.Restrict(c.ctx, c.caller, v.ID, r) })
	forms = append(forms, concern, restrict, c.handoverForm(), c.noteForm(), c.reassessForm(), c.declareForm())
	if v.Declaration.Status == "none" {
		forms = append(forms, c.noQuestionsForm())
	}
	if v.HasAgent {
		forms = append(forms, c.disownForm())
	}
	return append(forms, c.closeForm())
}

func (c *caseBuilder) unplaced(forms []*form) []*form {
	return slices.DeleteFunc(forms, func(f *form) bool { return f == nil || c.placed[f] })
}

// unfinishedFirst orders requests: those that are unfinished, then the rest, each newest first.
func unfinishedFirst(details []view.StaffRequest) []*view.StaffRequest {
	var unfinished, finished []*view.StaffRequest
	for i := range slices.Backward(details) {
		if r := &details[i]; isFinished(r) {
			finished = append(finished, r)
		} else {
			unfinished = append(unfinished, r)
		}
	}
	return append(unfinished, finished...)
}
