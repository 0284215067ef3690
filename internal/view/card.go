package view

import (
	"slices"
	"time"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/lang"
	"github.com/handfast/handfast/internal/next"
	"github.com/handfast/handfast/sh"
)

// Window is what anybody who has the URL of a conversation's card may know.
type Window struct {
	Origins  []string // the sites that may frame it
	Claimed  bool     // it serves one browser already
	Language *lang.Language
}

// Card is what a conversation's customer is shown or told: in the company's chat window, or by its server on another channel.
type Card struct {
	CaseID    string
	Language  *lang.Language
	Origins   []string // the sites that may frame it
	Until     time.Time
	Closed    bool
	Expired   bool
	WithStaff bool
	ByAgent   bool          // an agent runs this browser, so it can only decline
	Requests  []CardRequest // oldest first; only those that the customer has had a part in
	// Version changes whenever the card would look different.
	Version string
}

// CardRequest is one request on a card. Its Shown is the digest of its terms.
type CardRequest struct {
	*PersonRequest
	State      CardState
	Say        string // where it stands, unless it is CardWaiting
	News       bool   // it has an outcome that the agent was not given in its own call, and no window has been told
	CanConfirm bool   // here; if it is CardWaiting without this, it needs the strong approval
	// ApprovalURL leads to the account holder's own page. It is empty if only staff can take their approval.
	ApprovalURL string
}

// CardState is where a request stands, for the company's code.
type CardState string

// The states of a request on a card.
const (
	CardWaiting    CardState = "waiting" // for the customer
	CardHeld       CardState = "held"    // for somebody else
	CardUnderWay   CardState = "under_way"
	CardCompleted  CardState = "completed"
	CardFailed     CardState = "failed"
	CardUnanswered CardState = "unanswered" // it may have happened, and is safe to ask for again
	CardDeclined   CardState = "declined"
	CardDenied     CardState = "denied"
	CardWithdrawn  CardState = "withdrawn" // replaced, dropped by the agent, or ended with the conversation
)

// Card returns the conversation's card, without its Origins and ByAgent.
func (s Reader) Card() Card {
	c := s.Case
	card := Card{CaseID: c.ID, Language: s.Language, Until: c.Conversation.Until, Closed: c.Closure != nil, Expired: s.Expired(), WithStaff: !c.QueuedAt.IsZero()}
	for _, r := range c.Requests {
		if !s.onCard(r) {
			continue
		}
		// Whatever the agent has yet to mend or complete is no business of the customer's.
		if v := s.cardRequest(r); v.State != CardHeld || v.CanApprove || v.Approved || card.WithStaff || v.Progress.State == next.RecordsDown {
			card.Requests = append(card.Requests, v)
		}
	}
	card.Version = ident.Fingerprint(s.Language.Tag(), card.Closed, card.Expired, card.WithStaff, card.Requests)
	return card
}

// Settled reports whether nothing on the card is expected to change any more.
func (c Card) Settled() bool {
	return (c.Closed || c.Expired) && !c.WithStaff &&
		!slices.ContainsFunc(c.Requests, func(r CardRequest) bool { return r.State == CardUnderWay || r.State == CardHeld && r.Approved })
}

// onCard leaves out the reads that needed nobody. What the agent tried and was refused at once is its to explain.
func (s Reader) onCard(r *casefile.Request) bool {
	switch action := s.Action(r); {
	case action == nil, s.Case.Unidentified():
		return false
	case r.Acceptance != nil, r.Ended == casefile.Declined, r.Ended == casefile.Withdrawn:
		return true
	case action.Category != sh.ServiceAction:
		return r.Approvable() || r.Execution != nil && r.WasHeld()
	case s.Case.Erased() && r.Execution == nil: // only how it ended is left
		return !r.Verdict.Denied()
	}
	return r.Execution != nil || r.Offer != nil && (r.Waiting() || r.WasHeld()) || r.Ended == casefile.Refused
}

func (s Reader) cardRequest(r *casefile.Request) CardRequest {
	v := CardRequest{PersonRequest: s.requestForPerson(casefile.Tie{Relation: casefile.Holder, Account: s.Case.Account()}, r)}
	v.Shown, v.CanConfirm = r.TermsDigest(), v.CanApprove && r.Verdict.InChat && !s.Expired()
	if s.Setup.SignIn {
		v.ApprovalURL = s.personURL() + "/" + r.ID
	}
	switch v.State = s.cardState(v); {
	case v.State == CardWaiting:
	case v.CanApprove && s.Expired() && s.NeedOf(r) == "":
		v.Progress.Word, v.Progress.Tone, v.Say = "Not confirmed", "", s.Language.Say("The conversation ended before this was confirmed.")
	default:
		v.Say = s.cardWords(r, v)
	}
	final := slices.Contains([]CardState{CardCompleted, CardFailed, CardUnanswered, CardDeclined, CardDenied}, v.State)
	v.News = final && (r.WasHeld() || v.State == CardDeclined) && s.Case.Conversation.Told[r.ID] != string(v.State)
	return v
}

func (s Reader) cardState(v CardRequest) CardState {
	switch {
	case v.Status == casefile.Completed:
		return CardCompleted
	case v.Status == casefile.Failed, v.Status == casefile.Reversed:
		return CardFailed
	case v.Status == casefile.Unanswered:
		return CardUnanswered
	case v.Status != casefile.NotStarted:
		return CardUnderWay
	case v.Ended == casefile.Declined, v.Ended == casefile.Withdrawn:
		return CardDeclined
	case v.Ended == casefile.Refused, v.Ended == "" && v.Decision == sh.Deny:
		return CardDenied
	case v.Ended != "":
		return CardWithdrawn
	case v.CanConfirm, v.CanApprove && v.ApprovalURL != "" && !s.Expired():
		return CardWaiting
	}
	return CardHeld
}
