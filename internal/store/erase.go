package store

import (
	"context"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
)

// Schedule sets when a stream's events lose their bodies. Those that are due already lose them at once.
type Schedule struct {
	Stream string
	At     time.Time            // for each event that has no date yet
	Keep   map[string]time.Time // other dates, by ref
}

// KindErased is the kind of the event that records an erasure, so that a body cannot go missing unnoticed.
// Its own body is the JSON list of the positions erased, and stays.
const KindErased = "erased"

const eraseEvents = `UPDATE events SET salt = NULL, body = NULL, erase_at = NULL WHERE tenant = $1 `

var (
	scheduleStream = write(`UPDATE events SET erase_at = $3 WHERE tenant = $1 AND stream = $2 AND erase_at IS NULL AND body IS NOT NULL`)
	scheduleEvent  = write(`UPDATE events SET erase_at = $4 WHERE tenant = $1 AND stream = $2 AND ref = $3 AND body IS NOT NULL`)
	// The unary plus keeps the planner on the stream's index.
	eraseStream = write(eraseEvents + `AND stream = $2 AND +erase_at <= $3 RETURNING position`)
	eraseDue    = write(eraseEvents + `AND position IN
		(SELECT position FROM events WHERE tenant = $1 AND erase_at <= $2 LIMIT 1000) RETURNING position`)
	eraseEntries = write(`DELETE FROM ledger WHERE tenant = $1 AND id IN
		(SELECT id FROM ledger WHERE tenant = $1 AND erase_at <= $2 LIMIT 1000)`)
	anyErasureDue = read(`SELECT EXISTS (SELECT 1 FROM events WHERE tenant = $1 AND erase_at <= $2)
		OR EXISTS (SELECT 1 FROM ledger WHERE tenant = $1 AND erase_at <= $2)`)
)

// SweepDue reports whether a Change with Sweep would erase anything.
func (s *Store) SweepDue(ctx context.Context, now time.Time) (due bool, err error) {
	err = s.one(ctx, anyErasureDue, args{micros(now)}, &due)
	return due, err
}

func (t *tx) erase(c *Change) error {
	if len(c.Schedules) == 0 && !c.Sweep {
		return nil
	}
	if err := t.writeEvents(); err != nil {
		return err
	}
	for _, s := range c.Schedules {
		if err := t.exec(scheduleStream, args{s.Stream, micros(s.At)}); err != nil {
			return err
		}
		for ref, at := range s.Keep {
			if err := t.exec(scheduleEvent, args{s.Stream, ref, micros(at)}); err != nil {
				return err
			}
		}
		if err := t.eraseBodies(eraseStream, args{s.Stream, micros(c.At)}, c.At); err != nil {
			return err
		}
	}
	if !c.Sweep {
		return nil
	}
	t.unscrubbed = true
	if err := t.exec(eraseEntries, args{micros(c.At)}); err != nil {
		return err
	}
	return t.eraseBodies(eraseDue, args{micros(c.At)}, c.At)
}

func (t *tx) eraseBodies(st statement, a args, now time.Time) error {
	positions, err := collect(t.ctx, t.stmt(st), t.withTenant(a), column[int64])
	if err != nil || len(positions) == 0 {
		return err
	}
	t.unscrubbed = true
	slices.Sort(positions)
	body, err := json.Marshal(positions)
	if err != nil {
		return err
	}
	e := &Event{Stream: KindErased, Kind: KindErased, Body: body}
	e.seal(now)
	t.chain(e)
	return nil
}
