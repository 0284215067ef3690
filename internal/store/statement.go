package store

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"time"
)

// A statement is SQL that is prepared once for each connection. Its $1 is always the tenant.
type statement int

type declared struct {
	sql    string
	lookup bool
}

var statements []declared

func declare(sql string) statement {
	statements = append(statements, declared{sql: sql})
	return statement(len(statements) - 1)
}

// lookup declares a statement that reads a few rows by key. Lookups are so quick that those of several callers are sent together.
func lookup(sql string) statement {
	st := declare(sql)
	statements[st].lookup = true
	return st
}

// placeholders lists n parameters, from $first.
func placeholders(first, n int) string {
	places := make([]string, n)
	for i := range places {
		places[i] = fmt.Sprint("$", first+i)
	}
	return strings.Join(places, ", ")
}

type args []any

// query is one run of a statement.
type query struct {
	statement
	args args         // each is a string, an int64, bytes or nil
	row  func() []any // says where the next row's columns go; nil if it returns none
}

func (s *Store) query(st statement, a args, row func() []any) query {
	q := query{st, append(append(make(args, 0, len(a)+1), s.tenant), a...), row}
	for i, arg := range q.args {
		switch arg := arg.(type) {
		case micros:
			q.args[i] = arg.value()
		case int:
			q.args[i] = int64(arg)
		}
	}
	return q
}

// into is for a query of one row at most. If there is none, the places are left as they were.
func into(places ...any) func() []any { return func() []any { return places } }

// onto appends each row to a list; fields says where a row's columns go.
func onto[T any](list *[]T, fields func(*T) []any) func() []any {
	return func() []any {
		*list = append(*list, *new(T))
		return fields(&(*list)[len(*list)-1])
	}
}

func column[T any](value *T) []any { return []any{value} }

type rows interface {
	Next() bool
	Scan(...any) error
	Err() error
}

func (q query) read(r rows) error {
	for r.Next() {
		if err := r.Scan(q.row()...); err != nil {
			return err
		}
	}
	return r.Err()
}

func (q query) readAll(r *sql.Rows) error {
	defer r.Close()
	return q.read(r)
}

// one reads a single row.
func (s *Store) one(ctx context.Context, st statement, a args, places ...any) error {
	found := false
	err := s.db.read(ctx, s.query(st, a, func() []any {
		found = true
		return places
	}))
	if err == nil && !found {
		return ErrNotFound
	}
	return err
}

// all reads every row.
func all[T any](ctx context.Context, s *Store, st statement, a args, fields func(*T) []any) (found []T, err error) {
	if err := s.db.read(ctx, s.query(st, a, onto(&found, fields))); err != nil {
		return nil, err
	}
	return found, nil
}

// tx is a transaction. Its statements wait until it is flushed or committed.
type tx struct {
	*Store
	session
	unsent  []query
	checked bool // the database has been found to be in Format still
	// selfChecking counts the unsent statements that test the format themselves, and do nothing in another. If there are
	// no others, as when a change only logs, commit need not read the format first, which saves a round trip.
	selfChecking int
}

func (s *Store) begin(ctx context.Context, wanted locks) (*tx, error) {
	begun, err := s.db.begin(ctx, wanted)
	return &tx{Store: s, session: begun}, err
}

func (t *tx) exec(st statement, a args) { t.ask(st, a, nil) }
func (t *tx) ask(st statement, a args, row func() []any) {
	t.unsent = append(t.unsent, t.query(st, a, row))
}

// flush sends the unsent statements. A transaction's first flush also reads the format, which a newer release may have changed
// since this one started. On PostgreSQL that read keeps a conversion waiting until the transaction ends.
func (t *tx) flush() error { return t.sendUnsent(false) }

func (t *tx) sendUnsent(commit bool) error {
	queries := t.unsent
	t.unsent, t.selfChecking = nil, 0
	if t.checked {
		return t.send(queries, commit)
	}
	var format int64
	err := t.send(slices.Insert(queries, 0, t.query(selectFormat, nil, into(&format))), commit)
	if format != 0 && format != Format {
		return requireCurrent(format) // which explains any other error
	}
	t.checked = err == nil
	return err
}

func (t *tx) commit() error {
	if !t.checked && len(t.unsent) > t.selfChecking {
		if err := t.flush(); err != nil {
			return err
		}
	}
	return t.sendUnsent(true)
}

// write commits the statements that fill gives a transaction. It takes no locks.
func (s *Store) write(ctx context.Context, fill func(*tx)) error {
	t, err := s.begin(ctx, nil)
	if err != nil {
		return err
	}
	defer t.end()
	fill(t)
	return t.commit()
}

// micros stores a time as an integer, and the zero time as NULL.
type micros time.Time

func (m micros) value() any {
	if time.Time(m).IsZero() {
		return nil
	}
	return time.Time(m).UnixMicro()
}

func (m *micros) Scan(src any) error {
	var n sql.NullInt64
	err := n.Scan(src)
	if *m = (micros{}); n.Valid {
		*m = micros(time.UnixMicro(n.Int64).UTC())
	}
	return err
}

// orNull keeps a zero value out of a partial index.
func orNull[T comparable](value T) any {
	if value == *new(T) {
		return nil
	}
	return value
}

// bit stores a bool as an integer, which both databases and a backup can hold.
func bit(on bool) int64 {
	if on {
		return 1
	}
	return 0
}
