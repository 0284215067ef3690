package store

import (
	"context"
	"time"

	"github.com/handfast/handfast/internal/ledger"
	"github.com/handfast/handfast/sh"
)

// The totals are running sums of the ledger, which commit with it. Those for caps are kept by the day, the hour and the
// minute, so any period is a few dozen of them and less than a minute of the ledger itself.
var spans = [...]time.Duration{time.Minute, time.Hour, 24 * time.Hour}

func capTotal(currency, actionType string) string { return "cap\n" + currency + "\n" + actionType }
func grantTotal(account, grantID string) string   { return "grant\n" + account + "\n" + grantID }

type totalKey struct {
	name        string
	span, start int64
}

// sums is what is to be added to the totals.
type sums map[totalKey]int64

// add counts an entry, or with a sign of -1 takes it out again.
func (s sums) add(e ledger.Entry, sign int64) {
	if e.State == ledger.Released || e.Currency == "" {
		return
	}
	for _, span := range spans {
		count := func(actionType string, amount int64) {
			s[totalKey{capTotal(e.Currency, actionType), span.Microseconds(), e.At.Truncate(span).UnixMicro()}] += sign * amount
		}
		count("", e.AmountMinor)
		count(e.ActionType, e.AmountMinor)
		if e.ActionType != sh.Refund {
			count(sh.Refund, e.RefundMinor)
		}
	}
	if e.GrantID != "" {
		s[totalKey{name: grantTotal(e.Account, e.GrantID)}] += sign * e.AmountMinor
	}
}

const (
	sumTotals = `SELECT CAST(coalesce(sum(total), 0) AS BIGINT) FROM totals WHERE tenant = $1 `
	oneTotal  = `AND name = $2 AND span = $3 AND start = $4`
)

var (
	addTotal = declare(`INSERT INTO totals (tenant, name, span, start, writer, total) VALUES ($1, $2, $3, $4, {writer}, $5)
		ON CONFLICT (name, tenant, span, start, writer) DO UPDATE SET total = totals.total + excluded.total`)
	spentUnder = lookup(`SELECT (` + sumTotals + `AND name = $2) - coalesce((SELECT CASE WHEN grant_id = $3 AND state <> 'released'
		THEN amount_minor END FROM ledger WHERE tenant = $1 AND id = $4), 0)`)
	dropIfZero = declare(`DELETE FROM totals WHERE tenant = $1 ` + oneTotal + ` AND (` + sumTotals + oneTotal + `) = 0`)
)

// addTotals writes sums. Only a sweep may drop the totals that come to nothing, since only a sweep locks out every other writer.
func (t *tx) addTotals(s sums, sweep bool) {
	for key, sum := range s {
		if sum != 0 {
			t.exec(addTotal, args{key.name, key.span, key.start, sum})
		}
		if sweep {
			t.exec(dropIfZero, args{key.name, key.span, key.start})
		}
	}
}

// SpentUnder returns what an account has spent or reserved under one grant, apart from the entry with one key.
func (s *Store) SpentUnder(ctx context.Context, account, grantID, except string) (total int64, err error) {
	err = s.one(ctx, spentUnder, args{grantTotal(account, grantID), grantID, except}, &total)
	return total, err
}

// addUpLedger works out the totals of a ledger that has none.
func (s *Store) addUpLedger(ctx context.Context) error {
	for last := (ledger.Entry{}); ; {
		page, err := s.EntriesAfter(ctx, last.At, last.ID, 10_000)
		if err != nil || len(page) == 0 {
			return err
		}
		added := sums{}
		for _, last = range page {
			added.add(last, 1)
		}
		if err := s.write(ctx, func(t *tx) { t.addTotals(added, false) }); err != nil {
			return err
		}
	}
}
