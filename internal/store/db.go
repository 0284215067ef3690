// Package store keeps the gate's records in SQLite or PostgreSQL, with one set of SQL for both.
//
// Reads take no locks. A Change names the versions that it was worked out from, and commits only if they still
// stand, so the gate can call a back office between reading and writing without holding a transaction open.
package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"

	"github.com/pressly/goose/v3"
)

//go:embed migrations/*.sql
var migrations embed.FS

// ErrNotFound means that the tenant has no such row.
var ErrNotFound = errors.New("not found")

// DB is an open database, shared by its tenants.
type DB struct {
	dialect
	reads, writes []*sql.Stmt // by statement
	enclosing     *sql.Tx     // during a restore, the transaction that everything is part of
}

// IsPostgres reports whether a location names a PostgreSQL database.
func IsPostgres(location string) bool {
	return strings.HasPrefix(location, "postgres://") || strings.HasPrefix(location, "postgresql://")
}

// Open connects to a postgres:// URL, or else to the SQLite file at that path, and brings its schema up to date.
func Open(ctx context.Context, location string) (*DB, error) {
	open := openSQLite
	if IsPostgres(location) {
		open = openPostgres
	} else if strings.Contains(location, "://") {
		return nil, errors.New("the database must be a postgres:// URL or the path of an SQLite file")
	}
	d, err := open(location)
	if err != nil {
		return nil, fmt.Errorf("open the database: %w", err)
	}
	db := &DB{dialect: d}
	if err := db.migrate(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("bring the database up to date: %w", err), db.Close())
	}
	if err := db.prepare(ctx); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func (db *DB) migrate(ctx context.Context) error {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(db.goose, db.writer, files, db.gooseOptions...)
	if err != nil {
		return err
	}
	if _, err := provider.Up(ctx); err != nil {
		return err
	}
	have, known, err := provider.GetVersions(ctx)
	if err == nil && have > known {
		return fmt.Errorf("it is in format %d and this release knows only up to %d; use a newer release", have, known)
	}
	return err
}

// Close releases the database. Commits must have returned first.
func (db *DB) Close() error {
	return errors.Join(db.files.close(), db.reader.Close(), db.writer.Close())
}

// Store is one tenant's part of a database. No method reaches another tenant's rows.
type Store struct {
	db     *DB
	tenant string
	secret []byte

	mu      sync.Mutex
	waiting []*pending
	writing bool

	unscrubbed bool // erased bytes may linger in the database's files; only the writer touches this
}

var (
	insertTenant = write(`INSERT INTO tenants (name, secret, log_size, log_hash) VALUES ($1, $2, 0, $3)
		ON CONFLICT (name) DO NOTHING`)
	selectSecret = read(`SELECT secret FROM tenants WHERE name = $1`)
)

// Tenant returns the named tenant's store, creating the tenant if it is new.
func (db *DB) Tenant(ctx context.Context, name string) (*Store, error) {
	s := &Store{db: db, tenant: name, secret: make([]byte, 32), unscrubbed: true}
	rand.Read(s.secret)
	if _, err := db.writes[insertTenant].ExecContext(ctx, name, s.secret, make([]byte, sha256.Size)); err != nil {
		return nil, fmt.Errorf("create tenant %q: %w", name, err)
	}
	return s, s.one(ctx, selectSecret, nil, &s.secret)
}

// HasTenant reports whether the database holds the named tenant.
func (db *DB) HasTenant(ctx context.Context, name string) (bool, error) {
	err := (&Store{db: db, tenant: name}).one(ctx, selectSecret, nil, new([]byte))
	if errors.Is(err, ErrNotFound) {
		return false, nil
	}
	return err == nil, err
}

// Name returns the tenant's name.
func (s *Store) Name() string { return s.tenant }

// Secret returns the tenant's own random key, the same on every replica.
func (s *Store) Secret() []byte { return s.secret }
