package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/handfast/handfast/internal/ledger"
)

// ErrConflict means that something a change was worked out from has changed since. Nothing was written.
var ErrConflict = errors.New("changed by someone else")

// Change is written whole or not at all.
type Change struct {
	At time.Time

	// Conditions. The versions of Case and Records are conditions too.
	Unchanged []Record         // only their versions are read
	Resources map[string]int64 // each resource's History.Version
	Caps      []ledger.Cap

	Case       *Case
	Records    []Record
	Entries    []ledger.Entry
	Events     []Event
	Schedules  []Schedule
	Wake       []string // accounts whose open cases must be assessed again
	WakeAll    bool
	WakeAgreed bool // only the cases that may have an agreed action
	Sweep      bool // erase whatever is due, in any stream
	Tallies    map[string]int64
}

type pending struct {
	change  *Change
	runs    []run // its events
	refused error
}

// pack puts the change in the form in which it is stored, and leaves the caller's as it was.
func (p *pending) pack() {
	c := *p.change
	if c.Case != nil {
		c.Case = new(*c.Case)
		c.Case.Body = pack(c.Case.Body)
	}
	p.change, p.runs = &c, runsOf(c.Events)
}

// Commit returns nil once the change is durable, and ErrConflict if its conditions no longer hold.
// After any other error the change may or may not have been written.
func (s *Store) Commit(change *Change) error {
	for i := range change.Events {
		change.Events[i].seal(change.At)
	}
	p := &pending{change: change}
	if err := s.commits.do(p); err != nil {
		return fmt.Errorf("commit: %w", err)
	}
	if p.refused == nil && (len(change.Schedules) > 0 || change.Sweep) {
		// Whoever erases something is answered once it has gone. If this fails, the erasure still waits in the backlog.
		_ = s.catchUp(context.Background())
	}
	return p.refused
}

func (s *Store) commitAll(batch []*pending) error {
	for _, p := range batch {
		p.pack() // not in Commit: compressing grows a goroutine's stack to 64 KB, which every waiting caller would then keep
	}
	if err := s.writeBatch(batch); err != nil {
		if !errors.Is(err, ErrConflict) {
			s.noteOutcome(err)
		}
		return err
	}
	// The changes stand even if this fails; the next batch tries again.
	if s.unscrubbed.Swap(false) && s.db.files.scrub(context.Background()) != nil {
		s.unscrubbed.Store(true)
	}
	s.db.files.wrote(len(batch))
	s.chainSoon()
	return nil
}
