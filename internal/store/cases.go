package store

import (
	"context"
	"slices"
	"time"

	"github.com/handfast/handfast/internal/ident"
)

// CaseState is what queries need to know of a case's life.
type CaseState string

// The states of a case.
const (
	Anonymous CaseState = "anonymous" // open, and nobody known stands behind it
	Known     CaseState = "open"
	Closed    CaseState = "closed"
)

// Case is a case's row. Reads fill ID, Version, DueAt, Lane and Body; the other columns are for finding it.
type Case struct {
	ID      string
	Version int64  // as read; 0 for a new case
	Body    []byte // nil deletes the case

	Account string
	State   CaseState
	DueAt   time.Time // when a worker should look at it
	Lane    Lane
	Place

	// The references that it is now filed under and was not, and those that it no longer is.
	Named, Unnamed []ident.Ref
}

func caseFields(c *Case) []any {
	return []any{&c.ID, &c.Version, (*micros)(&c.DueAt), &c.Lane, (*unpacked)(&c.Body)}
}

const selectCases = `SELECT id, version, due_at, lane, body FROM cases WHERE tenant = $1 `

var (
	selectCase    = lookup(selectCases + `AND id = $2`)
	selectVersion = lookup(`SELECT version FROM cases WHERE tenant = $1 AND id = $2`)
	selectOwned   = declare(selectCases + `AND account = $2 ORDER BY id DESC LIMIT $3`)
	selectOpen    = declare(selectCases + `AND account = $2 AND state <> 'closed' AND id < $3 ORDER BY id DESC LIMIT $4`)
	selectLastTwo = lookup(selectCases + `AND account = $2 ORDER BY id DESC LIMIT 2`)
	selectAlike   = declare(`SELECT DISTINCT account FROM cases WHERE tenant = $1 AND account_stem = $2 AND id <> $3 ORDER BY account`)
	selectLatest  = declare(selectCases + `AND id < $2 ORDER BY id DESC LIMIT $3`)
	selectNaming  = declare(selectCases + `AND id IN (SELECT case_id FROM case_resources WHERE tenant = $1 AND resource = $2
		ORDER BY case_id DESC LIMIT $3) ORDER BY id DESC`)
	selectOthers = lookup(selectCases + `AND id IN (SELECT case_id FROM case_resources WHERE tenant = $1 AND resource = $2
		AND case_id <> $3 ORDER BY case_id DESC LIMIT 50)`)
	selectAgreed   = declare(selectCases + `AND lane = 1 UNION ALL ` + selectCases + `AND lane = 3 ORDER BY id LIMIT $2`)
	selectKnown    = declare(selectCases + `AND id < $2 AND state = 'open' ORDER BY id DESC LIMIT $3`)
	selectOldest   = declare(`SELECT id FROM cases WHERE tenant = $1 AND state = 'anonymous' AND urgency IS NULL ORDER BY id LIMIT $2`)
	countAnonymous = declare(`SELECT count(*) FROM cases WHERE tenant = $1 AND state = 'anonymous'`)
)

// Case returns one case, or ErrNotFound.
func (s *Store) Case(ctx context.Context, id string) (c Case, err error) {
	err = s.one(ctx, selectCase, args{id}, caseFields(&c)...)
	return c, err
}

// CaseVersions returns the version of each case, or 0 for one that is gone. It takes one round trip, and reads no body.
func (s *Store) CaseVersions(ctx context.Context, ids []string) ([]int64, error) {
	versions, queries := make([]int64, len(ids)), make([]query, len(ids))
	for i, id := range ids {
		queries[i] = s.query(selectVersion, args{id}, into(&versions[i]))
	}
	return versions, s.db.read(ctx, queries...)
}

// CasesOf returns an account's newest cases.
func (s *Store) CasesOf(ctx context.Context, account string, limit int) ([]Case, error) {
	return all(ctx, s, selectOwned, args{account, limit}, caseFields)
}

// OpenCasesOf returns an account's newest open cases, of those whose IDs sort before id.
func (s *Store) OpenCasesOf(ctx context.Context, account, id string, limit int) ([]Case, error) {
	return all(ctx, s, selectOpen, args{account, id, limit}, caseFields)
}

// LatestCasesOf returns an account's two newest cases. Unlike CasesOf, it can share a round trip with other callers.
func (s *Store) LatestCasesOf(ctx context.Context, account string) ([]Case, error) {
	return all(ctx, s, selectLastTwo, args{account}, caseFields)
}

// AccountsLike returns the accounts on record whose names are like this one, leaving out one case's.
func (s *Store) AccountsLike(ctx context.Context, account, exceptCase string) ([]string, error) {
	ref := ident.RefOf(account)
	found, err := all(ctx, s, selectAlike, args{string(ref.Stem()), exceptCase}, column[string])
	return slices.DeleteFunc(found, func(other string) bool { return !ref.Like(ident.RefOf(other), true) }), err
}

// CasesNaming returns the newest cases that are filed under a reference.
func (s *Store) CasesNaming(ctx context.Context, ref ident.Ref, limit int) ([]Case, error) {
	return all(ctx, s, selectNaming, args{string(ref), limit}, caseFields)
}

// OthersNaming returns, in no order, the fifty newest cases that are filed under a reference, leaving out one case.
// Unlike CasesNaming, it can share a round trip with other callers.
func (s *Store) OthersNaming(ctx context.Context, ref ident.Ref, exceptCase string) ([]Case, error) {
	return all(ctx, s, selectOthers, args{string(ref), exceptCase}, caseFields)
}

// CasesBefore returns the newest cases whose IDs sort before id.
func (s *Store) CasesBefore(ctx context.Context, id string, limit int) ([]Case, error) {
	return all(ctx, s, selectLatest, args{id, limit}, caseFields)
}

// KnownCasesBefore is CasesBefore for those that are Known.
func (s *Store) KnownCasesBefore(ctx context.Context, id string, limit int) ([]Case, error) {
	return all(ctx, s, selectKnown, args{id, limit}, caseFields)
}

// AgreedCases returns the oldest cases in the Agreed and Settling lanes.
func (s *Store) AgreedCases(ctx context.Context, limit int) ([]Case, error) {
	return all(ctx, s, selectAgreed, args{limit}, caseFields)
}

// OldestAnonymous returns the IDs of the oldest Anonymous cases that do not wait for staff.
func (s *Store) OldestAnonymous(ctx context.Context, limit int64) ([]string, error) {
	return all(ctx, s, selectOldest, args{limit}, column[string])
}

// CountAnonymous returns how many cases are Anonymous.
func (s *Store) CountAnonymous(ctx context.Context) (n int64, err error) {
	err = s.one(ctx, countAnonymous, nil, &n)
	return n, err
}
