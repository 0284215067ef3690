package store

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
)

// local runs statements on SQLite, one at a time. It passes on no context: the driver spends a goroutine on each query
// that can be cancelled, and local queries are short.
type local struct {
	reader, writer *sql.DB
	reads, writes  []*sql.Stmt // by statement
	lookups        group[query]
}

func (l *local) prepare(context.Context) error {
	for _, st := range statements {
		text := spellForSQLite(st.sql)
		read, readErr := l.reader.Prepare(text)
		write, err := l.writer.Prepare(text)
		if err = cmp.Or(readErr, err); err != nil {
			return fmt.Errorf("prepare %q: %w", text, err)
		}
		l.reads, l.writes = append(l.reads, read), append(l.writes, write)
	}
	return nil
}

func (q query) run(stmt *sql.Stmt) error {
	if q.row == nil {
		_, err := stmt.Exec(q.args...)
		return err
	}
	rows, err := stmt.Query(q.args...)
	if err != nil {
		return err
	}
	return q.readAll(rows)
}

// read lets lookups share one snapshot with those of other callers, since each snapshot takes locks and empties a cache.
func (l *local) read(_ context.Context, queries ...query) error {
	if len(queries) == 1 && statements[queries[0].statement].lookup {
		return l.lookups.do(queries[0])
	}
	return l.readAll(queries)
}

func (l *local) readAll(queries []query) error {
	if len(queries) == 1 {
		return queries[0].run(l.reads[queries[0].statement])
	}
	t, err := beginOn(l.reader, l.reads)
	if err != nil {
		return err
	}
	defer t.end()
	return t.send(queries, false)
}

// begin needs no locks, since a transaction has the whole database to itself.
func (l *local) begin(context.Context, locks) (session, error) { return beginOn(l.writer, l.writes) }

func beginOn(pool *sql.DB, prepared []*sql.Stmt) (*localTx, error) {
	tx, err := pool.Begin()
	return &localTx{prepared: prepared, tx: tx, bound: map[statement]*sql.Stmt{}}, err
}

type localTx struct {
	prepared []*sql.Stmt
	tx       *sql.Tx
	bound    map[statement]*sql.Stmt
}

func (t *localTx) send(queries []query, commit bool) error {
	for _, q := range queries {
		if t.bound[q.statement] == nil {
			t.bound[q.statement] = t.tx.Stmt(t.prepared[q.statement])
		}
		if err := q.run(t.bound[q.statement]); err != nil {
			return err
		}
	}
	if commit {
		return t.tx.Commit()
	}
	return nil
}

func (t *localTx) end() { _ = t.tx.Rollback() }
