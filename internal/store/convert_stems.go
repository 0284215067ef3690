package store

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/handfast/handfast/internal/due"
	"github.com/handfast/handfast/internal/ident"
)

// Format 3 files everything about a reference under its stem. Earlier formats kept boundaries, declines and reports
// in three kinds of record, each under a spelling of its own.

const nextPage = ` > $2 ORDER BY 1 LIMIT 1000`

var (
	selectAccounts = declare(`SELECT DISTINCT account FROM cases WHERE tenant = $1 AND account` + nextPage)
	stemAccount    = declare(`UPDATE cases SET account_stem = $3 WHERE tenant = $1 AND account = $2`)

	selectFiled = declare(`SELECT DISTINCT resource FROM case_resources WHERE tenant = $1 AND resource` + nextPage)
	stemNamed   = declare(`INSERT INTO case_resources (tenant, resource, case_id)
		SELECT tenant, CAST($3 AS TEXT), case_id FROM case_resources WHERE tenant = $1 AND resource = $2 ON CONFLICT DO NOTHING`)

	selectUnstemmed = declare(`SELECT id, kind, body FROM records WHERE tenant = $1 AND kind = $3 AND id` + nextPage)
	deleteUnstemmed = declare(`DELETE FROM records WHERE tenant = $1 AND kind IN ('boundaries', 'reports')`)
)

func (s *Store) fileByStem(ctx context.Context) error {
	if err := inPages(ctx, s, selectAccounts, nil, column[string], func(t *tx, account string) error {
		t.exec(stemAccount, args{account, string(ident.RefOf(account).Stem())})
		return nil
	}); err != nil {
		return err
	}
	if err := inPages(ctx, s, selectFiled, nil, column[string], func(t *tx, ref string) error {
		t.exec(stemNamed, args{ref, string(ident.Ref(ref).Stem())})
		return nil
	}); err != nil {
		return err
	}
	fields := func(r *Record) []any { return []any{&r.ID, &r.Kind, &r.Body} }
	for _, kind := range []string{"account", "boundaries", "reports"} {
		if err := inPages(ctx, s, selectUnstemmed, args{kind}, fields, func(t *tx, r Record) error { return t.addMarks(ctx, r) }); err != nil {
			return err
		}
	}
	return s.write(ctx, func(t *tx) { t.exec(deleteUnstemmed, nil) })
}

// inPages converts a table's rows a page at a time, so that memory does not grow with the database. A row's first
// column is the text that it is sorted by, and the statement's $2 is that of the last row so far.
func inPages[T any](ctx context.Context, s *Store, st statement, more args, fields func(*T) []any, convert func(*tx, T) error) error {
	t, err := s.begin(ctx, nil)
	if err != nil {
		return err
	}
	defer t.end()
	for after := ""; ; {
		page, err := all(ctx, s, st, append(args{after}, more...), fields)
		if err != nil || len(page) == 0 {
			return cmp.Or(err, t.commit())
		}
		for _, row := range page {
			if err := cmp.Or(convert(t, row), t.flush()); err != nil {
				return err
			}
		}
		after = *fields(&page[len(page)-1])[0].(*string)
	}
}

// addMarks adds what an older record says to the marks of each stem that it names.
func (t *tx) addMarks(ctx context.Context, old Record) error {
	added := map[string]*marks3{}
	if err := convertRecord(old, added); err != nil {
		return err
	}
	for id, m := range added {
		stored, err := t.Record(ctx, KindMarks, id)
		var earlier marks3
		if err == nil && stored.Body != nil {
			err = json.Unmarshal(stored.Body, &earlier)
		}
		if err != nil {
			return err
		}
		m.List, m.Unlisted = append(earlier.List, m.List...), earlier.Unlisted+m.Unlisted
		t.exec(upsertRecord, args{KindMarks, id, 1, micros(due.Earliest(stored.DueAt, m.due)), ident.Encode(m)})
	}
	return nil
}

// marks3 is casefile.Marks as format 3 first stored it.
type marks3 struct {
	List     []mark3 `json:"list,omitzero"`
	Unlisted int     `json:"unlisted,omitzero"`
	due      time.Time
}

type mark3 struct {
	Kind       string         `json:"kind"`
	Ref        ident.Ref      `json:"ref"`
	CaseID     string         `json:"case_id,omitzero"`
	Until      time.Time      `json:"until,omitzero"`
	ActionType string         `json:"action_type,omitzero"`
	Boundaries jsontext.Value `json:"boundaries,omitzero"`
}

func convertRecord(r Record, into map[string]*marks3) error {
	var old struct {
		Sets     []mark3              `json:"sets"`
		Declined map[string]time.Time `json:"declined"` // by action type; in an account, after the reference and a space
		Open     int                  `json:"open"`
		Cases    []string             `json:"cases"`
	}
	if err := json.Unmarshal(r.Body, &old); err != nil {
		return fmt.Errorf("read a record of %s: %w", r.Kind, err)
	}
	account, ref, _ := strings.Cut(r.ID, "\n")
	if r.Kind == "reports" {
		account, ref = "", r.ID
	}
	record := func() *marks3 {
		id := MarksID(account, ident.Ref(ref))
		into[id] = cmp.Or(into[id], new(marks3))
		return into[id]
	}
	add := func(kind string, m mark3) {
		to := record()
		m.Kind, m.Ref = kind, ident.Ref(ref)
		to.List, to.due = append(to.List, m), due.Earliest(to.due, m.Until)
	}
	for _, set := range old.Sets {
		add("confirmed", set)
	}
	for actionType, until := range old.Declined {
		if i := strings.LastIndexByte(actionType, ' '); i >= 0 {
			ref, actionType = actionType[:i], actionType[i+1:]
		}
		add("declined", mark3{ActionType: actionType, Until: until})
	}
	if old.Open > 0 {
		listed := old.Cases[:min(len(old.Cases), old.Open)]
		record().Unlisted += old.Open - len(listed)
		for _, id := range listed {
			add("reported", mark3{CaseID: id})
		}
	}
	return nil
}
