package casefile

import (
	"cmp"
	"slices"
	"time"

	"github.com/handfast/handfast/assess"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/sh"
)

// Way is one way in which the account holder's authority is established. To add one, implement this and give it
// a Mechanism: nothing that approves, widens or grants needs to know which way was used.
type Way interface {
	// Vouch checks that this way gives authority now, and says how. r is the request that it is wanted for;
	// it may be nil for an act on the case as a whole.
	Vouch(s *Step, r *Request) (Warrant, error)
}

// Warrant is a Way's word that the authority is there.
type Warrant struct {
	Mechanism    Mechanism
	Issuer       string
	Grant        *Grant // a representative's, or the standing authority's; nil if it is the holder's own word
	ForOneAction bool   // it can approve a request, and neither widen terms nor grant anything
	How          any    // for the log
	Language     string // in which the terms were put to the person

	// These are set for standing authority, and otherwise when an approval is recorded.
	Ref         string
	Agent       string // the agent that an issuer named
	From, Until time.Time
	Status      assess.Status
}

// Mechanism is a Way as assessments name it.
type Mechanism struct {
	Name         string
	Verified     bool   // it runs every check of §8.4; the others rest on a staff procedure, or on nothing
	StatusMethod string // how it is known to stand
	Approved     string // what the log says of an approval by it
}

const byApproval, byGrant = "local_approval_record", "local_grant_record"

// The mechanisms.
var (
	BySignIn      = Mechanism{"account_approval_after_oidc_sign_in", true, byApproval, "Approved the proposal after signing in."}
	ByPasskey     = Mechanism{"account_approval_with_passkey", true, byApproval, "Approved the proposal with a passkey."}
	BySimulated   = Mechanism{"simulated_sign_in", false, byApproval, "Approved the proposal after a simulated sign-in."}
	ByStaff       = Mechanism{"staff_recorded_approval", false, byApproval, "Recorded an approval of the proposal."}
	ByChat        = Mechanism{"confirmation_in_company_chat", false, byApproval, "Confirmed the proposal in the company's own chat window."}
	ByChannel     = Mechanism{"confirmation_reported_by_company_app", false, byApproval, "Confirmed the proposal to the company's own server, which reported it."}
	byWaiver      = Mechanism{"confirmation_waived_by_policy", false, byApproval, "Nobody confirmed this. The policy waives confirmation for it."}
	byLogin       = Mechanism{Name: "logged_in_at_company", StatusMethod: byApproval}
	ByMandate     = Mechanism{Name: "standing_mandate", Verified: true, StatusMethod: byGrant}
	ByIssuer      = Mechanism{Name: "issued_mandate", Verified: true, StatusMethod: "rfc7662_introspection"}
	byAccessToken = Mechanism{Name: "oauth_access_token", StatusMethod: "checked_on_each_call"}
	byAgreement   = Mechanism{Name: "pre_agreed_declaration", StatusMethod: byGrant}

	byIdentification = Mechanism{Name: "identified_by_company", StatusMethod: byApproval}

	mechanisms = []Mechanism{byWaiver, ByChannel, byIdentification, BySignIn, ByPasskey, BySimulated, ByStaff, ByChat, byLogin, ByMandate, ByIssuer, byAccessToken, byAgreement}
)

// MechanismNamed finds a mechanism by the name in its evidence.
func MechanismNamed(name string) Mechanism {
	if i := slices.IndexFunc(mechanisms, func(m Mechanism) bool { return m.Name == name }); i >= 0 {
		return mechanisms[i]
	}
	return Mechanism{Name: name}
}

// InConversation reports whether a mechanism is one by which a conversation's customer confirms.
func (m Mechanism) InConversation() bool { return m == ByChat || m == ByChannel }

// Evidence binds a warrant to a request's proposal, and to both declarations as they stand.
func (s *Reader) Evidence(r *Request, w Warrant) assess.Evidence {
	category, consumer := cmp.Or(s.category(r), sh.ServiceAction), s.Consumer()
	return assess.Evidence{
		Ref: w.Ref, Mechanism: w.Mechanism.Name, Issuer: w.Issuer, StatusMethod: w.Mechanism.StatusMethod,
		Subject: s.Case.Account(), Requester: cmp.Or(w.Agent, consumer.AgentID), Audience: s.Policy.Company.PrincipalID,
		ProposalID: r.Offer.Proposal.ID, ConsumerSHA256: consumer.SHA256(), CompanySHA256: s.Policy.Company.SHA256(),
		Scope: []string{sh.Role(sh.Consumer, r.Asked.ActionType, category)}, ValidFrom: w.From, ValidTo: w.Until,
		Status: cmp.Or(w.Status, assess.Active),
	}
}

// holderOnly is Vouch for what a representative may not do.
func (s *Step) holderOnly(way Way, r *Request) (Warrant, error) {
	w, err := way.Vouch(s, r)
	switch {
	case err != nil:
	case w.Grant != nil:
		err = ErrNotHolder
	case w.ForOneAction:
		err = refuse.Forbidden.Tell("That cannot be done here. Sign in on your own page to do it.")
	}
	return w, err
}

// ErrNotHolder refuses a representative.
var ErrNotHolder = refuse.Forbidden.Tell("Only the account holder can do this, not a representative.")
