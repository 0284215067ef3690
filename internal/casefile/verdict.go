package casefile

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/assess"
	"github.com/handfast/handfast/internal/due"
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/reason"
	"github.com/handfast/handfast/internal/values"
	"github.com/handfast/handfast/sh"
)

// Verdict is the latest decision on a request.
type Verdict struct {
	Decision sh.Decision     `json:"decision"`
	Reasons  []assess.Reason `json:"reasons,omitzero"`
	// Disguise is what agents are shown instead, while a private hold affects the request.
	Disguise      *Disguise `json:"cover,omitzero"`
	Assessment    string    `json:"assessment,omitzero"` // empty until there is a proposal
	Basis         string    `json:"basis,omitzero"`      // fingerprint of what was last logged
	Approved      bool      `json:"approved,omitzero"`   // a person's approval is good evidence
	UnderStanding bool      `json:"standing,omitzero"`   // standing authority is good evidence
	Concerned     bool      `json:"concerned,omitzero"`  // a concern covers it
	InChat        bool      `json:"in_chat,omitzero"`    // a confirmation in the company's chat window would approve it
	Ready         bool      `json:"ready,omitzero"`      // allowed and accepted
	Unclear       []string  `json:"unclear,omitzero"`
	Crossed       []string  `json:"crossed,omitzero"`
	CrossedErased bool      `json:"crossed_erased,omitzero"` // it had some Crossed, which were the customer's own words
	Earlier       []Earlier `json:"earlier,omitzero"`
	Grounds       []string  `json:"grounds,omitzero"`  // what a reviewer must have seen: earlier actions, and any restore
	Reported      bool      `json:"reported,omitzero"` // an unverified report names its resource
	Blocker       *Blocker  `json:"blocker,omitzero"`
	Advice        []string  `json:"advice,omitzero"`
	Notes         []string  `json:"notes,omitzero"`    // for staff alone
	OfferFault    string    `json:"-"`                 // which fact or formula kept the policy from making an offer, without any value
	Currency      string    `json:"currency,omitzero"` // that it is paid in, if that is known while no proposal has an amount
	CurrencyFault error     `json:"-"`                 // set if money was given in another
	Others        []string  `json:"alternatives,omitzero"`
}

// Disguise is a decision as it would be with a staff review in place of each private hold.
type Disguise struct {
	Decision sh.Decision `json:"decision"`
	Reasons  []sh.Reason `json:"reasons"`
}

// Has reports whether any reason has one of the codes.
func (v Verdict) Has(codes ...string) bool {
	return slices.ContainsFunc(v.Reasons, func(r assess.Reason) bool { return slices.Contains(codes, r.Code) })
}

func (v Verdict) effect(effect sh.Decision) bool {
	return slices.ContainsFunc(v.Reasons, func(r assess.Reason) bool { return r.Effect == effect })
}

// Denied is true even when safeguarding takes precedence: escalating erases no denial.
func (v Verdict) Denied() bool { return v.effect(sh.Deny) }

// Public returns the true reasons in the standard's form.
func (v Verdict) Public() []sh.Reason { return assess.Result{Reasons: v.Reasons}.Public() }

// Codes returns each of the reasons' codes once.
func Codes(reasons []sh.Reason) (codes []string) {
	for _, why := range reasons {
		codes = values.AddOnce(codes, why.Code)
	}
	return codes
}

// basis tells whether a decision, or what it was made on, has changed.
func (v Verdict) basis(inputs ...string) string {
	return ident.Digest([]byte(strings.Join(slices.Concat([]string{string(v.Decision)}, Codes(v.Public()), inputs), "\n")))[:32]
}

func (v Verdict) summary() string {
	if len(v.Reasons) == 0 {
		return "Decided: " + string(v.Decision) + "."
	}
	return "Decided: " + string(v.Decision) + " (" + strings.Join(Codes(v.Public()), ", ") + ")."
}

// EarlierKeys names the earlier actions that an approver is shown.
func (v Verdict) EarlierKeys() (keys []string) {
	for _, e := range v.Earlier {
		keys = append(keys, e.Key)
	}
	return keys
}

// GroundsDigest is for a reviewer to send back, to show which Grounds they saw.
func (v Verdict) GroundsDigest() string {
	if len(v.Grounds) == 0 {
		return ""
	}
	return ident.Fingerprint(v.Grounds)
}

// ForAgents is the request's decision as agents may know it.
func (r *Request) ForAgents() (sh.Decision, []sh.Reason) {
	v := r.Verdict
	switch {
	case r.Ended == Answered, r.Ended == "" && r.Execution != nil: // a restore can lose the verdict that it was sent under
		return sh.Allow, []sh.Reason{}
	case r.Ended != "" && !r.KeepsDenial():
		return sh.Deny, []sh.Reason{r.Ended.Reason()}
	case v.Disguise != nil:
		return v.Disguise.Decision, v.Disguise.Reasons
	}
	return v.Decision, v.Public()
}

// SetVerdict records a decision. retry is whether something that it waits for may clear by itself.
func (s *Step) SetVerdict(r *Request, v Verdict, retry bool) {
	v.Assessment, v.Basis = r.Verdict.Assessment, r.Verdict.Basis
	s.CountOnce(r, event.TallyDecisions+string(v.Decision))
	if v.Denied() {
		// Whoever was told "no" may have moved on, so it must not go ahead later on the old agreement.
		r.dropAgreement()
		v.Approved = false
		// A concern is in the queue already, and a second sign of it would give a private one away.
		if (v.Has(reason.FallbackTriggered) || v.effect(sh.Escalate) && !v.Concerned) && !r.Referred {
			r.Attention, r.Referred = NeedReferral, true
		}
	}
	r.Verdict, r.stale, r.renewed = v, false, false
	s.ScheduleRetry(r, retry && !v.Denied())
}

// LogPreview logs the verdict on a request that has no proposal, if it has changed.
// Only public information is allowed without one, and it is answered here.
func (s *Step) LogPreview(r *Request, writeUp func() sh.Assessment) {
	if r.Verdict.Decision == sh.Allow {
		r.Answer = cmp.Or(s.Action(r).Answer, s.Action(r).Meaning)
	}
	if basis := r.Verdict.basis(); basis != r.Verdict.Basis {
		r.Verdict.Basis = basis
		s.log(event.Previewed, entry{request: r.ID, text: r.Verdict.summary(), data: writeUp()})
		s.noteDecided(r)
	}
}

func (s *Reader) basisOf(r *Request) string {
	return r.Verdict.basis(r.Offer.Proposal.ID, s.Case.DeclarationDigest(), s.Policy.SHA256)
}

// Logged reports whether the log has the verdict on a request's proposal as it now stands.
func (s *Reader) Logged(r *Request) bool { return s.basisOf(r) == r.Verdict.Basis }

// LogAssessment logs the decision behind a request's verdict.
func (s *Step) LogAssessment(r *Request, b *Bundle) {
	v := &r.Verdict
	v.Basis, v.Assessment = s.basisOf(r), b.Assessment.ID
	s.log(event.Assessed, entry{ref: v.Assessment, request: r.ID, text: v.summary(), data: b})
	s.noteDecided(r)
}

// ScheduleRetry has a worker assess the request again, a little later each time, or stops that.
func (s *Step) ScheduleRetry(r *Request, retry bool) {
	switch {
	case !retry:
		r.RetryAt, r.Retries = time.Time{}, 0
	case !r.RetryAt.After(s.Now):
		r.RetryAt = s.Now.Add(due.Backoff(r.Retries, 10*time.Minute))
		r.Retries++
	}
}

// Earlier is an action like the one asked for, or another remedy for its resource, that has been sent or carried out.
type Earlier struct {
	Key        string        `json:"key"`
	ActionType string        `json:"action_type,omitzero"`
	Title      string        `json:"title,omitzero"`
	At         time.Time     `json:"at"`
	Financial  *sh.Financial `json:"financial,omitzero"`
	Receipt    string        `json:"receipt_ref,omitzero"` // empty while its outcome is not known
}

// Bundle is a logged decision, with all that is needed to make it again.
type Bundle struct {
	Assessment sh.Assessment  `json:"assessment"`
	Policy     string         `json:"policy_sha256"`
	Consumer   Declared       `json:"consumer"`
	Record     jsontext.Value `json:"terms_record,omitzero"`
	Context    assess.Context `json:"context"`
}
