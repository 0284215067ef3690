package gate

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/handfast/handfast/internal/board"
	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/connect"
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/store"
	"github.com/handfast/handfast/internal/values"
)

// stage puts all that the step has done into its one change to the store.
func (s *step) stage() {
	c := &s.tx.Change
	if s.Case != nil {
		s.stageCase()
	}
	e := &s.Effects
	s.tx.Log(e.Events...)
	c.Entries, c.Resources, c.Caps, c.Tallies = e.Entries, e.Resources, e.Caps, e.Tallies
	c.Wake, c.WakeAll, c.WakeAgreed = e.Wake, e.WakeAll, e.WakeAgreed
	if e.Leased != nil {
		s.tx.Strict() // an action starts only if all that its decision read still stands
	}
	for id, index := range e.Granted {
		s.tx.Create(kindGrant, id, index)
	}
	if e.Tallies[event.TallyLinked] > 0 && s.isRepeatContact() {
		s.tx.Count(event.TallyRepeatContacts, 1)
	}
	for _, doc := range s.NewDeclarations() {
		s.gate.cacheDeclaration(doc)
	}
	for _, digest := range e.Erased {
		s.gate.declarations.Remove(digest)
	}
}

func (s *step) stageCase() {
	c, f := s.Case, s.File()
	s.chargeBytes()
	s.copyDeclaration()
	if !f.Unverified || c.Ticket != "" || !s.gate.crowd.flooded(f.Need) {
		s.stageMessages()
	}
	row := store.Case{ID: c.ID, Version: s.row.Version, Account: f.Account, State: stateOf(c), DueAt: cmp.Or(s.dueSince, f.DueAt),
		Lane: store.Ordinary, Place: store.Place{Urgency: f.Urgency, Unverified: f.Unverified, ReviewAt: f.ReviewAt, QueuedAt: c.QueuedAt,
			Assignee: f.Assignee, Role: f.Role, Need: string(f.Need)}}
	for _, need := range f.Needs {
		row.Needs = append(row.Needs, string(need))
	}
	if f.Settling {
		row.Lane = store.Settling
	} else if f.Agreed {
		row.Lane = store.Agreed
	}
	named := filedUnder(c)
	row.Named, row.Unnamed = values.Without(named, s.named), values.Without(s.named, named)
	if c.Closure != nil {
		s.tx.Change.Schedules = []store.Schedule{{Stream: c.ID, At: c.Closure.EraseAt, Keep: f.Kept}}
	}
	if !f.Gone {
		row.Body = ident.Encode(c)
	}
	if len(s.Effects.Events) > 0 || !bytes.Equal(row.Body, s.row.Body) || !row.DueAt.Equal(s.row.DueAt) || row.Lane != s.row.Lane {
		s.tx.Change.Case = &row
	}
}

// filedUnder returns what a case is found by: each resource that it names, and the stem that like references share.
func filedUnder(c *casefile.Case) (refs []ident.Ref) {
	for _, ref := range c.FoundBy() {
		refs = values.AddOnce(values.AddOnce(refs, ref), ref.Stem())
	}
	return refs
}

// chargeBytes refuses an agent's whole step if it would pass the case's budget. An agent can always stop or close.
func (s *step) chargeBytes() {
	s.CountBytes()
	if s.byAgent() && s.Case.Bytes > casefile.MaxBytes && len(s.Effects.Events) > 0 && !s.access.stop && !s.access.evenClosed {
		s.tx.Fail(refuse.TooMany.Because("A case holds at most %d MB, and this would pass that. Nothing was changed: "+
			"open a new case, or ask for a person.", casefile.MaxBytes>>20))
	}
}

func stateOf(c *casefile.Case) store.CaseState {
	switch {
	case c.Closure != nil:
		return store.Closed
	case c.Anonymous():
		return store.Anonymous
	}
	return store.Known
}

// stageMessages queues the step's notices, and a ticket if what the help desk should show has changed.
func (s *step) stageMessages() {
	c, out := s.Case, s.gate.outbox
	for _, n := range s.Effects.Notices {
		out.Notify(s.tx, n.Type, s.noticeData(n))
	}
	if out.HelpDesk != nil && (!c.QueuedAt.IsZero() || c.Ticket != "") && s.NoteTicket(ident.Fingerprint(s.reader().Ticket())) {
		out.QueueTicket(s.tx, c.ID)
	}
}

// ticket returns a case as the help desk should show it now.
func (g *Gate) ticket(ctx context.Context, caseID string) (connect.Ticket, error) {
	t, err := readCase(ctx, g, asSystem, caseID, systemOnly, func(s *step) (connect.Ticket, error) { return s.reader().Ticket(), nil })
	if errors.Is(err, casefile.ErrNoCase) {
		return connect.Ticket{CaseID: caseID, Erased: true}, nil
	}
	return t, err
}

// repeatWindow is how soon after one case another counts as a repeat contact.
const repeatWindow = 30 * 24 * time.Hour

func (s *step) isRepeatContact() bool {
	rows, err := s.gate.store.LatestCasesOf(s.tx.Ctx, s.Case.Account())
	s.tx.Fail(err)
	rows = values.Filter(rows, func(row store.Case) bool { return row.ID != s.Case.ID })
	if len(rows) == 0 {
		return false
	}
	openedAt, forHold := casefile.Opening(rows[0].Body)
	if forHold {
		return s.hadContactLately()
	}
	return s.Now.Sub(openedAt) < repeatWindow
}

// hadContactLately is the slow way to the same answer, past the cases that only hold a hold.
func (s *step) hadContactLately() bool {
	rows, err := s.gate.store.CasesOf(s.tx.Ctx, s.Case.Account(), board.PageSize)
	s.tx.Fail(err)
	return slices.ContainsFunc(rows, func(row store.Case) bool {
		c, err := casefile.Decode(row.ID, row.Body)
		return err == nil && c.ID != s.Case.ID && !c.ForHold && s.Now.Sub(c.OpenedAt) < repeatWindow
	})
}
