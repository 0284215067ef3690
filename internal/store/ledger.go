package store

import (
	"context"
	"time"
)

// EntryState says whether an entry's money counts.
type EntryState string

// The states of an entry. A resource has at most one that is Reserved.
const (
	Reserved EntryState = "reserved"
	Spent    EntryState = "spent"
	Released EntryState = "released"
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
	State       EntryState
	Receipt     string
	At          time.Time
	EraseAt     time.Time
}

func entryFields(e *Entry) []any {
	return []any{&e.ID, &e.Revision, &e.CaseID, &e.Account, &e.Resource, &e.ActionType, &e.GrantID, &e.TermsDigest,
		&e.Currency, &e.AmountMinor, &e.RefundMinor, &e.State, &e.Receipt, (*micros)(&e.At), (*micros)(&e.EraseAt)}
}

const (
	entryColumns = `id, revision, case_id, account, resource, action_type, grant_id, terms_digest,
		currency, amount_minor, refund_minor, state, receipt, at, erase_at`
	selectEntries = `SELECT ` + entryColumns + ` FROM ledger WHERE tenant = $1 `
	byTime        = `AND revision > 0 ` // always true; it lets a query use the index of times
)

var (
	selectEntry    = read(selectEntries + `AND id = $2`)
	selectHistory  = read(selectEntries + `AND resource = $2`)
	selectSpending = read(selectEntries + `AND account = $2 AND at > $3 AND state <> 'released'`)
	selectPeriod   = read(selectEntries + byTime + `AND at >= $2 AND (at > $2 OR id > $3) ORDER BY at, id LIMIT $4`)

	resourceVersion = write(`SELECT CAST(coalesce(sum(revision), 0) AS BIGINT) FROM ledger WHERE tenant = $1 AND resource = $2`)
	capUsed         = both(`SELECT CAST(coalesce(sum(CASE WHEN $2 = '' OR action_type = $2 THEN amount_minor
			WHEN $2 = 'refund' THEN refund_minor ELSE 0 END), 0) AS BIGINT)
		FROM ledger WHERE tenant = $1 AND currency = $3 AND at > $4 AND state <> 'released' ` + byTime)
	upsertEntry = write(`INSERT INTO ledger (tenant, ` + entryColumns + `)
		VALUES ($1, $2, 1, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15)
		ON CONFLICT (tenant, id) DO UPDATE SET revision = ledger.revision + 1, grant_id = excluded.grant_id,
			state = excluded.state, receipt = excluded.receipt, at = excluded.at, erase_at = excluded.erase_at`)
)

// History is a resource's entries.
type History []Entry

// Version changes whenever an entry is added or settled.
func (h History) Version() (version int64) {
	for _, e := range h {
		version += e.Revision
	}
	return version
}

// Entry returns the entry with an idempotency key, or ErrNotFound.
func (s *Store) Entry(ctx context.Context, id string) (e Entry, err error) {
	err = s.one(ctx, selectEntry, args{id}, entryFields(&e)...)
	return e, err
}

// History returns a resource's entries, in no order.
func (s *Store) History(ctx context.Context, resource string) (History, error) {
	return all(ctx, s, selectHistory, args{resource}, entryFields)
}

// Spending returns what an account has spent or reserved after a time, in no order.
func (s *Store) Spending(ctx context.Context, account string, after time.Time) ([]Entry, error) {
	return all(ctx, s, selectSpending, args{account, after.UnixMicro()}, entryFields)
}

// EntriesAfter pages through the ledger by time and then ID.
func (s *Store) EntriesAfter(ctx context.Context, at time.Time, id string, limit int) ([]Entry, error) {
	return all(ctx, s, selectPeriod, args{at.UnixMicro(), id, limit}, entryFields)
}

// Cap is a condition on what all accounts together have spent or reserved.
type Cap struct {
	ActionType string // empty for every action
	Currency   string
	After      time.Time
	AtMost     int64
}

func (c Cap) args() args { return args{c.ActionType, c.Currency, c.After.UnixMicro()} }

// Within reports whether a cap holds now.
func (s *Store) Within(ctx context.Context, c Cap) (bool, error) {
	var used int64
	err := s.one(ctx, capUsed, c.args(), &used)
	return err == nil && used <= c.AtMost, err
}

func (t *tx) checkLedger(c *Change) error {
	var n int64
	for resource, version := range c.Resources {
		if err := t.scan(resourceVersion, args{resource}, &n); err != nil {
			return err
		}
		if n != version {
			return ErrConflict
		}
	}
	for _, limit := range c.Caps {
		if err := t.scan(capUsed, limit.args(), &n); err != nil {
			return err
		}
		if n > limit.AtMost {
			return ErrConflict
		}
	}
	return nil
}

func (t *tx) putEntries(c *Change) error {
	for _, e := range c.Entries {
		err := t.exec(upsertEntry, args{e.ID, e.CaseID, e.Account, e.Resource, e.ActionType, e.GrantID, e.TermsDigest,
			e.Currency, e.AmountMinor, e.RefundMinor, string(e.State), e.Receipt, micros(e.At), micros(e.EraseAt)})
		if err != nil {
			return err
		}
	}
	return nil
}
