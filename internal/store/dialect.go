package store

import (
	"context"
	"database/sql"

	"github.com/pressly/goose/v3/database"
)

// dialect is all that differs between the databases.
type dialect struct {
	engine
	reader, writer *sql.DB // for migrations and backups
	kind           database.Dialect
	spell          func(statement string) string
	hasTable       string                      // a query that takes its name
	prepare        func(context.Context) error // for a database in Format
	files          files
	// parallel is whether several transactions can write at once. The log is then chained behind them.
	parallel bool
}

// engine runs statements.
type engine interface {
	read(context.Context, ...query) error
	// begin starts a transaction, which takes the locks before it does anything else.
	begin(context.Context, locks) (session, error)
}

// session is one transaction. Over a network, the queries that are sent together share one round trip.
type session interface {
	send(queries []query, commit bool) error
	end() // rolls back, unless it has committed
}

// files looks after a database's files on disk. Only SQLite needs that.
type files interface {
	wrote(changes int)
	scrub(context.Context) error // clears deleted content
	// keepCopy copies the database to its own name plus a suffix, and returns that name. It may keep none.
	keepCopy(ctx context.Context, suffix string) (string, error)
	close() error
}

// onPostgres runs a statement for which SQLite has no need.
func (db *DB) onPostgres(ctx context.Context, tx *sql.Tx, statement string) (err error) {
	if db.kind == database.DialectPostgres {
		_, err = tx.ExecContext(ctx, statement)
	}
	return err
}

// enclosed runs statements unprepared, usually in a transaction that is open already: a conversion or a restore.
type enclosed struct {
	ctx   context.Context
	tx    database.DBTxConn
	spell func(string) string
}

// inside returns the database as a transaction sees it.
func (db *DB) inside(tx *sql.Tx) *DB {
	return &DB{format: Format, dialect: dialect{engine: enclosed{tx: tx, spell: db.spell}, files: noFiles{}}}
}

func (e enclosed) read(ctx context.Context, queries ...query) error {
	for _, q := range queries {
		rows, err := e.tx.QueryContext(ctx, e.spell(statements[q.statement].sql), q.args...)
		if err == nil {
			err = q.readAll(rows)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (e enclosed) begin(ctx context.Context, _ locks) (session, error) {
	e.ctx = ctx
	return e, nil
}

func (e enclosed) send(queries []query, _ bool) error { return e.read(e.ctx, queries...) }

func (enclosed) end() {}

type noFiles struct{}

func (noFiles) wrote(int)                                        {}
func (noFiles) scrub(context.Context) error                      { return nil }
func (noFiles) keepCopy(context.Context, string) (string, error) { return "", nil }
func (noFiles) close() error                                     { return nil }
