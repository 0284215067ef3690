package config

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/handfast/handfast/internal/store"
)

// Storage says where the database is.
type Storage struct {
	Data     string // the folder for checkpoints and SQLite
	Database string // a postgres:// URL or an SQLite file, in place of the one in Data
}

// Location returns the database's URL or path. A URL may hold a password.
func (s Storage) Location() string { return cmp.Or(s.Database, filepath.Join(s.Data, "handfast.db")) }

// String says where the database is, with no password.
func (s Storage) String() string {
	if store.IsPostgres(s.Database) {
		return "PostgreSQL"
	}
	return s.Location()
}

// Missing reports whether the database is an SQLite file that does not exist.
func (s Storage) Missing() bool {
	_, err := os.Stat(s.Location())
	return !isURL(s.Location()) && errors.Is(err, os.ErrNotExist)
}

// Open opens the database, and makes it if it is missing. It refuses one of another format.
func (s Storage) Open(ctx context.Context) (*store.DB, error) {
	if err := s.makeFolder(); err != nil {
		return nil, err
	}
	return store.Open(ctx, s.Location())
}

// Inspect opens a database that exists, and reads an older format as it is.
func (s Storage) Inspect(ctx context.Context) (*store.DB, error) {
	if s.Missing() {
		return nil, fmt.Errorf("there is no database at %s: name yours with --config, --data or --database", s.Location())
	}
	return store.Inspect(ctx, s.Location())
}

// Convert opens the database for a server. It makes one that is missing, and converts one of an older format.
func (s Storage) Convert(ctx context.Context) (*store.DB, store.Conversion, error) {
	if err := s.makeFolder(); err != nil {
		return nil, store.Conversion{}, err
	}
	return store.Convert(ctx, s.Location())
}

func (s Storage) makeFolder() error {
	if isURL(s.Location()) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(s.Location()), 0o700); err != nil {
		return fmt.Errorf("make the data folder: %w", err)
	}
	return nil
}

func isURL(location string) bool { return strings.Contains(location, "://") }

// Locate returns where the database is and the tenants' names. It needs neither the policies nor any secret
// but the database's own.
func Locate(flags Flags) (Storage, []string, error) {
	l, err := read(flags, nil)
	if err != nil {
		return Storage{}, nil, err
	}
	needed := func(key, flag string, value *text) {
		if flag == "" {
			value.V, err = expand(value.V)
			l.blame(value.Line, key, err)
		}
	}
	needed("data: ", flags.Data, &l.file.Data)
	needed("database: ", flags.Database, &l.file.Database)
	var names []string
	for _, entry := range l.tenantFiles() {
		names = append(names, entry.Key)
	}
	return l.storage(), names, l.Err()
}

func (l *loader) storage() Storage {
	database := l.file.Database.V
	if database != "" && !isURL(database) {
		database = l.path(database)
	}
	return Storage{
		Data:     cmp.Or(l.flags.Data, l.path(cmp.Or(l.file.Data.V, "handfast-data"))),
		Database: cmp.Or(l.flags.Database, database),
	}
}
