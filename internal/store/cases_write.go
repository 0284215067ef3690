package store

import (
	"cmp"
	"strings"

	"github.com/handfast/handfast/internal/ident"
)

// storedCase is what a write needs to know of the row that it replaces.
type storedCase struct {
	version int64 // 0 if there is none
	account string
	state   CaseState
	lane    Lane
	queued  bool
}

var (
	selectStored = lookup(`SELECT version, coalesce(account, ''), state, lane, urgency IS NOT NULL FROM cases WHERE tenant = $1 AND id = $2`)
	upsertCase   = declare(`INSERT INTO cases (tenant, id, version, due_at, body, account, account_stem, state, lane,
		urgency, unverified, review_at, queued_since, assignee, role, need, needs) VALUES ($1, $2, 1, ` + placeholders(3, 14) + `)
		ON CONFLICT (tenant, id) DO UPDATE SET version = cases.version + 1, lease_ends = NULL, due_at = excluded.due_at, body = excluded.body,
			account = excluded.account, account_stem = excluded.account_stem, state = excluded.state, lane = excluded.lane,
			urgency = excluded.urgency, unverified = excluded.unverified, review_at = excluded.review_at,
			queued_since = excluded.queued_since, assignee = excluded.assignee, role = excluded.role, need = excluded.need, needs = excluded.needs`)
	// SQLite rewrites the index of any column that is set, so the usual step sets few.
	updateBody = declare(`UPDATE cases SET version = version + 1, lease_ends = NULL, due_at = $3, body = $4 WHERE tenant = $1 AND id = $2`)
	deleteCase = declare(`DELETE FROM cases WHERE tenant = $1 AND id = $2`)

	insertNamed = declare(`INSERT INTO case_resources (tenant, resource, case_id) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`)
	deleteNamed = declare(`DELETE FROM case_resources WHERE tenant = $1 AND resource = $2 AND case_id = $3`)
)

func (b *batch) askCase(change *Change) {
	if c := change.Case; c != nil && b.cases[c.ID] == nil {
		old := new(storedCase)
		b.cases[c.ID] = old
		b.ask(selectStored, args{c.ID}, into(&old.version, &old.account, &old.state, &old.lane, &old.queued))
	}
}

func (b *batch) caseStands(c *Change) bool {
	return c.Case == nil || b.cases[c.Case.ID].version == c.Case.Version
}

func (b *batch) putCase(change *Change) {
	c := change.Case
	if c == nil {
		return
	}
	old := b.cases[c.ID]
	filed := storedCase{old.version, c.Account, c.State, cmp.Or(c.Lane, Ordinary), c.Urgency != 0}
	a := args{c.ID, micros(c.DueAt), c.Body, orNull(c.Account), orNull(string(ident.RefOf(c.Account).Stem())), string(c.State), int64(filed.lane),
		orNull(c.Urgency), bit(c.Unverified), micros(c.ReviewAt), micros(c.QueuedAt), orNull(c.Assignee), orNull(c.Role), orNull(c.Need), orNull(strings.Join(c.Needs, "|"))}
	switch {
	case c.Body == nil:
		b.exec(deleteCase, a[:1])
		filed = storedCase{version: -1} // 0, for no case, once it is raised below
	case old.version != 0 && filed == *old && !filed.queued:
		b.exec(updateBody, a[:3])
	default:
		b.exec(upsertCase, a)
	}
	*old = filed
	old.version++
	for _, resource := range c.Named {
		b.exec(insertNamed, args{string(resource), c.ID})
	}
	for _, resource := range c.Unnamed {
		b.exec(deleteNamed, args{string(resource), c.ID})
	}
}
