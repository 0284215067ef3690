package store

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"
)

// Record is a versioned document other than a case: an account, a member of staff, a delivery.
type Record struct {
	Kind    string
	ID      string
	Version int64     // as read; 0 if there was none
	DueAt   time.Time // when a worker should look at it
	Body    []byte    // nil deletes the record
}

func recordFields(r *Record) []any {
	return []any{&r.Kind, &r.ID, &r.Version, (*micros)(&r.DueAt), &r.Body}
}

const selectRecords = `SELECT kind, id, version, due_at, body FROM records WHERE tenant = $1 AND kind = $2 `

var (
	selectRecord     = read(selectRecords + `AND id = $3`)
	selectKind       = read(selectRecords + `ORDER BY id LIMIT $3`)
	selectDueRecords = read(selectRecords + `AND due_at <= $3 ORDER BY due_at, id LIMIT $4`)

	recordVersion = write(`SELECT version FROM records WHERE tenant = $1 AND kind = $2 AND id = $3`)
	deleteRecord  = write(`DELETE FROM records WHERE tenant = $1 AND kind = $2 AND id = $3`)
	upsertRecord  = write(`INSERT INTO records (tenant, kind, id, version, due_at, body) VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT (tenant, kind, id) DO UPDATE SET version = excluded.version, due_at = excluded.due_at, body = excluded.body`)
)

// Record returns a record. One that does not exist has version 0 and no body.
func (s *Store) Record(ctx context.Context, kind, id string) (Record, error) {
	r := Record{Kind: kind, ID: id}
	if err := s.one(ctx, selectRecord, args{kind, id}, recordFields(&r)...); !errors.Is(err, ErrNotFound) {
		return r, err
	}
	return r, nil
}

// Records returns the first records of a kind, by ID.
func (s *Store) Records(ctx context.Context, kind string, limit int) ([]Record, error) {
	return all(ctx, s, selectKind, args{kind, limit}, recordFields)
}

// DueRecords returns the records of a kind that a worker should look at.
func (s *Store) DueRecords(ctx context.Context, kind string, now time.Time, limit int) ([]Record, error) {
	return all(ctx, s, selectDueRecords, args{kind, micros(now), limit}, recordFields)
}

func (t *tx) checkRecords(c *Change) error {
	for _, r := range slices.Concat(c.Unchanged, c.Records) {
		var version int64
		if err := t.scan(recordVersion, args{r.Kind, r.ID}, &version); err != nil && !errors.Is(err, sql.ErrNoRows) {
			return err
		}
		if version != r.Version {
			return ErrConflict
		}
	}
	return nil
}

func (t *tx) putRecords(c *Change) error {
	for _, r := range c.Records {
		// Drawing on the log's size means that a record made again does not repeat an old version.
		st, a := upsertRecord, args{r.Kind, r.ID, max(r.Version, t.head.Size) + 1, micros(r.DueAt), r.Body}
		if r.Body == nil {
			st, a = deleteRecord, a[:2]
		}
		if err := t.exec(st, a); err != nil {
			return err
		}
	}
	return nil
}
