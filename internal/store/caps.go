package store

import (
	"context"
	"time"

	"github.com/handfast/handfast/internal/ledger"
)

// capUsed reads the ledger up to the end of the period's first minute, and from there the totals.
var capUsed = declare(`SELECT (SELECT CAST(coalesce(sum(CASE WHEN $2 = '' OR action_type = $2 THEN amount_minor
		WHEN $2 = 'refund' THEN refund_minor ELSE 0 END), 0) AS BIGINT)
		FROM ledger WHERE tenant = $1 AND currency = $3 AND at > $4 AND at < $6 AND state <> 'released' ` + byTime + `)
	+ (` + sumTotals + `AND name = $5 AND span = 60000000 AND start >= $6 AND start < $7)
	+ (` + sumTotals + `AND name = $5 AND span = 3600000000 AND start >= $7 AND start < $8)
	+ (` + sumTotals + `AND name = $5 AND span = 86400000000 AND start >= $8)`)

func capArgs(c ledger.Cap) args {
	a := args{c.ActionType, c.Currency, c.After.UnixMicro(), capTotal(c.Currency, c.ActionType)}
	for _, span := range spans {
		a = append(a, c.After.Truncate(span).Add(span).UnixMicro())
	}
	return a
}

// Within reports whether a cap holds now.
func (s *Store) Within(ctx context.Context, c ledger.Cap) (bool, error) {
	var used int64
	err := s.one(ctx, capUsed, capArgs(c), &used)
	return err == nil && used <= c.AtMost, err
}

// capReading is how much of a cap has been used. Changes in one batch whose cap periods begin in the same second share
// the reading of the longest period. That can only count too much, and a change that is refused for it is tried again.
type capReading struct {
	longest ledger.Cap
	used    int64
}

func capKey(c ledger.Cap) ledger.Cap {
	return ledger.Cap{ActionType: c.ActionType, Currency: c.Currency, After: c.After.UTC().Truncate(time.Second)}
}

func (b *batch) askCaps(changes []*pending) {
	for _, p := range changes {
		for _, limit := range p.change.Caps {
			if r := b.caps[capKey(limit)]; r == nil || limit.After.Before(r.longest.After) {
				b.caps[capKey(limit)] = &capReading{longest: limit}
			}
		}
	}
	for _, r := range b.caps {
		b.ask(capUsed, capArgs(r.longest), into(&r.used))
	}
}

// capsHold counts all that the batch has added so far, whatever its time, and nothing that it has released.
func (b *batch) capsHold(c *Change) bool {
	for _, limit := range c.Caps {
		used, name := b.caps[capKey(limit)].used, capTotal(limit.Currency, limit.ActionType)
		for key, sum := range b.added {
			if key.name == name && key.span == spans[0].Microseconds() {
				used += sum
			}
		}
		if used > limit.AtMost {
			return false
		}
	}
	return true
}
