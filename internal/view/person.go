package view

import (
	"slices"

	"github.com/handfast/handfast/assess"
	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/connect"
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/intake"
	"github.com/handfast/handfast/internal/lang"
	"github.com/handfast/handfast/internal/reason"
	"github.com/handfast/handfast/internal/say"
	"github.com/handfast/handfast/internal/values"
	"github.com/handfast/handfast/policy"
	"github.com/handfast/handfast/sh"
)

// Person is the account holder's page for a case. Someone may be reading over their shoulder, so like the agent's
// view it shows a private concern as a staff review.
type Person struct {
	CaseID   string
	Language *lang.Language // nil until they are known to have a part in the case, since its language is a fact about it
	Relation casefile.Relation
	// Continue is set if there is nothing to decide until they have pressed that button.
	Continue *Continue

	// Askable is what a Stranger can ask for in a case of their own, if another account may have taken this one.
	Askable *policy.Action

	// Unless they are the Holder or a Representative, nothing below is set, save what forVisitor and Claiming say.
	Ownership           string // for Caller.Showing
	State, AccountState string // for the forms that change the answers and grant a mandate
	Means               Means
	CanStepUp           bool // the provider has a strong sign-in
	CanEnrol            bool // passkeys can be used here
	ByAgent             bool // an agent runs this browser, so it has no Means
	Claimed             bool // a visitor has said that the agent is theirs, so Request has its terms
	Linked              bool
	Closed              bool
	Erased              bool // who asked, and what was said, is no longer kept
	OpenedBy            event.Party
	HasAgent            bool   // somebody holds the case token, which "not mine" would end
	AgentKey            string // set if the agent has proved a key, so that it can be granted a mandate
	Mandated            bool   // the case has standing authority already
	Disowned            bool   // they have said before that the agent with this key is not theirs
	CanUnlink           bool   // they can still say that this is the wrong account

	Operator     casefile.Operator
	Connection   *casefile.Connection // set if the agent is an assistant that was connected to the account
	Disconnected bool                 // and has been disconnected since
	Declaration  Declaration
	Known        intake.Answers // what has been said so far, to fill a form with
	Refusals     []string       // every boundary in force, in words
	Request      *PersonRequest // nil if the case has none to show
	Progress     Progress       // of the case, for when it has no Request
	Others       []RequestSummary
	WithStaff    bool
	ForAnother   bool   // it is with staff for another request, and not for the one shown
	Kept         []Kept // what is kept, whatever the declaration asks
}

// Means is what a person can approve, widen or grant with.
type Means string

// The means.
const (
	OwnSignIn  Means = "sign_in"
	OwnPasskey Means = "passkey"
	NoMeans    Means = "none" // only through staff
)

// Continue is what that button gives.
type Continue struct {
	casefile.Permission
	State string // for its form to carry
}

// Listing is the resources that a person can pick a request's from.
type Listing struct {
	Resources []connect.Resource
	NoAnswer  bool
}

// PersonRequest is one request, with the terms as they would stand if the person linked the case now.
type PersonRequest struct {
	RequestSummary
	Terms        *Terms // nil until terms can be worked out
	Reasons      []sh.Reason
	Why          []say.Phrase      `json:"-"` // each of those, in words for the customer
	Crossed      []string          // their own boundaries that it breaks
	TicksSettle  bool              // ticking the unclear sentences clears every BOUNDARY_UNCLEAR
	Alternatives []string          // titles
	Instead      map[string]string // the titles of the actions that they can choose in its place, by type
	Listing      *Listing          // set if it is for them to pick its resource
	OrElse       string            // the one of those that its agent named as a second choice
	InPlaceOf    string            // the title of the first choice that was refused, if this is the second
	CanUnpick    bool
	Reply        casefile.Reply
	Execution    Execution
	Stopped      bool // it is denied, has ended or has failed, so nobody pays under its terms
	MayBeDone    bool // a restore may have lost the record of its being carried out
	Approved     bool
	CanApprove   bool
	CanWithdraw  bool
	Shown        string // to send back with Approve or Link

	Carried    []string // boundaries confirmed in earlier cases; set if the request is blocked and the holder could lift them
	CarriedRef string
	CompanyRef string // the back office's own reference, if the request spelt it another way
}

// ForPerson returns the case as a signed-in person sees it, without its Request.
func (s Reader) ForPerson(tie casefile.Tie, subject *casefile.Request) Person {
	c := s.Case
	if tie.Relation == casefile.Unproven {
		return s.forVisitor(subject)
	}
	if !tie.Relation.Established() {
		return Person{CaseID: c.ID, Relation: tie.Relation, Continue: s.toContinue(tie, subject)}
	}
	v := Person{CaseID: c.ID, Language: s.Language, Relation: tie.Relation, Continue: s.toContinue(tie, subject), Linked: c.Link != nil, Closed: c.Closure != nil, Erased: c.Erased(),
		OpenedBy: c.OpenedBy.Party, HasAgent: c.TokenDigest != "", AgentKey: c.AgentKey, Mandated: s.UnderAuthority(),
		Operator: c.Operator, Declaration: s.Declaration(), Known: s.Known(), WithStaff: s.awaitsStaff(), Kept: RetentionTerms(s.Policy, s.Language)}
	v.Disowned, v.CanUnlink, v.Connection = s.HasDisownedAgent(tie.Account), s.CanUnlink(), c.Connection
	v.Disconnected = s.Disconnected()
	v.State, v.AccountState = c.State(""), s.AccountState(s.Actor.ID)
	v.Progress = s.caseProgress()
	if c.Conversation != nil {
		v.OpenedBy = event.CompanyAgent
	}
	if doc := s.Consumer(); doc != nil {
		v.Refusals = s.worded(intake.Refusals(&doc.Declaration), nil)
	}
	for _, r := range c.Requests {
		// A representative sees only the kinds of request that they are registered for.
		if r != subject && (tie.Grant == nil || tie.Grant.Covers(r)) {
			v.Others = append(v.Others, s.listed(r, subject))
			v.ForAnother = v.ForAnother || subject != nil && s.NeedOf(subject) == "" && s.NeedOf(r) != ""
		}
	}
	return v
}

func (s Reader) toContinue(tie casefile.Tie, r *casefile.Request) *Continue {
	mayBeStranger := tie.Relation == casefile.NotLookedUp
	lacking := tie.Relation.Established() && r != nil && r.Waiting() && (s.Lacks(r) || s.Unpicked(r) && !s.MayList(r))
	if !mayBeStranger && !lacking {
		return nil
	}
	p := s.Permission()
	if mayBeStranger || s.Case.OpenedBy.Party == event.Person { // who is asking for themselves
		p.Actions = nil
	}
	return &Continue{p, s.Case.State("")}
}

// requestForPerson returns a request as a person who acts for its owner sees it.
func (s Reader) requestForPerson(tie casefile.Tie, r *casefile.Request) *PersonRequest {
	v := &PersonRequest{RequestSummary: s.requestSummary(r), Terms: s.terms(r), Execution: executionOf(r), Reply: r.Reply,
		Approved: r.Live() && r.Verdict.Approved, CanWithdraw: r.Waiting() && r.Acceptance != nil || s.ReadingCanEnd(r),
		Crossed: s.worded(r.Verdict.Crossed, r), CompanyRef: r.CompanyRef, TicksSettle: assess.SettledByApproving(r.Verdict.Reasons, r.Verdict.Unclear)}
	if i := slices.IndexFunc(s.Case.Requests, func(first *casefile.Request) bool { return first.FollowedBy == r.ID && s.Case.FellBack(first) }); i >= 0 {
		v.InPlaceOf = s.Policy.Title(s.Case.Requests[i].Asked.ActionType)
	}
	v.MayBeDone = r.Execution == nil && s.PredatesRestore()
	// A concern takes the button away. So does every other private hold, or the page would tell them apart.
	v.CanApprove = r.Approvable() && r.Verdict.Disguise == nil
	v.Stopped = r.Execution == nil && !r.Waiting() || v.Status == casefile.Failed || v.Status == casefile.Reversed
	if _, v.Reasons = r.ForAgents(); r.Live() && nothingLeft(r) {
		v.Reasons, v.Crossed = values.Filter(v.Reasons, isRule), nil
	}
	for _, why := range v.Reasons {
		v.Why = append(v.Why, forHolder(why, &r.Verdict))
	}
	for _, actionType := range r.Verdict.Others {
		if action := s.Policy.Actions[actionType]; action != nil {
			v.Alternatives = append(v.Alternatives, action.Title)
		}
	}
	if tie.Relation == casefile.Holder {
		v.Carried, v.CarriedRef = s.liftable(r)
	}
	return v
}

// liftable describes the boundaries from earlier cases, if a boundary or limit is in this request's way.
func (s Reader) liftable(r *casefile.Request) (said []string, ref string) {
	if !r.Live() || s.Case.Link == nil || nothingLeft(r) ||
		!r.Verdict.Has(reason.BoundaryConflict, reason.BoundaryUnclear, reason.LimitExceeded, reason.LimitUnclear) {
		return nil, ""
	}
	carried := s.Carried(r)
	for _, d := range carried {
		for _, boundary := range intake.Refusals(&d) {
			said = values.AddOnce(said, boundary)
		}
	}
	return s.worded(said, r), ident.Fingerprint(carried)
}

// worded puts boundaries into the reader's language. r is the request that they bear on, and may be nil.
func (s Reader) worded(boundaries []string, r *casefile.Request) []string {
	if len(boundaries) == 0 || s.readers() == lang.English { // which spares reading the declarations
		return boundaries
	}
	return intake.Worded(boundaries, s.readers(), s.declarations(r)...)
}

// declarations returns the customer's own: the case's, any revision that waits, and those that r carries from earlier cases.
func (s Reader) declarations(r *casefile.Request) (all []sh.Declaration) {
	for _, doc := range []*sh.Document{s.Consumer(), s.Document(s.Case.Pending)} {
		if doc != nil {
			all = append(all, doc.Declaration)
		}
	}
	if r != nil && s.Case.Link != nil {
		all = append(all, s.Carried(r)...)
	}
	return all
}
