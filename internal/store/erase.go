package store

import (
	"context"
	"slices"
	"time"

	"github.com/handfast/handfast/internal/due"
	"github.com/handfast/handfast/internal/ident"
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

// These bound how much of the log is in memory while it is erased.
const (
	erasersAtOnce = 8
	rowsSwept     = 128
)

var (
	selectWholeStream = lookup(selectEvents + `AND stream = $2`)
	selectDueRows     = declare(selectEvents + `AND erase_at <= $2 LIMIT $3`)
	rewriteRun        = declare(`UPDATE events SET kind = '', digest = '', salt = NULL, erase_at = $3, body = $4 WHERE tenant = $1 AND position = $2`)

	selectErasable = declare(selectEntries + `AND erase_at <= $2 LIMIT 1000`)
	deleteEntry    = declare(`DELETE FROM ledger WHERE tenant = $1 AND id = $2`)
	anyErasureDue  = declare(`SELECT EXISTS (SELECT 1 FROM events WHERE tenant = $1 AND erase_at <= $2)
		OR EXISTS (SELECT 1 FROM ledger WHERE tenant = $1 AND erase_at <= $2)`)
)

// SweepDue reports whether a Change with Sweep would erase anything.
func (s *Store) SweepDue(ctx context.Context, now time.Time) (due bool, err error) {
	if err := s.catchUp(ctx); err != nil {
		return false, err
	}
	err = s.one(ctx, anyErasureDue, args{micros(now)}, &due)
	return due, err
}

// eraseEntries deletes the ledger's entries that a sweep found due, unless the batch has since written to them.
func (b *batch) eraseEntries() {
	for _, e := range b.erasable {
		if b.entries[e.ID] == nil {
			b.exec(deleteEntry, args{e.ID})
			b.sums.add(e, -1)
		}
	}
}

// eraser is a note that schedules or sweeps, and the size of the log once its own events are in.
type eraser struct {
	note
	upTo int64
}

// erase rewrites the rows that erasers change, and returns the positions erased. Its caller holds the log's head,
// so nobody else is rewriting them.
func (t *tx) erase(erasers []eraser) (erased []int64, err error) {
	var rows []logRow
	for _, n := range erasers {
		for _, s := range n.Schedules {
			t.ask(selectWholeStream, args{s.Stream}, onto(&rows, logRowFields))
		}
		if n.Sweep {
			t.ask(selectDueRows, args{micros(n.At), rowsSwept}, onto(&rows, logRowFields))
		}
	}
	if err := t.flush(); err != nil {
		return nil, err
	}
	slices.SortFunc(rows, byPosition)
	for _, row := range slices.CompactFunc(rows, func(a, b logRow) bool { return a.Position == b.Position }) {
		events, changed := row.events(), false
		for i, was := range events {
			e := &events[i]
			for _, n := range erasers {
				n.applyTo(e)
			}
			gone := e.Body == nil && was.Body != nil
			if changed = changed || gone || !e.EraseAt.Equal(was.EraseAt); gone {
				erased = append(erased, e.Position)
			}
		}
		// A row whose erase_at disagrees with its events is rewritten too, or every sweep would find it due again.
		if r := runOf(events); changed || !r.EraseAt.Equal(row.EraseAt) {
			t.exec(rewriteRun, args{row.Position, micros(r.EraseAt), r.Body})
		}
	}
	return erased, nil
}

// applyTo gives an event its date, and erases it if that has come.
func (n eraser) applyTo(e *Event) {
	if e.Position >= n.upTo {
		return
	}
	reached := n.Sweep
	for _, s := range n.Schedules {
		if s.Stream != e.Stream {
			continue
		}
		if at, kept := s.Keep[e.Ref]; kept {
			e.EraseAt = at
		} else if e.EraseAt.IsZero() {
			e.EraseAt = s.At
		}
		reached = true
	}
	if e.Body == nil || reached && due.Reached(n.At, e.EraseAt) {
		e.Salt, e.Body, e.EraseAt = nil, nil, time.Time{}
	}
}

// erasure is the run that records an erasure.
func erasure(positions []int64, now time.Time) run {
	e := Event{Stream: KindErased, Kind: KindErased, Body: ident.Encode(positions)}
	e.seal(now)
	return runOf([]Event{e})
}
