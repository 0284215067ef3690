package store

import (
	"context"
	"time"

	"github.com/handfast/handfast/internal/ledger"
)

func entryFields(e *ledger.Entry) []any {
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
	selectEntry    = lookup(selectEntries + `AND id = $2`)
	selectHistory  = lookup(selectEntries + `AND resource = $2`)
	selectSpending = lookup(selectEntries + `AND account = $2 AND at > $3 AND state <> 'released'`)
	selectAccount  = lookup(selectEntries + `AND account = $2`)
	selectReceipt  = declare(selectEntries + byTime + `AND at > $2 AND state = 'spent' AND ` + bare("receipt") + ` = ` + bare("$3") + ` ORDER BY at, id LIMIT 2`)
	selectPeriod   = declare(selectEntries + byTime + `AND at >= $2 AND (at > $2 OR id > $3) ORDER BY at, id LIMIT $4`)

	resourceVersion = lookup(`SELECT CAST(coalesce(sum(revision), 0) AS BIGINT) FROM ledger WHERE tenant = $1 AND resource = $2`)
	upsertEntry     = declare(`INSERT INTO ledger (tenant, ` + entryColumns + `)
		VALUES ($1, $2, 1, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15)
		ON CONFLICT (tenant, id) DO UPDATE SET revision = ledger.revision + 1, grant_id = excluded.grant_id,
			amount_minor = excluded.amount_minor, state = excluded.state, receipt = excluded.receipt, at = excluded.at, erase_at = excluded.erase_at`)
)

// Entry returns the entry with an idempotency key, or ErrNotFound.
func (s *Store) Entry(ctx context.Context, id string) (e ledger.Entry, err error) {
	err = s.one(ctx, selectEntry, args{id}, entryFields(&e)...)
	return e, err
}

// History returns a resource's entries, in no order.
func (s *Store) History(ctx context.Context, resource string) (ledger.History, error) {
	return all(ctx, s, selectHistory, args{resource}, entryFields)
}

// Spending returns what an account has spent or reserved after a time, in no order.
func (s *Store) Spending(ctx context.Context, account string, after time.Time) ([]ledger.Entry, error) {
	return all(ctx, s, selectSpending, args{account, after.UnixMicro()}, entryFields)
}

// EntriesOf returns all of an account's entries, released ones included, in no order.
func (s *Store) EntriesOf(ctx context.Context, account string) ([]ledger.Entry, error) {
	return all(ctx, s, selectAccount, args{account}, entryFields)
}

// bare is the SQL for a text without its letter case, and without the punctuation that people type in different ways.
func bare(text string) string {
	for _, mark := range " -_#./" {
		text = "replace(" + text + ", '" + string(mark) + "', '')"
	}
	return "lower(" + text + ")"
}

// WithReceipt returns the first two entries after a time that have a receipt, however it is punctuated.
// It reads all of that period, so it is for staff's steps alone.
func (s *Store) WithReceipt(ctx context.Context, receipt string, after time.Time) ([]ledger.Entry, error) {
	return all(ctx, s, selectReceipt, args{after.UnixMicro(), receipt}, entryFields)
}

// EntriesAfter pages through the ledger by time and then ID.
func (s *Store) EntriesAfter(ctx context.Context, at time.Time, id string, limit int) ([]ledger.Entry, error) {
	return all(ctx, s, selectPeriod, args{at.UnixMicro(), id, limit}, entryFields)
}

// Sum is what the ledger holds of one sort of entry.
type Sum struct {
	ActionType, Currency string
	State                ledger.State
	Standing             bool // they were carried out under standing authority
	Count, AmountMinor   int64
}

var selectSums = declare(`SELECT action_type, currency, state, grant_id <> '' AS standing, count(*), CAST(sum(amount_minor) AS BIGINT)
	FROM ledger WHERE tenant = $1 AND at >= $2 ` + byTime + `GROUP BY 1, 2, 3, 4 ORDER BY 1, 2, 3, 4`)

// Sums adds up the entries from a time on. It reads each of them.
func (s *Store) Sums(ctx context.Context, since time.Time) ([]Sum, error) {
	return all(ctx, s, selectSums, args{since.UnixMicro()}, func(m *Sum) []any {
		return []any{&m.ActionType, &m.Currency, &m.State, &m.Standing, &m.Count, &m.AmountMinor}
	})
}

// Unsettled sums up the actions in one currency, or in none, that have been sent and have no final outcome.
type Unsettled struct {
	Currency    string
	Count       int64
	AmountMinor int64
	Oldest      time.Time
}

var selectUnsettled = declare(`SELECT currency, count(*), CAST(sum(amount_minor) AS BIGINT), min(at) FROM ledger
	WHERE tenant = $1 AND state = 'reserved' GROUP BY currency`)

// Unsettled reads only the entries that are reserved.
func (s *Store) Unsettled(ctx context.Context) ([]Unsettled, error) {
	return all(ctx, s, selectUnsettled, nil, func(u *Unsettled) []any {
		return []any{&u.Currency, &u.Count, &u.AmountMinor, (*micros)(&u.Oldest)}
	})
}

func (b *batch) askLedger(c *Change) {
	for resource := range c.Resources {
		if b.resources[resource] == nil {
			b.resources[resource] = new(int64)
			b.ask(resourceVersion, args{resource}, into(b.resources[resource]))
		}
	}
	for _, e := range c.Entries {
		if b.entries[e.ID] == nil {
			b.entries[e.ID] = new(ledger.Entry)
			b.ask(selectEntry, args{e.ID}, into(entryFields(b.entries[e.ID])...))
		}
	}
	if c.Sweep && !b.sweeps {
		b.sweeps = true
		b.ask(selectErasable, args{micros(c.At)}, onto(&b.erasable, entryFields))
	}
}

func (b *batch) resourcesStand(c *Change) bool {
	for resource, version := range c.Resources {
		if *b.resources[resource] != version {
			return false
		}
	}
	return true
}

func (b *batch) putEntries(c *Change) {
	for _, e := range c.Entries {
		b.exec(upsertEntry, args{e.ID, e.CaseID, e.Account, e.Resource, e.ActionType, e.GrantID, e.TermsDigest,
			e.Currency, e.AmountMinor, e.RefundMinor, string(e.State), e.Receipt, micros(e.At), micros(e.EraseAt)})
		stored := b.entries[e.ID]
		if len(b.caps) > 0 && (stored.ID == "" || stored.State == ledger.Released) {
			b.added.add(e, 1)
		}
		if stored.ID == "" {
			*stored = e
		} else {
			b.sums.add(*stored, -1)
			stored.GrantID, stored.AmountMinor, stored.State, stored.At = e.GrantID, e.AmountMinor, e.State, e.At // all else that is summed is never rewritten
		}
		b.sums.add(*stored, 1)
		if version := b.resources[stored.Resource]; version != nil {
			*version++
		}
	}
}
