package casefile

import (
	"errors"
	"slices"
	"time"

	"github.com/handfast/handfast/internal/due"
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/standing"
	"github.com/handfast/handfast/internal/values"
)

// Assistant is an OAuth client that the account holder has connected to their account.
type Assistant struct {
	Client   string         `json:"client"`
	Name     string         `json:"name,omitzero"` // the company's name for it, or the host of its client ID
	Reach    standing.Reach `json:"reach"`         // all that its tokens have permitted
	Since    time.Time      `json:"since"`
	LastUsed time.Time      `json:"last_used"` // to within an hour

	// Barred lasts from a disconnection until the holder allows it again. A new token does not end it, since an
	// assistant can refresh its token with no person present.
	Barred         bool      `json:"barred,omitzero"`
	DisconnectedAt time.Time `json:"disconnected_at,omitzero"` // tokens from before this stay void
	DisownedAt     time.Time `json:"disowned_at,omitzero"`     // and so do its cases from before this
}

const maxAssistants = 100

// assistantStream is where the log keeps changes to who is connected.
const assistantStream = "assistants"

func (a *Assistant) forgetAt() time.Time {
	if a.DisconnectedAt.IsZero() {
		return a.LastUsed.Add(EndedGrantKept)
	}
	return a.DisconnectedAt.Add(longestGrant)
}

// Assistant returns one of the account's assistants, or nil.
func (a *Account) Assistant(client string) *Assistant {
	if i := slices.IndexFunc(a.Assistants, func(known *Assistant) bool { return known.Client == client }); i >= 0 {
		return a.Assistants[i]
	}
	return nil
}

// tidyAssistants forgets those whose time is up, and returns when the next one's will be.
func (a *Account) tidyAssistants(now time.Time) (next time.Time) {
	a.Assistants = slices.DeleteFunc(a.Assistants, func(known *Assistant) bool { return due.Reached(now, known.forgetAt()) })
	for _, known := range a.Assistants {
		next = due.Earliest(next, known.forgetAt())
	}
	return next
}

// The reasons for which a genuine access token is void here.
var (
	ErrDisconnected = errors.New("the account holder has disconnected this assistant")
	errSuperseded   = errors.New("it is from before a disconnection or a restore of the company's records")
)

// CheckAccess says why a verified token is void, if it is.
func (s *Reader) CheckAccess(access standing.Access) error {
	known := values.OrZero(s.Records.Account(access.Account).Assistant(access.Client))
	// A token's date is rounded down to the second, so one from the same second counts as earlier.
	before := func(t time.Time) bool {
		return !access.Issued.IsZero() && access.Issued.Before(t)
	}
	switch {
	case known.Barred:
		return ErrDisconnected
	case before(known.DisconnectedAt), before(s.Records.Control().RestoredAt): // a restore may have lost a disconnection
		return errSuperseded
	}
	return nil
}

// KnowsOf reports whether the account's list of assistants already says all that a use of a token would add to it.
func (s *Reader) KnowsOf(access standing.Access) bool {
	known := s.Records.Account(access.Account).Assistant(access.Client)
	return known != nil && known.Reach.Covers(access.Reach) && known.Name == access.ClientName && s.Now.Sub(known.LastUsed) < time.Hour
}

// NoteAccess puts an assistant on its account's list, where the holder can see it and disconnect it.
func (s *Step) NoteAccess(access standing.Access) error {
	a := s.Records.Account(access.Account)
	known := a.Assistant(access.Client)
	if known == nil {
		// Dropping one to make room would hide an assistant that still has a token.
		if len(a.Assistants) >= maxAssistants {
			return refuse.TooMany.Because("An account can have at most %d assistants. One that is not used is forgotten after 90 days.", maxAssistants)
		}
		known = &Assistant{Client: access.Client, Since: s.Now}
		a.Assistants = append(a.Assistants, known)
		s.logAssistant(event.Granted, "An assistant used an access token for the first time.", access.Account, known)
	}
	known.Name, known.LastUsed = access.ClientName, s.Now
	known.Reach = standing.Reach{Read: known.Reach.Read || access.Reach.Read, Request: known.Reach.Request || access.Reach.Request}
	s.saveAccount(a)
	return nil
}

// SetBarred disconnects one of an account's assistants, or lets it connect again. What has been approved still goes ahead.
func (s *Step) SetBarred(account, client string, barred bool) error {
	a := s.Records.Account(account)
	known := a.Assistant(client)
	switch {
	case known == nil:
		return refuse.NotFound.Tell("This account has no such assistant.")
	case known.Barred == barred:
		return nil
	case barred:
		known.Barred, known.DisconnectedAt = true, s.Now
		s.logAssistant(event.Revoked, "Disconnected an assistant.", account, known)
	default:
		// Whatever was issued while it was barred stays void too.
		known.Barred, known.DisconnectedAt = false, s.Now
		s.logAssistant(event.Granted, "Let an assistant connect again.", account, known)
	}
	s.saveAccount(a)
	return nil
}

// disownAssistant disconnects the assistant that holds the case, if one does, and has it shut out of its other cases.
func (s *Step) disownAssistant() {
	known := s.caseAssistant()
	if known != nil && s.SetBarred(s.Case.Account(), known.Client, true) == nil {
		known.DisownedAt = s.Now
		s.WakeAccount(s.Case.Account())
	}
}

// Disconnected reports whether the case's agent is an assistant that the account holder has disconnected.
func (s *Reader) Disconnected() bool { return values.OrZero(s.caseAssistant()).Barred }

func (s *Reader) caseAssistant() *Assistant {
	if s.Case.Connection == nil {
		return nil
	}
	return s.Records.Account(s.Case.Account()).Assistant(s.Case.Connection.Client)
}

func (s *Step) logAssistant(kind event.Kind, text, account string, a *Assistant) {
	s.logTo(assistantStream, s.Now.Add(s.Policy.Retention.Executed.Period), kind, entry{text: text, quote: account, data: a.Client})
}
