package store

import (
	"context"
	"database/sql"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
)

// dialect is all that differs between the databases.
type dialect struct {
	reader, writer *sql.DB
	goose          goose.Dialect
	gooseOptions   []goose.ProviderOption
	spell          func(statement string) string
	bound          func(context.Context) (context.Context, context.CancelFunc)
	files          files
}

// files is the care that a database's files need from us.
type files interface {
	wrote(changes int)
	scrub(context.Context) error // clears deleted content
	close() error
}

const postgresTimeout = 30 * time.Second

func openPostgres(location string) (dialect, error) {
	config, err := pgx.ParseConfig(location)
	if err != nil {
		return dialect{}, err
	}
	// A replica that hangs while it holds a tenant's lock must not stop the others.
	config.RuntimeParams["idle_in_transaction_session_timeout"] = "30s"
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 10 * time.Second
	}
	locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(1, 120))
	if err != nil {
		return dialect{}, err
	}
	reader, writer := stdlib.OpenDB(*config), stdlib.OpenDB(*config)
	keepOpen(reader, 8)
	keepOpen(writer, 4)
	return dialect{
		reader: reader, writer: writer, goose: goose.DialectPostgres, files: serverFiles{},
		spell:        strings.NewReplacer("{lock}", "FOR UPDATE").Replace,
		gooseOptions: []goose.ProviderOption{goose.WithSessionLocker(locker)},
		bound: func(ctx context.Context) (context.Context, context.CancelFunc) {
			return context.WithTimeout(ctx, postgresTimeout)
		},
	}, nil
}

// serverFiles are out of a client's reach: the server's own vacuum and log recycling clear them.
type serverFiles struct{}

func (serverFiles) wrote(int)                   {}
func (serverFiles) scrub(context.Context) error { return nil }
func (serverFiles) close() error                { return nil }

// keepOpen stops the pool from dropping connections, and their prepared statements, between bursts.
func keepOpen(db *sql.DB, connections int) {
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
}
