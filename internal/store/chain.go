package store

import (
	"slices"
	"strings"
	"time"
)

// note is the part of a change that goes to what the whole tenant shares: its log and its tallies.
// The backlog holds notes in gob, so the names of its fields, and of theirs, are part of the stored format.
type note struct {
	At        time.Time
	Runs      []run
	Schedules []Schedule
	Sweep     bool
	Tallies   map[string]int64
}

var (
	lockHead   = declare(`SELECT log_entries, log_hash FROM tenants WHERE name = $1 {lock}`)
	updateHead = declare(`UPDATE tenants SET log_entries = $2, log_hash = $3 WHERE name = $1`)
	insertRun  = declare(`INSERT INTO events (tenant, ` + eventColumns + `) VALUES ($1, $2, $3, $4, '', $5, '', $6, $7, NULL, $8)`)
)

// askHead reads the end of the log, and keeps it until the transaction ends.
func (t *tx) askHead(head *Head) { t.ask(lockHead, nil, into(&head.Size, &head.Hash)) }

// chain adds notes to the log after its head, and erases what they make due.
func (t *tx) chain(head Head, notes []note) error {
	var erasers []eraser
	for _, n := range notes {
		for _, r := range n.Runs {
			head = t.appendRun(head, r)
		}
		if len(n.Schedules) > 0 || n.Sweep {
			erasers = append(erasers, eraser{n, head.Size})
		}
	}
	for some := range slices.Chunk(erasers, erasersAtOnce) {
		erased, err := t.erase(some)
		if err != nil {
			return err
		}
		if len(erased) > 0 {
			head = t.appendRun(head, erasure(erased, some[len(some)-1].At))
			t.unscrubbed.Store(true)
		}
	}
	t.exec(updateHead, args{head.Size, head.Hash})
	t.addTallies(notes)
	return nil
}

// appendRun gives a run's events their places, and returns the new head.
func (t *tx) appendRun(head Head, r run) Head {
	for i, ref := range strings.Split(r.Refs, "\n") {
		e := Event{Position: head.Size, Stream: r.Stream, At: r.At, Ref: ref, Kind: r.Links[i].Kind, Digest: r.Links[i].Digest}
		head = Head{Size: head.Size + 1, Hash: e.ChainHash(head.Hash)}
	}
	t.exec(insertRun, args{head.Size - 1, r.Stream, r.Refs, micros(r.At), head.Hash, micros(r.EraseAt), r.Body})
	return head
}
