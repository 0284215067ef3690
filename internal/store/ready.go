package store

import (
	"context"
	"crypto/rand"
	"time"
)

// outcome is how a write ended.
type outcome struct {
	at  time.Time
	err error
}

const (
	trustOutcome = time.Second // spares the disk, however often readiness is asked for
	probeSize    = 64 << 10    // more than an ordinary change takes
	kindProbe    = "probe"
)

// Writable reports whether a commit succeeds: it makes a trial, unless one has just been made or a commit has just failed.
func (s *Store) Writable(ctx context.Context) error {
	s.mu.Lock()
	last := s.last
	s.mu.Unlock()
	if time.Since(last.at) < trustOutcome {
		return last.err
	}
	trial := s.trials.DoChan("", func() (any, error) { return nil, s.tryWriting(context.WithoutCancel(ctx)) })
	select {
	case result := <-trial:
		return result.Err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// tryWriting writes a record and deletes it, in one transaction. Its bytes are random, so that they cannot be compressed to fit a full disk.
func (s *Store) tryWriting(ctx context.Context) error {
	id, body := rand.Text(), make([]byte, probeSize)
	rand.Read(body)
	err := s.write(ctx, func(t *tx) {
		t.exec(upsertRecord, args{kindProbe, id, 1, nil, body})
		t.exec(deleteRecord, args{kindProbe, id})
	})
	s.noteOutcome(err)
	return err
}

func (s *Store) noteOutcome(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.last = outcome{time.Now(), err}
}
