// Package board reads what staff see across cases: the queue, searches, what waits in a pause, and the measures.
// It changes nothing, and the gate has checked who is reading.
package board

import (
	"log/slog"
	"slices"
	"strings"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/store"
	"github.com/handfast/handfast/internal/txn"
	"github.com/handfast/handfast/internal/values"
	"github.com/handfast/handfast/internal/view"
)

// PageSize is how many cases a list holds.
const PageSize = 50

// Board is one read. A query that fails gives an empty list, and fails Tx.
type Board struct {
	view.Reader
	Tx    *txn.Tx
	Store *store.Store
	Log   *slog.Logger
}

// enter makes a row the case that the Reader shows.
func (b Board) enter(row store.Case) {
	c, err := casefile.Decode(row.ID, row.Body)
	if err != nil {
		// One damaged case must not hide the rest of a list.
		b.Log.Error("a case cannot be read", "error", err)
		c = &casefile.Case{ID: row.ID}
	}
	b.Case = c
}

func (b Board) summarise(rows []store.Case, err error) []view.CaseSummary {
	b.Tx.Fail(err)
	summaries := make([]view.CaseSummary, len(rows))
	for i, row := range rows {
		b.enter(row)
		summaries[i] = b.Summary()
	}
	return summaries
}

// Cases returns the newest cases that were opened before the one named, or the newest of all.
func (b Board) Cases(before string) []view.CaseSummary {
	if !refuse.IsName(before) {
		before = "case_zzz" // sorts after every ID
	}
	return b.summarise(b.Store.CasesBefore(b.Tx.Ctx, before, PageSize))
}

// mostOpen bounds how many of an account's older open cases are searched for what waits.
const mostOpen = 2000

// CasesOf returns an account's newest cases, and after them each older one that still waits for the reader.
func (b Board) CasesOf(account string) []view.CaseSummary {
	newest := b.summarise(b.Store.CasesOf(b.Tx.Ctx, account, PageSize))
	if len(newest) < PageSize {
		return newest
	}
	older := b.summarise(b.Store.OpenCasesOf(b.Tx.Ctx, account, newest[PageSize-1].ID, mostOpen))
	return append(newest, values.Filter(older, func(c view.CaseSummary) bool {
		return len(c.Needs) > 0 || slices.ContainsFunc(c.Requests, view.RequestSummary.ForHolder)
	})...)
}

// Found is what a search matched.
type Found struct {
	Cases    []view.CaseSummary // by their reference, or by a resource that they name
	Accounts []string           // as they are spelt on record
	Guessed  bool               // nothing matched, and Cases only share the number
}

// Find takes a case's reference or ID, a resource or an account, however it is spelt.
func (b Board) Find(said string) (f Found) {
	said = strings.TrimSpace(said)
	if !refuse.IsName(said) {
		return f
	}
	if prefix := ident.CasePrefix(said); prefix != "" {
		f.Cases = values.Filter(b.Cases(prefix+strings.Repeat("z", 32)), func(c view.CaseSummary) bool { return strings.HasPrefix(c.ID, prefix) })
	}
	f.Cases = append(f.Cases, b.naming(ident.RefOf(said), true)...)
	accounts, err := b.Store.AccountsLike(b.Tx.Ctx, said, "")
	b.Tx.Fail(err)
	f.Accounts = accounts[:min(len(accounts), PageSize)]
	// An account can have a grant and no case.
	for _, id := range []string{said, strings.ToLower(said), strings.ToUpper(said)} {
		if a := b.Records.Account(id); len(a.Grants)+len(a.Holds) > 0 {
			f.Accounts = append(f.Accounts, id)
		}
	}
	f.Accounts = slices.Compact(slices.Sorted(slices.Values(f.Accounts)))
	if len(f.Cases)+len(f.Accounts) == 0 {
		f.Cases, f.Guessed = b.naming(ident.RefOf(said), false), true // the prefix may be a slip
	}
	return f
}

// naming returns the newest cases that name a resource, then those that name one like it, and those that report it.
func (b Board) naming(ref ident.Ref, checked bool) (found []view.CaseSummary) {
	add := func(c *casefile.Case) {
		names := c != nil && slices.ContainsFunc(c.FoundBy(), func(named ident.Ref) bool { return named.Like(ref, checked) })
		if names && !slices.ContainsFunc(found, func(listed view.CaseSummary) bool { return listed.ID == c.ID }) {
			b.Case = c
			found = append(found, b.Summary())
		}
	}
	for _, filed := range slices.Compact([]ident.Ref{ref, ref.Stem()}) {
		rows, err := b.Store.CasesNaming(b.Tx.Ctx, filed, PageSize)
		b.Tx.Fail(err)
		for _, row := range rows {
			b.enter(row)
			add(b.Case)
		}
	}
	for _, report := range b.Records.Marks("", ref).List { // however many newer cases there are
		add(b.Records.Case(report.CaseID))
	}
	return found
}
