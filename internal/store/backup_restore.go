package store

import (
	"compress/gzip"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// ErrBadBackup means that a file is not a whole backup that this release can read.
var ErrBadBackup = errors.New("the backup cannot be used")

// Restore loads a backup into an empty database, and gives each tenant's store to adjust. All of it is one transaction,
// so nobody sees the rows before they are adjusted. The stores cannot be used once Restore has returned.
func (db *DB) Restore(ctx context.Context, r io.Reader, adjust func(*Store) error) (s Snapshot, err error) {
	tx, err := db.beginLong(ctx, db.writer, nil)
	if err != nil {
		return s, err
	}
	defer tx.Rollback() //nolint:errcheck // does nothing after a commit
	if err := db.claimEmpty(ctx, tx); err != nil {
		return s, err
	}
	if s, err = db.load(ctx, tx, r); err != nil {
		return s, err
	}
	if s.LogSize, err = db.logSizes(ctx, tx); err != nil {
		return s, err
	}
	if err := db.inEachTenant(ctx, tx, (*Store).addUpLedger); err != nil {
		return s, err
	}
	for name := range s.LogSize {
		tenant := db.inside(tx).store(name)
		if err := tenant.one(ctx, selectSecret, nil, &tenant.secret); err != nil {
			return s, err
		}
		if err := tenant.chainBacklog(ctx); err != nil {
			return s, err
		}
		if err := adjust(tenant); err != nil {
			return s, fmt.Errorf("tenant %q: %w", name, err)
		}
	}
	return s, tx.Commit()
}

// claimEmpty refuses a database that has rows, and makes a server that starts meanwhile wait. On SQLite the
// transaction does that by itself.
func (db *DB) claimEmpty(ctx context.Context, tx *sql.Tx) error {
	if err := db.onPostgres(ctx, tx, `LOCK TABLE tenants IN EXCLUSIVE MODE`); err != nil {
		return err
	}
	for _, table := range backupTables[Format] {
		var used bool
		if err := tx.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM `+table+`)`).Scan(&used); err != nil {
			return err
		}
		if used {
			return errors.New("the database is not empty; restore into a new one, before any server has started on it")
		}
	}
	return nil
}

func damaged(cause error) error {
	return fmt.Errorf("%w: it is damaged or cut short (%w); use another copy", ErrBadBackup, cause)
}

func (db *DB) load(ctx context.Context, tx *sql.Tx, r io.Reader) (s Snapshot, err error) {
	unzipped, err := gzip.NewReader(r)
	if err != nil {
		return s, fmt.Errorf("%w: it is not a file as `handfast backup` writes it (%w)", ErrBadBackup, err)
	}
	in := jsontext.NewDecoder(unzipped)
	var header backupHeader
	if err := json.UnmarshalDecode(in, &header); err != nil {
		return s, damaged(err)
	}
	if err := header.check(); err != nil {
		return s, err
	}
	s.TakenAt, s.Format = header.TakenAt, header.Schema
	if err := db.remakeTables(ctx, tx, s.Format); err != nil {
		return s, err
	}
	for _, table := range backupTables[header.Schema] {
		n, err := loadTable(ctx, tx, in, table)
		if err != nil {
			return s, err
		}
		s.Rows += n
	}
	var trailer backupTrailer
	if err := json.UnmarshalDecode(in, &trailer); err != nil {
		return s, damaged(err)
	}
	if trailer.Rows != s.Rows {
		return s, damaged(fmt.Errorf("it has %d rows of %d", s.Rows, trailer.Rows))
	}
	// Only reading to the end makes gzip compare its checksum.
	if _, err := in.ReadToken(); err == nil {
		return s, damaged(errors.New("something follows its trailer"))
	} else if !errors.Is(err, io.EOF) {
		return s, damaged(err)
	}
	return s, db.migrate(ctx, tx, s.Format, Format)
}

// remakeTables puts an older format's tables in place of the empty ones, so that its rows can be converted as a database is.
func (db *DB) remakeTables(ctx context.Context, tx *sql.Tx, format int64) error {
	if format == Format {
		return nil
	}
	for _, table := range slices.Concat(backupTables[Format], []string{"totals"}) {
		if _, err := tx.ExecContext(ctx, `DROP TABLE `+table); err != nil {
			return err
		}
	}
	return db.migrate(ctx, tx, 0, format)
}

func (h backupHeader) check() error {
	switch {
	case h.Format != backupFormat:
		return fmt.Errorf("%w: it is not a file as `handfast backup` writes it", ErrBadBackup)
	case h.Version != backupVersion || backupTables[h.Schema] == nil:
		return fmt.Errorf("%w: it has version %d and schema %d, and this release reads version %d up to schema %d; "+
			"restore it with the release that wrote it", ErrBadBackup, h.Version, h.Schema, backupVersion, Format)
	}
	return nil
}

// insertRows is how many rows share a round trip to the database.
const insertRows = 16

func loadTable(ctx context.Context, tx *sql.Tx, in *jsontext.Decoder, table string) (n int64, err error) {
	columns, err := columnsOf(ctx, tx, table)
	if err != nil {
		return 0, err
	}
	want := headingOf(table, columns)
	var heading backupHeading
	if err := json.UnmarshalDecode(in, &heading); err != nil {
		return 0, damaged(err)
	}
	if heading.Table != table || !slices.Equal(heading.Columns, want.Columns) {
		return 0, damaged(fmt.Errorf("the table %s is not as expected", table))
	}
	for in.PeekKind() == '[' {
		var values []any
		for i := 0; i < insertRows && in.PeekKind() == '['; i++ {
			row := newRow(columns)
			if err := readRow(in, row); err != nil {
				return n, damaged(err)
			}
			values, n = append(values, row...), n+1
		}
		if _, err := tx.ExecContext(ctx, insertInto(want, len(values)), values...); err != nil {
			return n, fmt.Errorf("restore %s: %w", table, err)
		}
	}
	return n, nil
}

func columnsOf(ctx context.Context, tx *sql.Tx, table string) ([]*sql.ColumnType, error) {
	rows, err := tx.QueryContext(ctx, `SELECT * FROM `+table+` LIMIT 0`)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	columns, err := rows.ColumnTypes()
	return columns, errors.Join(err, rows.Err())
}

func readRow(in *jsontext.Decoder, row []any) error {
	var cells []jsontext.Value
	if err := json.UnmarshalDecode(in, &cells); err != nil {
		return err
	}
	if len(cells) != len(row) {
		return fmt.Errorf("a row has %d values for %d columns", len(cells), len(row))
	}
	for i, cell := range cells {
		if err := json.Unmarshal(cell, row[i]); err != nil {
			return err
		}
	}
	return nil
}

func insertInto(h backupHeading, values int) string {
	var rows []string
	for first := 1; first <= values; first += len(h.Columns) {
		rows = append(rows, "("+placeholders(first, len(h.Columns))+")")
	}
	return `INSERT INTO ` + h.Table + ` (` + strings.Join(h.Columns, ", ") + `) VALUES ` + strings.Join(rows, ", ")
}
