// Package ledger describes the lines of the ledger: one for each action that was sent to be carried out.
package ledger

import (
	"cmp"
	"slices"
	"time"

	"github.com/handfast/handfast/sh"
)

// State says whether an entry's money counts.
type State string

// The states of an entry. A resource has at most one that is Reserved.
const (
	Reserved State = "reserved"
	Spent    State = "spent"
	Released State = "released"
)

// Entry is the ledger's line for one action that was sent to be carried out.
type Entry struct {
	ID          string // the idempotency key
	Revision    int64  // counts the writes; the store sets it
	CaseID      string
	Account     string
	Resource    string
	ActionType  string
	GrantID     string // the standing authority that it used, if any
	TermsDigest string
	Currency    string
	AmountMinor int64
	RefundMinor int64 // the part that is a refund, when the action is something else
	State       State
	Receipt     string
	At          time.Time
	EraseAt     time.Time
}

// Financial returns the entry's amount, or nil if it has none.
func (e Entry) Financial() *sh.Financial {
	exponent, ok := sh.Exponent(e.Currency)
	if !ok {
		return nil
	}
	return &sh.Financial{AmountMinor: e.AmountMinor, Currency: e.Currency, Exponent: exponent}
}

// History is a resource's entries.
type History []Entry

// Version changes whenever an entry is added or settled.
func (h History) Version() (version int64) {
	for _, e := range h {
		version += e.Revision
	}
	return version
}

// Cap is a condition on what all accounts together have spent or reserved.
type Cap struct {
	ActionType string // empty for every action
	Currency   string
	After      time.Time
	AtMost     int64
}

// Busy reports whether the resource has an unsettled entry, other than the one with this ID.
func (h History) Busy(except string) bool {
	return slices.ContainsFunc(h, func(e Entry) bool { return e.State == Reserved && e.ID != except })
}

// Sort puts the oldest first, in an order that does not depend on the database's.
func (h History) Sort() {
	slices.SortFunc(h, func(a, b Entry) int { return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.ID, b.ID)) })
}
