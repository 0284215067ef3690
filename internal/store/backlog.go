package store

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"
	"strconv"
	"time"
)

// Each entry of the log is hashed with the one before it, so only one transaction at a time can add to the log. On PostgreSQL,
// where transactions write in parallel, they would all wait for that. Instead each commits its notes as a row of the backlog,
// and any replica then "chains" the rows: it moves them into the log, in order. Changes to one case keep their order, since the
// later one gets its row's number only after the earlier has committed.

var (
	insertBacklog = declare(`INSERT INTO backlog (tenant, body) SELECT $1, $2 WHERE (SELECT max(version_id) FROM ` + formatTable + `) = ` + strconv.Itoa(Format))
	selectBacklog = declare(`SELECT id, body FROM backlog WHERE tenant = $1 ORDER BY id LIMIT $2`)
	deleteBacklog = declare(`DELETE FROM backlog WHERE tenant = $1 AND id = $2`)
	anyBacklog    = declare(`SELECT EXISTS (SELECT 1 FROM backlog WHERE tenant = $1)`)
)

const (
	chainAfter  = 50 * time.Millisecond // lets many commits share one turn at the log's head
	backlogRows = 64                    // how many are chained in one transaction
)

func (t *tx) addBacklog(notes []note) error {
	var body bytes.Buffer
	if err := gob.NewEncoder(&body).Encode(notes); err != nil {
		return err
	}
	t.exec(insertBacklog, args{body.Bytes()})
	t.selfChecking++
	return nil
}

// chainSoon has the backlog chained in the background. After a failure or a crash, the next catchUp does it.
func (s *Store) chainSoon() {
	if s.db.parallel && s.chainAwaited.CompareAndSwap(false, true) {
		s.db.chainers.Go(func() {
			time.Sleep(chainAfter)
			s.chaining.Lock()
			defer s.chaining.Unlock()
			s.chainAwaited.Store(false)
			_ = s.chainBacklog(context.Background())
		})
	}
}

// catchUp returns once all that had committed before the call is in the log. A caller who had to wait for
// the lock has nothing to do if another caller both began and finished a look at the backlog meanwhile.
func (s *Store) catchUp(ctx context.Context) error {
	if !s.db.parallel {
		return nil
	}
	if s.db.format < Format {
		return s.awaitChaining(ctx)
	}
	begun := s.catchUps.Load()
	s.chaining.Lock()
	defer s.chaining.Unlock()
	if s.caughtUp > begun {
		return nil
	}
	look, behind := s.catchUps.Add(1), false
	err := s.one(ctx, anyBacklog, nil, &behind)
	if behind {
		err = s.chainBacklog(context.WithoutCancel(ctx))
	}
	if err != nil {
		return fmt.Errorf("chain the log: %w", err)
	}
	s.caughtUp = look
	return nil
}

func (s *Store) chainBacklog(ctx context.Context) error {
	for {
		if n, err := s.chainSome(ctx); err != nil || n < backlogRows {
			return err
		}
	}
}

type backlogRow struct {
	id   int64
	body []byte
}

func (s *Store) chainSome(ctx context.Context) (int, error) {
	t, err := s.begin(ctx, nil)
	if err != nil {
		return 0, err
	}
	defer t.end()
	var head Head
	var rows []backlogRow
	t.askHead(&head)
	t.ask(selectBacklog, args{backlogRows}, onto(&rows, func(r *backlogRow) []any { return []any{&r.id, &r.body} }))
	if err := t.flush(); err != nil || len(rows) == 0 {
		return 0, err
	}
	var notes []note
	for _, row := range rows {
		var more []note
		if err := gob.NewDecoder(bytes.NewReader(row.body)).Decode(&more); err != nil {
			return 0, fmt.Errorf("read row %d of the backlog: %w", row.id, err)
		}
		notes = append(notes, more...)
		t.exec(deleteBacklog, args{row.id})
	}
	if err := t.chain(head, notes); err != nil {
		return 0, err
	}
	return len(rows), t.commit()
}
