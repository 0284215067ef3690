package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"strings"
	"time"
)

// A statement is SQL that is prepared once, when the database opens. Its $1 is always the tenant.
type statement int

type statementText struct {
	sql           string
	reads, writes bool // which pools run it
}

var statements []statementText

func declare(text statementText) statement {
	statements = append(statements, text)
	return statement(len(statements) - 1)
}

func read(sql string) statement  { return declare(statementText{sql: sql, reads: true}) }
func write(sql string) statement { return declare(statementText{sql: sql, writes: true}) }
func both(sql string) statement  { return declare(statementText{sql: sql, reads: true, writes: true}) }

func (db *DB) prepare(ctx context.Context) (err error) {
	db.reads, db.writes = make([]*sql.Stmt, len(statements)), make([]*sql.Stmt, len(statements))
	for i, text := range statements {
		query := db.spell(text.sql)
		if text.reads {
			db.reads[i], err = db.reader.PrepareContext(ctx, query)
		}
		if text.writes && err == nil {
			db.writes[i], err = db.writer.PrepareContext(ctx, query)
		}
		if err != nil {
			return fmt.Errorf("prepare %q: %w", query, err)
		}
	}
	return nil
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

func (s *Store) withTenant(a args) []any { return append(args{s.tenant}, a...) }

// one reads a single row.
func (s *Store) one(ctx context.Context, st statement, a args, into ...any) error {
	ctx, cancel := s.db.bound(ctx)
	defer cancel()
	err := s.db.reads[st].QueryRowContext(ctx, s.withTenant(a)...).Scan(into...)
	if errors.Is(err, sql.ErrNoRows) {
		return ErrNotFound
	}
	return err
}

// all reads every row; fields says where a row's columns go.
func all[T any](ctx context.Context, s *Store, st statement, a args, fields func(*T) []any) ([]T, error) {
	ctx, cancel := s.db.bound(ctx)
	defer cancel()
	return collect(ctx, s.db.reads[st], s.withTenant(a), fields)
}

func collect[T any](ctx context.Context, stmt *sql.Stmt, a args, fields func(*T) []any) ([]T, error) {
	rows, err := stmt.QueryContext(ctx, a...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var found []T
	for rows.Next() {
		var row T
		if err := rows.Scan(fields(&row)...); err != nil {
			return nil, err
		}
		found = append(found, row)
	}
	return found, rows.Err()
}

func column[T any](value *T) []any { return []any{value} }

// micros stores a time as an integer, and the zero time as NULL.
type micros time.Time

func (m micros) Value() (driver.Value, error) {
	if time.Time(m).IsZero() {
		return nil, nil
	}
	return time.Time(m).UnixMicro(), nil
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
