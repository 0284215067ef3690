package view

import (
	"cmp"
	"strings"
	"time"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/next"
	"github.com/handfast/handfast/internal/values"
	"github.com/handfast/handfast/policy"
	"github.com/handfast/handfast/sh"
)

// CaseSummary is a line in a list of cases.
type CaseSummary struct {
	ID                     string
	Account                string
	OpenedAt               time.Time
	Closed                 bool
	Needs                  []casefile.Need // most urgent first
	Urgent                 bool
	Role                   string // whose work the first need is
	Assignee, AssigneeName string
	QueuedAt               time.Time
	ReviewAt               time.Time
	Requests               []RequestSummary
	HeldOnly               []string // for staff: the resources that its holds name, and none of its requests still does
}

// RequestSummary is a request in a list of cases.
type RequestSummary struct {
	ID          string
	ActionType  string // a claim, if Title is empty
	Title       string
	ResourceRef string // a claim
	Resource    string // the company's own words for it, if the policy gives any
	Financial   *sh.Financial
	Payment     policy.Payment // who pays whom, once there is a proposal
	Decision    sh.Decision
	Status      casefile.Status
	Ended       casefile.Ending
	Checked     bool     // the back office knows the resource by that reference
	Progress    Progress // left out of staff's lists
	FollowedBy  string   // the request that came in its place
}

// AsSummary lets a template pass on the summary, whatever holds it.
func (r RequestSummary) AsSummary() RequestSummary { return r }

// ForHolder reports whether the request waits for the account holder to do something.
func (r RequestSummary) ForHolder() bool { return r.Progress.Step.Acts() }

// Summary returns the case as a line in a list. For staff it reads no records.
func (s Reader) Summary() CaseSummary {
	c := s.Case
	v := CaseSummary{ID: c.ID, Account: c.Account(), OpenedAt: c.OpenedAt, Closed: c.Closure != nil, QueuedAt: c.QueuedAt}
	if s.Actor.Party != event.Person {
		v.Needs, v.ReviewAt = s.Needs()
		for _, ref := range values.Without(c.HeldResources(), c.Resources()) {
			v.HeldOnly = append(v.HeldOnly, s.spelling(ref))
		}
		v.Role, v.Assignee, v.AssigneeName = s.RoleNeeded(), c.Assignee, c.Desk.Name
		v.Urgent = len(v.Needs) > 0 && v.Needs[0].Urgent()
	}
	for _, r := range c.Requests {
		v.Requests = append(v.Requests, s.listed(r, nil))
	}
	return v
}

// listed is requestSummary, for a request whose own page the reader is not on. opened is the one that they are on, or nil.
func (s Reader) listed(r, opened *casefile.Request) RequestSummary {
	line := s.requestSummary(r)
	// Until they have opened it, it may be about somebody else's resource, or about none.
	if line.ForHolder() && s.Case.Link == nil && s.Case.Owners[r.Resource()] == "" && (opened == nil || opened.Resource() != r.Resource()) {
		line.Progress = s.progressOf(next.NotOpened)
	}
	return line
}

func (s Reader) requestSummary(r *casefile.Request) RequestSummary {
	v := RequestSummary{ID: r.ID, ActionType: r.Asked.ActionType, ResourceRef: r.Asked.ResourceRef,
		Status: cmp.Or(values.OrZero(r.Execution).Status, casefile.NotStarted), Ended: r.Ended}
	v.Decision, _ = r.ForAgents()
	v.Checked = r.Picked || r.Offer != nil && !s.Creates(r)
	if s.Actor.Party != event.StaffMember {
		v.Progress = s.progress(r)
	}
	if later := s.Case.Successor(r); later != nil {
		v.FollowedBy = later.ID
	}
	if action := s.Action(r); action != nil {
		v.Title = action.Title
		if o := r.Offer; o != nil {
			v.Payment = action.Payment(o.Proposal.Terms, r.Amount())
			if label := o.Labels[policy.ResourceRef][r.Asked.ResourceRef]; label != "" || action.ResourceTitle != "" {
				v.Resource = strings.TrimSpace(s.readers().Own(action.ResourceTitle) + " " + cmp.Or(label, r.Asked.ResourceRef))
			}
		}
	}
	if !nothingLeft(r) {
		v.Financial = r.StatedAmount()
	}
	return v
}
