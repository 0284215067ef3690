package store

import (
	"context"
	"time"
)

// Lane says which workers see to a case when it is due.
type Lane int64

// The lanes.
const (
	Unfiled  Lane = iota // it was last written in format 1, and cannot yet be found by resource, role or need
	Agreed               // it has an action that has been agreed to, and not sent
	Ordinary             // all the others
	Settling             // it has an action that has been sent and not settled, whatever else it has
)

const (
	unleased = ` AND due_at <= $2 AND (lease_ends IS NULL OR lease_ends <= $2) ORDER BY due_at, id LIMIT $3`
	// The new version makes a change that was worked out before the waking start again.
	wakeCases = `UPDATE cases SET version = version + 1, lease_ends = NULL, due_at = $2 WHERE tenant = $1 AND state = 'open' `
)

var (
	selectDue = map[Lane]statement{
		Agreed:   declare(`SELECT id FROM cases WHERE tenant = $1 AND lane = 1` + unleased),
		Settling: declare(`SELECT id FROM cases WHERE tenant = $1 AND lane = 3` + unleased),
		Ordinary: declare(`SELECT id FROM cases WHERE tenant = $1 AND lane <> 1 AND lane <> 3` + unleased),
	}
	leaseCase = declare(`UPDATE cases SET lease_ends = $4 WHERE tenant = $1 AND id = (SELECT id FROM cases WHERE tenant = $1 AND id = $2
		AND +due_at <= $3 AND (lease_ends IS NULL OR lease_ends <= $3) {skip locked}) RETURNING id`)
	selectUnfiled = declare(`SELECT id FROM cases WHERE tenant = $1 AND lane = 0 AND id > $2 ORDER BY id LIMIT $3`)

	wakeAccount  = declare(wakeCases + `AND account = $3`)
	wakeEvery    = declare(wakeCases + `AND due_at IS NOT NULL`)
	wakeAgreed   = declare(wakeCases + `AND lane = 1`)
	wakeSettling = declare(wakeCases + `AND lane = 3`)
	wakeUnfiled  = declare(wakeCases + `AND lane = 0`)
)

// LeaseDue returns the IDs of cases in a lane that a worker should look at, the longest due first. No other worker is
// given one of them until the lease ends, or the case is written or woken.
func (s *Store) LeaseDue(ctx context.Context, lane Lane, now, until time.Time, limit int) (leased []string, err error) {
	due, err := all(ctx, s, selectDue[lane], args{micros(now), limit}, column[string])
	if err != nil || len(due) == 0 {
		return nil, err
	}
	err = s.write(ctx, func(t *tx) {
		for _, id := range due {
			t.ask(leaseCase, args{id, micros(now), micros(until)}, onto(&leased, column))
		}
	})
	if err != nil {
		return nil, err
	}
	return leased, nil
}

// Unfiled returns the IDs of the first cases in that lane, after one ID.
func (s *Store) Unfiled(ctx context.Context, after string, limit int) ([]string, error) {
	return all(ctx, s, selectUnfiled, args{after, limit}, column[string])
}

func (b *batch) wake(c *Change) {
	switch {
	case c.WakeAll:
		b.exec(wakeEvery, args{micros(c.At)})
	case c.WakeAgreed:
		b.exec(wakeAgreed, args{micros(c.At)})
		b.exec(wakeSettling, args{micros(c.At)})
		b.exec(wakeUnfiled, args{micros(c.At)})
	}
	for _, account := range c.Wake {
		b.exec(wakeAccount, args{micros(c.At), account})
	}
}
