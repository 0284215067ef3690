package web

import (
	"net/http"
	"net/url"
	"slices"

	"github.com/handfast/handfast/assess"
	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/intake"
	"github.com/handfast/handfast/internal/lang"
	"github.com/handfast/handfast/internal/next"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/say"
	"github.com/handfast/handfast/internal/view"
	"github.com/handfast/handfast/internal/web/page"
	"github.com/handfast/handfast/sh"
)

var (
	casePage     = parse("case", "decision", "more")
	strangerPage = parse("stranger")
	visitorPage  = parse("visitor", "decision")
)

func (v visit) at() gate.RequestRef {
	return gate.RequestRef{CaseID: v.r.PathValue("case"), RequestID: v.r.PathValue("request")}
}

// pathTo returns the address of one of a case's pages.
func pathTo(name string, at gate.RequestRef) string {
	path := "/" + name + "/" + url.PathEscape(at.CaseID)
	if at.RequestID != "" {
		path += "/" + url.PathEscape(at.RequestID)
	}
	return path
}

// caseView is a case as its pages show it.
type caseView struct {
	view.Person
	Concerns []view.ConcernInfo
	CanList  bool // a stranger can be shown their own resources
}

func (c caseView) language() *lang.Language { return c.Language }

// inCase reads the case for a handler. Somebody else's case or resource, and an invented one, get one neutral page.
func (s *site) inCase(handle func(visit, caseView) error) func(visit) error {
	return func(v visit) error {
		seen, err := s.gate.PersonPage(v.r.Context(), v.caller, v.at())
		if err != nil && refuse.KindOf(err) != refuse.NotFound {
			return err
		}
		if seen.Means == view.OwnPasskey {
			page.AllowScript(v.w)
		}
		if c := (caseView{Person: seen, Concerns: view.Concerns(s.gate.Policy())}); c.Visiting() {
			s.render(v.w, v.r, visitorPage, c.visitTitle(), c, v.refusal)
			return nil
		}
		if !seen.Relation.Established() {
			return s.renderUnknown(v, seen, v.refusal)
		}
		return handle(v, caseView{Person: seen})
	}
}

// unknownOwner is what the page says while nothing of the case may be shown.
var unknownOwner = map[casefile.Relation]struct {
	title  say.Message
	status int
}{
	casefile.Stranger:    {"There is nothing here for this account", http.StatusNotFound},
	casefile.NotLookedUp: {"May we check that this is yours?", http.StatusOK},
	casefile.ForStaff:    {"Our staff need to identify you first", http.StatusOK},
	casefile.NoAnswer:    {"We cannot check this just now", http.StatusServiceUnavailable},
}

func (s *site) renderUnknown(v visit, seen view.Person, refusal error) error {
	frame, relation := s.frame(v.r), seen.Relation
	frame.Title, frame.Status = string(unknownOwner[relation].title), unknownOwner[relation].status
	frame.Data = caseView{Person: view.Person{CaseID: v.at().CaseID, Relation: relation, Continue: seen.Continue, Askable: seen.Askable},
		Concerns: view.Concerns(s.gate.Policy()), CanList: seen.Askable == nil && s.gate.Offers(gate.OfResources)}
	if refuse.KindOf(refusal) == refuse.Conflict && relation == casefile.NotLookedUp {
		frame = s.kit.Explain(v.r, frame, refusal)
	}
	s.kit.Render(v.w, v.r, strangerPage, frame)
	return nil
}

func (s *site) showCase(v visit, c caseView) error {
	c.Concerns = view.Concerns(s.gate.Policy())
	s.render(v.w, v.r, casePage, c.Headline().Title, c, v.refusal)
	return nil
}

// Visiting reports whether nothing shows that the request is this person's, or anybody else's.
func (c caseView) Visiting() bool { return c.Relation == casefile.Unproven }

func (c caseView) visitTitle() say.Message {
	switch {
	case c.Continue != nil:
		return "Did your agent send you this link?"
	case c.Request.Listing != nil:
		return "Which one is this about?"
	case !c.Claimed:
		return "Did your own agent ask for this?"
	}
	return c.Headline().Title
}

// Path names the request that is shown, so that a form cannot reach one that was made after it.
func (c caseView) Path(name string) string {
	at := gate.RequestRef{CaseID: c.CaseID}
	if c.Request != nil {
		at.RequestID = c.Request.ID
	}
	return pathTo(name, at)
}

// Open reports whether the request is still to be decided or carried out.
func (c caseView) Open() bool {
	r := c.Request
	return r != nil && r.Status == casefile.NotStarted && r.Ended == "" && (r.Terms != nil || r.Decision != sh.Allow)
}

// NeedsAnswers reports whether the gate has a question that must be answered.
func (c caseView) NeedsAnswers() bool {
	return c.CanDecline() && !c.Request.CanApprove && !c.reviewed() && c.Continue == nil && c.Declaration.Pending == nil &&
		slices.ContainsFunc(c.Declaration.Questions, func(q intake.Question) bool { return !q.Optional })
}

// CanLink offers "this is my agent" where approving, which would link the case too, is not possible.
func (c caseView) CanLink() bool {
	return c.Open() && !c.Request.CanApprove && c.Continue == nil && c.Request.Listing == nil &&
		(c.Request.Progress.Step == next.Link || !c.Linked && (c.Request.Decision == sh.Deny || !c.reviewed()))
}

// MustTellAgent reports whether the request is denied, which its agent cannot learn until the case is linked.
func (c caseView) MustTellAgent() bool {
	return c.CanLink() && c.ThirdParty() && c.Request.Progress.State == next.DeniedUnheard
}

// CanContinue keeps that button from somebody who has asked for help.
func (c caseView) CanContinue() bool { return c.Continue != nil && c.Open() && !c.reviewed() }

// CanPick reports whether the person is to choose what the request is about.
func (c caseView) CanPick() bool {
	return c.Open() && c.Request.Listing != nil && c.Continue == nil && !c.reviewed()
}

// ThirdParty reports whether an agent other than the company's own holds the case.
func (c caseView) ThirdParty() bool { return c.HasAgent && c.OpenedBy != event.CompanyAgent }

// Next returns another request in the case that waits for the person, once this one does not.
func (c caseView) Next() *view.RequestSummary {
	i := slices.IndexFunc(c.Others, func(r view.RequestSummary) bool {
		return r.ForHolder() && r.Progress.State != next.NotFoundInList // a slip must not lead them on to a second refund
	})
	if i < 0 || c.Open() && (c.Request.CanApprove || c.CanContinue() || c.CanPick()) {
		return nil
	}
	return &c.Others[i]
}

// CanDecline reports whether there is something to say no to.
func (c caseView) CanDecline() bool {
	return c.Open() && c.Request.Decision != sh.Deny && !c.Visiting()
}

// CanGrant reports whether the agent could be given a standing mandate.
func (c caseView) CanGrant() bool {
	return c.AgentKey != "" && c.Declaration.SHA256 != "" && c.Relation == casefile.Holder && !c.Mandated && !c.Closed
}

// reviewed reports whether what happens next is for staff to say.
func (c caseView) reviewed() bool {
	if c.Request == nil {
		return c.WithStaff
	}
	return c.Request.Decision == sh.Escalate || slices.ContainsFunc(c.Request.Reasons, func(r sh.Reason) bool {
		return r.Code == assess.CodeReviewRequired
	})
}
