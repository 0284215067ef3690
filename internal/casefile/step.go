package casefile

import (
	"time"

	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/ledger"
	"github.com/handfast/handfast/internal/values"
	"github.com/handfast/handfast/policy"
	"github.com/handfast/handfast/sh"
)

// Reader answers questions about a case and what lies around it. None of its methods changes anything.
type Reader struct {
	Case    *Case // nil for a step on an account or the tenant
	Policy  *policy.Policy
	Setup   *Setup
	Records Records
	Actor   event.Actor
	Now     time.Time

	declared []*sh.Document // logged in this step, so Records cannot give them yet
}

// Step is one party's turn at a case. Its own methods are the transitions.
type Step struct {
	Reader
	NewID func(prefix string) string
	Save  func(Record) // has a record from Records written with the step
	// OfferTime, if set, is the time that new offers are worked out for: that of the page which is being answered.
	OfferTime time.Time
	Trace     string // the traceparent of the call that takes the step, if it has one

	Effects Effects
}

// NewDeclarations returns the declarations that the step has logged.
func (s *Step) NewDeclarations() []*sh.Document { return s.declared }

// Setup is what the company has connected.
type Setup struct {
	// Executor returns what an executor's back office promises, or false if staff carry its actions out by hand.
	Executor     func(name string) (Promises, bool)
	HasFacts     func(actionType string) bool // false where staff attest them
	Lists        func(actionType string) bool // the back office lists an account's resources for it
	SignIn       bool                         // account holders can sign in
	CompanyAgent bool                         // an AI agent of the company's own can connect
	Issuers      bool                         // some issuers of mandates are trusted
	CallTimeout  time.Duration
	AssessorRef  string
}

// Promises are what a back office guarantees.
type Promises struct {
	KeyLifetime time.Duration // how long a repeated key does nothing twice
	Reversible  time.Duration // how long a completed action can still fail
}

// Connected reports whether the gate itself calls an executor.
func (s *Setup) Connected(executor string) bool {
	_, ok := s.Executor(executor)
	return ok
}

// Records is what lies around a case. Within one step each method gives the same value every time, and one that
// does not exist is empty. If a read fails, the caller throws the whole step away.
type Records interface {
	Control() *Control
	Account(id string) *Account
	Marks(account string, ref ident.Ref) *Marks // on every reference with that stem; with no account, the reports

	Declaration(*Case, Declared) *sh.Document // the case need not be the step's own

	Ledger(resource string) ledger.History                      // oldest first
	WithReceipt(receipt string, after time.Time) []ledger.Entry // spent ones, in any letter case
	Spending(account string, after time.Time) []ledger.Entry
	EntriesOf(account string) []ledger.Entry // released ones too, in no order
	SpentUnder(grant *Grant, exceptKey string) int64
	Entry(key string) ledger.Entry
	Within(ledger.Cap) bool
	Case(id string) *Case // another case, to be read; nil if it is gone
	CasesNaming(ident.Ref) []*Case
}

// Record is a stored document that outlasts any one case.
type Record interface {
	// Tidy drops what has outlived its purpose, and says when to look again and whether anything is left.
	Tidy(now time.Time) (next time.Time, keep bool)
}

// Effects is all that a step causes besides its changes to the case and the records. They commit together.
type Effects struct {
	Events     []event.Event
	Tallies    map[string]int64
	Notices    []Notice
	Decisions  []Decided
	Confirmed  Confirmed
	Entries    []ledger.Entry
	Erased     []string               // digests of declarations that must not be kept anywhere
	Granted    map[string]*GrantIndex // by grant ID
	Wake       []string               // accounts whose open cases must be assessed again
	WakeAll    bool
	WakeAgreed bool // only the cases that are filed as Agreed

	// Leased is the request that is now to be sent, or carried out by hand.
	// The commit is then conditional on every record that was read, and on these:
	Leased    *Request
	Resources map[string]int64 // each resource's ledger.History.Version
	Caps      []ledger.Cap
}

// These bound what agents can make one case store.
const (
	MaxEvents = 2000
	MaxBytes  = 2 << 20
)

// entry is an event to be logged.
type entry struct {
	ref     string // retention keeps events by their ref
	request string
	text    string // in our words
	quote   string // in somebody else's
	data    any
}

func (s *Step) log(kind event.Kind, e entry) {
	s.Case.Events++
	s.logTo(s.Case.ID, time.Time{}, kind, e)
}

func (s *Step) logTo(stream string, eraseAt time.Time, kind event.Kind, e entry) {
	by := s.Actor
	if kind == event.Previewed || kind == event.Assessed || kind == event.Offered {
		by = event.Actor{Party: event.System}
	}
	body := ident.Encode(&event.Note[any]{By: by, Request: e.request, Text: e.text, Quote: e.quote, Data: e.data})
	s.Effects.Events = append(s.Effects.Events, event.Event{Stream: stream, Ref: e.ref, Kind: kind, Body: body, EraseAt: eraseAt})
}

// tally adds to one of the day's counts.
func (s *Step) tally(name string, n int64) {
	values.Set(&s.Effects.Tallies, name, s.Effects.Tallies[name]+n)
}

// ByHolder reports whether the step is the account holder's own word, or staff's record of it.
func (s *Reader) ByHolder() bool {
	return s.Actor.Party == event.Person || s.Actor.Party == event.StaffMember
}

// CountBytes adds the step's events to the case's total, for MaxBytes.
func (s *Step) CountBytes() {
	for _, e := range s.Effects.Events {
		s.Case.Bytes += len(e.Body)
	}
}
