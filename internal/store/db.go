// Package store keeps the gate's records in SQLite or PostgreSQL, with one set of SQL for both.
//
// Reads take no locks. A Change names the versions that it was worked out from, and commits only if they still
// stand, so the gate can call a back office between reading and writing without holding a transaction open.
package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/singleflight"
)

// ErrNotFound means that the tenant has no such row.
var ErrNotFound = errors.New("not found")

// DB is an open database, shared by its tenants.
type DB struct {
	dialect
	format   int64
	chainers sync.WaitGroup
}

// Close releases the database. Commits must have returned first.
func (db *DB) Close() error {
	db.chainers.Wait()
	return errors.Join(db.files.close(), db.reader.Close(), db.writer.Close())
}

// Store is one tenant's part of a database. No method reaches another tenant's rows.
type Store struct {
	db     *DB
	tenant string
	secret []byte

	commits group[*pending]

	mu     sync.Mutex
	last   outcome // of the latest trial write, or of a later commit that failed
	trials singleflight.Group

	// These are for moving the backlog into the log; see backlog.go.
	chaining     sync.Mutex
	chainAwaited atomic.Bool  // chainSoon has started a goroutine that does not yet hold chaining
	catchUps     atomic.Int64 // how many times catchUp has looked at the backlog
	caughtUp     int64        // the number of the latest look that succeeded

	unscrubbed atomic.Bool // erased bytes may linger in the database's files
}

var (
	insertTenant = declare(`INSERT INTO tenants (name, secret, log_entries, log_hash) VALUES ($1, $2, 0, $3)
		ON CONFLICT (name) DO NOTHING`)
	selectSecret = declare(`SELECT secret FROM tenants WHERE name = $1`)
)

func (db *DB) store(tenant string) *Store {
	s := &Store{db: db, tenant: tenant}
	// Limiting a batch's size limits how many locks one transaction holds, and for how long.
	s.commits = group[*pending]{work: s.commitAll, most: 64, enough: 24, workers: 1}
	if db.parallel {
		s.commits.workers = 3
	}
	return s
}

// Tenant returns the named tenant's store, creating the tenant if it is new.
func (db *DB) Tenant(ctx context.Context, name string) (*Store, error) {
	secret := make([]byte, 32)
	rand.Read(secret)
	insert := func(t *tx) { t.exec(insertTenant, args{secret, make([]byte, sha256.Size)}) }
	if err := db.store(name).write(ctx, insert); err != nil {
		return nil, fmt.Errorf("create tenant %q: %w", name, err)
	}
	return db.ExistingTenant(ctx, name)
}

// ExistingTenant returns the named tenant's store, or ErrNotFound.
func (db *DB) ExistingTenant(ctx context.Context, name string) (*Store, error) {
	s := db.store(name)
	s.unscrubbed.Store(true)
	return s, s.one(ctx, selectSecret, nil, &s.secret)
}

// Name returns the tenant's name.
func (s *Store) Name() string { return s.tenant }

// Replicated reports whether other servers may be using the database.
func (s *Store) Replicated() bool { return s.db.parallel }

// Secret returns the tenant's own random key, the same on every replica.
func (s *Store) Secret() []byte { return s.secret }
