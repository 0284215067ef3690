package store

import (
	"context"
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/pressly/goose/v3/database"
	"modernc.org/sqlite"
)

const busyTimeout = "busy_timeout(10000)"

func openSQLite(_ context.Context, path string) (dialect, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return dialect{}, err
	}
	// SQLite would make the file readable by everyone, and gives its log the same mode.
	if _, err := os.Stat(path); errors.Is(err, os.ErrNotExist) {
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			return dialect{}, err
		}
	}
	_, _ = sqlite.Fdatasync(true) // as durable as fsync, which SQLite goes on using on a system without fdatasync
	file := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	pool := func(connections int, query url.Values) *sql.DB {
		query["_pragma"] = append(query["_pragma"], busyTimeout, "synchronous(FULL)")
		file.RawQuery = query.Encode()
		db, openErr := sql.Open("sqlite", file.String())
		if err = errors.Join(err, openErr); openErr == nil {
			db.SetMaxOpenConns(connections)
			db.SetMaxIdleConns(connections) // or it would drop them, and their prepared statements, between bursts
		}
		return db
	}
	writer := pool(1, url.Values{"_txlock": {"immediate"}, "_journal_mode": {"WAL"},
		"_pragma": {"page_size(8192)", "secure_delete(ON)", "temp_store(MEMORY)", "wal_autocheckpoint(8000)"}})
	reader := pool(max(2, min(runtime.GOMAXPROCS(0), 8)), url.Values{"_pragma": {"query_only(ON)"}})
	log := &wal{path: path, writer: writer, copier: pool(1, url.Values{})}
	engine := &local{reader: reader, writer: writer}
	engine.lookups = group[query]{work: engine.readAll, most: 64, enough: 16, workers: 4}
	return dialect{
		engine: engine, prepare: engine.prepare, files: log, reader: reader, writer: writer,
		kind: database.DialectSQLite3, spell: spellForSQLite, hasTable: `SELECT EXISTS (SELECT 1 FROM sqlite_schema WHERE name = ?)`,
	}, err
}

var spellForSQLite = strings.NewReplacer("{lock}", "", "{skip locked}", "", "{writer}", "0", "{keyed}", "WITHOUT ROWID", "{uncompressed backlog}", "").Replace
