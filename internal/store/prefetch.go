package store

import (
	"context"

	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/ledger"
)

// The kinds of record that are read with a case.
const (
	KindAccount = "account"
	KindControl = "control"
	KindMarks   = "marks"
)

// ControlID is the ID of a tenant's one record of KindControl.
const ControlID = "tenant"

// MarksID is the ID of the record of KindMarks that has an account's marks on a reference. With no account, it has the reports.
func MarksID(account string, ref ident.Ref) string { return account + "\n" + string(ref.Stem()) }

// Prefetch holds the records that a step in a case usually goes on to read. They are fetched together, since the round trip
// is most of a read's cost. Its methods answer from what was fetched where they can, and otherwise ask the database.
type Prefetch struct {
	store            *Store
	control, account Record // without DueAt, as are the rest

	resource       string // if it is empty, nothing below was read
	marks, reports Record
	neverUsed      bool // the resource has no ledger entry, as most have not, which saves reading its history
}

// Prefetch returns an empty Prefetch, whose methods all ask the database.
func (s *Store) Prefetch() Prefetch { return Prefetch{store: s} }

// recordColumns selects the version and body of a record. It and aroundColumns use subqueries because, until it has
// statistics, PostgreSQL answers a join by reading every record of the kind, and EXISTS by reading the whole ledger.
func recordColumns(kind, name, id string) string {
	from := ` FROM records WHERE tenant = $1 AND kind = '` + kind + `' AND id = ` + id
	return `coalesce((SELECT version` + from + `), 0) AS ` + name + `_version, (SELECT body` + from + `) AS ` + name
}

// aroundColumns selects what is known of an account's resource. $3 is the resource, and $4 is the ID of its reports,
// which is also what follows the account in the ID of its marks.
func aroundColumns(account string) string {
	return recordColumns(KindMarks, "marks", account+` || $4`) + `, ` + recordColumns(KindMarks, "reports", `$4`) +
		`, (SELECT 1 FROM ledger WHERE tenant = $1 AND resource = $3 LIMIT 1) IS NULL AS never_used`
}

func (s *Prefetch) aroundFields() []any {
	return []any{&s.marks.Version, &s.marks.Body, &s.reports.Version, &s.reports.Body, &s.neverUsed}
}

func caseColumns(body string) string {
	return `SELECT c.version, c.due_at, c.lane, ` + body + ` AS body, coalesce(c.account, '') AS linked, ` +
		controlColumns + `, ` + recordColumns(KindAccount, "account", `c.account`)
}

const caseFrom = ` FROM cases c WHERE c.tenant = $1 AND c.id = $2`

var (
	controlColumns = recordColumns(KindControl, "control", `'`+ControlID+`'`)

	selectWithAccount = lookup(caseColumns(`c.body`) + caseFrom)
	selectBodiless    = lookup(caseColumns(`NULL`) + caseFrom)
	selectOpening     = lookup(`SELECT ` + controlColumns + `, ` + recordColumns(KindAccount, "account", `$2`))
	selectPrefetch    = lookup(caseColumns(`c.body`) + `, ` + aroundColumns(`c.account`) + caseFrom)
	selectAround      = lookup(`SELECT ` + recordColumns(KindAccount, "account", `$2`) + `, ` + aroundColumns(`$2`))
)

// CaseWithPrefetch is Case with its Prefetch. The resource may be empty. A body of more than most bytes is left nil.
func (s *Store) CaseWithPrefetch(ctx context.Context, id, resource string, most int) (Case, Prefetch, error) {
	c, p, account := Case{ID: id}, s.Prefetch(), ""
	st, a := selectWithAccount, args{id}
	fields := []any{&c.Version, (*micros)(&c.DueAt), &c.Lane, upTo{&c.Body, most}, &account,
		&p.control.Version, &p.control.Body, &p.account.Version, &p.account.Body}
	if resource != "" {
		st, a, fields = selectPrefetch, append(a, resource, MarksID("", ident.Ref(resource))), append(fields, p.aroundFields()...)
	} else if most == 0 {
		st = selectBodiless
	}
	if err := s.one(ctx, st, a, fields...); err != nil {
		return c, s.Prefetch(), err
	}
	p.control.Kind, p.control.ID = KindControl, ControlID
	if account != "" {
		p.name(account, resource)
	}
	return c, p, nil
}

// name gives the records that have just been fetched their kinds and IDs, by which Record finds them.
func (s *Prefetch) name(account, resource string) {
	s.account.Kind, s.account.ID, s.resource = KindAccount, account, resource
	if resource != "" {
		s.marks.Kind, s.marks.ID = KindMarks, MarksID(account, ident.Ref(resource))
		s.reports.Kind, s.reports.ID = KindMarks, MarksID("", ident.Ref(resource))
	}
}

// Opening fetches what a new case for an account reads.
func (s *Prefetch) Opening(ctx context.Context, account string) error {
	p := Prefetch{store: s.store, control: Record{Kind: KindControl, ID: ControlID}}
	if err := s.store.one(ctx, selectOpening, args{account}, &p.control.Version, &p.control.Body, &p.account.Version, &p.account.Body); err != nil {
		return err
	}
	p.name(account, "")
	*s = p
	return nil
}

// HasResource reports whether the marks and reports of some resource have been fetched.
func (s *Prefetch) HasResource() bool { return s.resource != "" }

// Around fetches what a decision on an account's resource reads, unless it has been.
func (s *Prefetch) Around(ctx context.Context, account, resource string) error {
	if s.account.ID == account && s.resource == resource {
		return nil
	}
	p := Prefetch{store: s.store, control: s.control}
	fields := append([]any{&p.account.Version, &p.account.Body}, p.aroundFields()...)
	if err := s.store.one(ctx, selectAround, args{account, resource, MarksID("", ident.Ref(resource))}, fields...); err != nil {
		return err
	}
	p.name(account, resource)
	*s = p
	return nil
}

// Record is Store.Record.
func (s *Prefetch) Record(ctx context.Context, kind, id string) (Record, error) {
	for _, r := range []*Record{&s.control, &s.account, &s.marks, &s.reports} {
		if r.Kind == kind && r.ID == id {
			return *r, nil
		}
	}
	return s.store.Record(ctx, kind, id)
}

// History is Store.History.
func (s *Prefetch) History(ctx context.Context, resource string) (ledger.History, error) {
	if s.neverUsed && s.resource != "" && resource == s.resource {
		return nil, nil
	}
	return s.store.History(ctx, resource)
}
