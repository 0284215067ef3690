package casefile

import (
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/intake"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/values"
	"github.com/handfast/handfast/sh"
)

// Case is the stored state of a case.
type Case struct {
	ID          string      `json:"id"`
	TokenDigest string      `json:"token_digest,omitzero"` // empty if no agent holds, or still holds, the case
	OpenedAt    time.Time   `json:"opened_at"`
	OpenedBy    event.Actor `json:"opened_by"`
	TouchedAt   time.Time   `json:"touched_at"`
	Events      int         `json:"events,omitzero"`
	Bytes       int         `json:"bytes,omitzero"`    // of its events' bodies
	ForHold     bool        `json:"for_hold,omitzero"` // staff opened it only to place a hold, so it is no contact with the customer
	Restore     string      `json:"restore,omitzero"`  // the latest restore when it was opened
	Language    string      `json:"language,omitzero"` // the customer's, as its agent, the company's server or staff named it

	Link      *Link                `json:"link,omitzero"`
	Owners    map[ident.Ref]string `json:"owners,omitzero"`     // who was found to own it, without linking the case
	AgentKey  string               `json:"agent_key,omitzero"`  // thumbprint of a key that the agent proved it holds
	FormerKey string               `json:"former_key,omitzero"` // what that was, before the agent was shut out
	Operator  Operator             `json:"operator,omitzero"`
	Authority *Authority           `json:"authority,omitzero"`

	Connection *Connection `json:"connection,omitzero"`
	Sharing    *Sharing    `json:"sharing,omitzero"`

	Conversation *Conversation `json:"conversation,omitzero"`
	Transferred  bool          `json:"transferred,omitzero"` // to a person, by the company's own tool
	Reading      *Grant        `json:"reading,omitzero"`     // lets whoever holds the case read the account

	OneCall     bool           `json:"one_call,omitzero"` // its agent uses the tools for actions, and leaves the questions to the account holder
	Intake      intake.Answers `json:"intake,omitzero"`   // what was said before there was enough for a declaration
	NoHelp      bool           `json:"assistance_declined,omitzero"`
	Declaration *Declared      `json:"declaration,omitzero"`
	Baseline    *Declared      `json:"baseline,omitzero"` // what a revision is compared with, while Declaration is a draft
	Pending     *Declared      `json:"pending,omitzero"`  // a wider revision that waits for the account holder
	Revision    int64          `json:"revision,omitzero"` // the highest so far
	// Copy is Declaration's text, for other replicas: the log that holds it is chained a moment after the case is written.
	Copy       string      `json:"declaration_copy,omitzero"`
	Conversion *Conversion `json:"conversion,omitzero"`

	Requests []*Request             `json:"requests,omitzero"`
	Holds    []*Hold                `json:"holds,omitzero"`
	Attested map[string]Attestation `json:"attested,omitzero"` // by action type and resource

	Minutes  float64   `json:"minutes,omitzero"` // spent on the interaction, without time waiting for a person
	Mark     time.Time `json:"mark,omitzero"`    // when Minutes was last brought up to date
	QueuedAt time.Time `json:"queued_at,omitzero"`
	Assignee string    `json:"assignee,omitzero"` // the member of staff who has it, while it is queued
	Desk     Desk      `json:"desk,omitzero"`
	Ticket   string    `json:"ticket,omitzero"` // fingerprint of what the help desk was last told
	Closure  *Closure  `json:"closure,omitzero"`
}

// Refusals that several steps give.
var (
	// ErrNoCase is the one answer for a case that does not exist and for somebody else's.
	ErrNoCase    = refuse.NotFound.Tell("There is no such case, or it is not yours. Check the case and its token, or open a new case.")
	ErrNoRequest = refuse.NotFound.Tell("This case has no such request.")
	ErrClosed    = refuse.Conflict.Tell("This case is closed. Open a new case.")
	ErrChanged   = refuse.Conflict.Tell("Something changed after this was shown. Nothing was approved: read it again.")
	ErrPaused    = refuse.Conflict.Tell("Nothing was approved. This is paused until our staff have looked at it.")
	ErrNoAnswer  = refuse.Unavailable.Tell("We could not check this just now. Nothing was changed: try again shortly.")
	ErrUnticked  = refuse.Invalid.Tell("Nothing was approved. Tick each of the sentences to say that these terms do not break it, or decline.")
	ErrNotLinked = refuse.Conflict.Because("Link the case to an account first.")
)

// Decode reads a stored case.
func Decode(id string, body []byte) (*Case, error) {
	c := new(Case)
	if err := json.Unmarshal(body, c); err != nil {
		return nil, fmt.Errorf("read case %s: %w", id, err)
	}
	return c, nil
}

// Opening reads only the OpenedAt and ForHold of a stored case. They are zero for one that is damaged.
func Opening(body []byte) (at time.Time, forHold bool) {
	var c struct {
		OpenedAt time.Time `json:"opened_at"`
		ForHold  bool      `json:"for_hold"`
	}
	_ = json.Unmarshal(body, &c)
	return c.OpenedAt, c.ForHold
}

// Open starts a case. tokenDigest is empty unless an agent will hold it.
func (s *Step) Open(id, tokenDigest string) {
	s.Case = &Case{ID: id, TokenDigest: tokenDigest, OpenedAt: s.Now, OpenedBy: s.Actor, TouchedAt: s.Now, Mark: s.Now,
		Restore: s.Records.Control().Restore}
	if s.Actor.Party == event.CompanyAgent {
		s.Case.Intake.AIStatus = sh.Human // Mode 2: the company's AI is talking to the account holder
	}
	s.log(event.Opened, entry{text: "Opened the case."})
	s.tally(event.TallyCasesOpened, 1)
}

// Request returns one of the case's requests, or nil.
func (c *Case) Request(id string) *Request {
	if i := slices.IndexFunc(c.Requests, func(r *Request) bool { return r.ID == id }); i >= 0 {
		return c.Requests[i]
	}
	return nil
}

// RequestSentAs returns the request that was sent under an idempotency key, or nil.
func (c *Case) RequestSentAs(key string) *Request {
	if i := slices.IndexFunc(c.Requests, func(r *Request) bool { return r.Execution != nil && r.Offer.Proposal.ID == key }); i >= 0 {
		return c.Requests[i]
	}
	return nil
}

// Subject returns the request that a person's page is about: the one named, or else the latest that waits.
func (c *Case) Subject(requestID string) *Request {
	if r := c.Request(requestID); r != nil {
		return r
	}
	for _, r := range slices.Backward(c.Requests) {
		if r.Waiting() {
			return r
		}
	}
	return nil
}

// Account returns the linked account, or "".
func (c *Case) Account() string {
	if c.Link == nil {
		return ""
	}
	return c.Link.Account
}

// Anonymous reports whether the case is open, and nobody known stands behind it.
func (c *Case) Anonymous() bool {
	return c.Closure == nil && c.Link == nil && c.OpenedBy.Party == event.Agent
}

// Resources returns each resource that the case's requests name, in each spelling.
func (c *Case) Resources() (refs []ident.Ref) {
	for _, r := range c.Requests {
		if r.Answer == "" && (r.Execution != nil || !c.Erased()) {
			refs = values.AddOnce(values.AddOnce(refs, ident.RefOf(r.Asked.ResourceRef)), r.Resource())
		}
	}
	return refs
}

// Erased reports whether only what outlasts the closed case is left of it.
func (c *Case) Erased() bool { return c.Closure != nil && c.Closure.Erased }
