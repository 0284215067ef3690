package casefile

import (
	"cmp"
	"slices"
	"time"

	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/refuse"
)

// Conversation makes a case one between the company's own agent and a customer (Mode 2). The agent holds the case token.
// The customer answers on a card, or through the company's server, and the agent can reach neither.
type Conversation struct {
	App       string    `json:"app"`                // the credential that opened it
	Reference string    `json:"reference,omitzero"` // the company's own name for it, until the case is erased
	Until     time.Time `json:"until"`
	Lapses    int       `json:"lapses,omitzero"` // how often it was renewed after it had expired, each time with a new token

	Unidentified bool   `json:"unidentified,omitzero"` // the company has not yet said who the customer is
	Method       string `json:"method,omitzero"`       // how it knows; empty for a login
	Unpermitted  bool   `json:"unpermitted,omitzero"`  // the company has not yet said that the customer agreed to the use of their data
	KnownAI      bool   `json:"known_ai,omitzero"`     // somebody has said that an AI speaks for the customer; that is never taken back

	Window                    // the one whose URL was given out last
	Earlier []Window          `json:"earlier_windows,omitzero"`
	Retired int               `json:"retired_windows,omitzero"` // how many came before Window
	Told    map[string]string `json:"told,omitzero"`            // by request: the outcome that a chat window has been told of
}

// ConversationLifetime is how long the company's word that the customer is there counts for.
const ConversationLifetime = 2 * time.Hour

// Login is the method of identifying a customer that is meant where the company names none.
const Login = "login"

// ErrExpired refuses whatever needs the customer to be there still.
var ErrExpired = refuse.Unauthorised.Because("This conversation has expired, and the customer may have left. " +
	"The company's server must renew it, or open a new one.")

// Converse makes a new case a conversation with somebody who is not yet known. reference may be empty.
func (s *Step) Converse(reference string) {
	s.Case.Conversation = &Conversation{App: s.Actor.ID, Reference: reference, Until: s.Now.Add(ConversationLifetime), Unidentified: true, Unpermitted: true}
}

// IssueSecrets records the token and the card's URL that the company's server is being given.
func (s *Step) IssueSecrets(tokenDigest, windowDigest string) {
	s.Case.TokenDigest, s.Case.Conversation.Digest = tokenDigest, windowDigest
}

// PermitConversation takes the company's word that the customer was told which of their data is used, and agreed.
func (s *Step) PermitConversation() error {
	if c := s.Case.Conversation; c.Unpermitted {
		c.Unpermitted = false
		return s.declareForConversation()
	}
	return nil
}

// Identify links the conversation to an account, on the word of the company's server. That is given once, so saying the
// same again changes nothing.
func (s *Step) Identify(account, method string) error {
	c := s.Case.Conversation
	switch linked := s.Case.Account(); {
	case linked != "" && linked != account:
		return refuse.Conflict.Because("This conversation belongs to another account, and that cannot be changed. Open a new one.")
	case !c.Unidentified && method != s.Case.IdentifiedBy():
		return refuse.Conflict.Because("This conversation's customer was identified by %s, and that cannot be changed. "+
			"Open a new one, under another reference if it has one.", s.Case.IdentifiedBy())
	case !c.Unidentified:
		return nil
	case c.Unpermitted:
		return refuse.Invalid.Because("data_permission must be true. First tell the customer which of their data your agent uses, and get their agreement.")
	}
	c.Unidentified = false
	l, text := Link{Account: account, By: s.Actor, Basis: "Logged in at the company's own site."}, "Linked the case to the account that is logged in."
	if method != Login {
		c.Method, l.Basis, text = method, "Identified by "+method+".", "Linked the case to the account whose holder the company has identified."
	}
	s.link(l, text)
	s.allowConversationReading()
	return nil
}

func (s *Step) allowConversationReading() {
	c, mechanism := s.Case.Conversation, byLogin
	if c.Method != "" {
		mechanism = byIdentification
	}
	s.grantReading(Warrant{Mechanism: mechanism, Ref: s.NewID("login"), Issuer: c.Issuer(), From: s.Now, Until: c.Until})
}

// Issuer names, in evidence, the company's server on whose word the conversation rests.
func (c *Conversation) Issuer() string { return "company_app:" + c.App }

// Renewable reports whether the conversation can go on, so that its reference need not open another.
func (s *Reader) Renewable() bool {
	c := s.Case
	full := len(c.Requests) >= maxRequests || c.Events >= MaxEvents || c.Bytes >= MaxBytes
	return c.Closure == nil && c.TokenDigest != "" && c.Restore == s.Records.Control().Restore &&
		(!full || slices.ContainsFunc(c.Requests, (*Request).Approvable))
}

// RenewConversation takes the company's word that the customer is still there. Follow it with IssueSecrets.
// What had expired stays so: a token in an old transcript, or a card left open on a shared computer, does not come back to life.
func (s *Step) RenewConversation() {
	c := s.Case.Conversation
	if s.Expired() {
		c.Lapses++
		c.Window, c.Earlier, c.Retired = Window{}, nil, c.Retired+1
		s.log(event.Linked, entry{text: "Renewed the conversation, which had expired."})
	}
	c.Until = s.Now.Add(ConversationLifetime)
	c.retireClaimedWindow()
	if !c.Unidentified {
		s.allowConversationReading()
	}
}

// EndConversation takes the company's word that the customer has left.
func (s *Step) EndConversation() {
	if !s.Expired() {
		s.Case.Conversation.Until, s.Case.Reading = s.Now.Add(-time.Microsecond), nil
		s.log(event.Linked, entry{text: "Ended the conversation, which the customer has left."})
	}
}

// Expired reports whether the case is a conversation whose customer may have left.
func (s *Reader) Expired() bool {
	return s.Case.Conversation != nil && s.Now.After(s.Case.Conversation.Until)
}

// Unidentified reports whether the case is a conversation whose customer the company has not yet identified.
// Staff or a sign-in may have linked it all the same, which says nothing of who is in the chat.
func (c *Case) Unidentified() bool { return c.Conversation != nil && c.Conversation.Unidentified }

// IdentifiedBy is how the company knows a conversation's customer. It is empty in any other case.
func (c *Case) IdentifiedBy() string {
	if c.Conversation == nil || c.Conversation.Unidentified {
		return ""
	}
	return cmp.Or(c.Conversation.Method, Login)
}

// ConversationReference is the company's own name for a conversation. It is empty in any other case.
func (c *Case) ConversationReference() string {
	if c.Conversation == nil {
		return ""
	}
	return c.Conversation.Reference
}

// ChatCounts reports whether a confirmation in the conversation can be the account holder's own.
func (c *Case) ChatCounts() bool { return c.IdentifiedBy() != "" && !c.Conversation.KnownAI }

// noteAI records that an AI speaks for the customer, whose answers in the conversation are then not the holder's.
func (s *Step) noteAI() {
	if c := s.Case.Conversation; c != nil && !c.KnownAI {
		c.KnownAI = true
		s.RecheckAll()
	}
}

// erased is what stays of a conversation, so that its token stays expired and its card can still show the outcomes.
func (c *Conversation) erased() *Conversation {
	if c != nil {
		c.Reference = ""
	}
	return c
}

// ConversationIndex finds a conversation by the company's reference and the account.
type ConversationIndex struct {
	CaseID string    `json:"case_id"`
	Until  time.Time `json:"until"`
}

// Tidy implements Record.
func (i *ConversationIndex) Tidy(now time.Time) (time.Time, bool) {
	return i.Until, now.Before(i.Until)
}

// FileUnder has an index lead to the conversation, for longer than an idle one stays open.
func (s *Step) FileUnder(i *ConversationIndex) {
	*i = ConversationIndex{s.Case.ID, s.Now.Add(StubLifetime)}
	s.Save(i)
}
