package audit

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"math"
	"strings"
	"sync"
	"time"

	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/ledger"
	"github.com/handfast/handfast/internal/store"
)

// lines yields the ledger in order of time, from a moment on.
func lines(ctx context.Context, s *store.Store, from time.Time) iter.Seq2[ledger.Entry, error] {
	return func(yield func(ledger.Entry, error) bool) {
		for last := (ledger.Entry{At: from}); ; {
			page, err := s.EntriesAfter(ctx, last.At, last.ID, pageSize)
			if err = cmp.Or(err, ctx.Err()); err != nil {
				yield(ledger.Entry{}, err)
				return
			}
			for _, last = range page {
				if !yield(last, nil) {
					return
				}
			}
			if len(page) < pageSize {
				return
			}
		}
	}
}

func checkLedger(ctx context.Context, s *store.Store, r *Report, now time.Time) error {
	for line, err := range lines(ctx, s, time.Time{}) {
		if err == nil {
			err = checkLine(ctx, s, r, line)
		}
		if err != nil {
			return err
		}
	}
	return checkNoLineLost(ctx, s, r, now)
}

func checkLine(ctx context.Context, s *store.Store, r *Report, line ledger.Entry) error {
	logged, err := lastLogged(ctx, s, line)
	if errors.Is(err, store.ErrNotFound) {
		r.LedgerErased++
		return nil
	} else if err != nil {
		return err
	}
	r.LedgerChecked++
	if logged == nil {
		r.fault(Ledger, "the ledger has %q, and the log of its case does not", line.ID)
		return nil
	}
	columns := differences(line, *logged)
	if len(columns) == 0 {
		return nil
	}
	// A server may have settled it between the two reads.
	current, err := s.Entry(ctx, line.ID)
	if err == nil && current.Revision == line.Revision {
		r.fault(Ledger, "the ledger and the log disagree on %q: %s", line.ID, strings.Join(columns, ", "))
	} else if err != nil && !errors.Is(err, store.ErrNotFound) {
		return err
	}
	return nil
}

// lastLogged returns a line as its case's log last left it, or nil if the log does not have it. The error is
// store.ErrNotFound if the line may be that of an outcome which has been erased.
func lastLogged(ctx context.Context, s *store.Store, line ledger.Entry) (*ledger.Entry, error) {
	events, err := s.Stream(ctx, line.CaseID, math.MaxInt32)
	if err != nil {
		return nil, err
	}
	erased := map[string]bool{} // requests whose latest outcome is erased; any earlier one of theirs is out of date
	for _, e := range events {
		if erased[e.Ref] || e.Kind != string(event.Execution) && (e.Kind != string(event.Unguarded) || e.Ref != line.ID) {
			continue
		}
		if logged, err := loggedEntry(ctx, s, e); errors.Is(err, store.ErrNotFound) {
			erased[e.Ref] = true
		} else if err != nil || logged != nil && logged.ID == line.ID {
			return logged, err
		}
	}
	if len(erased) > 0 {
		return nil, store.ErrNotFound
	}
	return nil, nil
}

func differences(line, logged ledger.Entry) (columns []string) {
	compare := func(column string, same bool) {
		if !same {
			columns = append(columns, column)
		}
	}
	compare("account", line.Account == logged.Account)
	compare("resource", line.Resource == logged.Resource || resourceOf(line) == "")
	compare("action", line.ActionType == logged.ActionType)
	compare("currency", line.Currency == logged.Currency)
	compare("amount", line.AmountMinor == logged.AmountMinor && line.RefundMinor == logged.RefundMinor)
	compare("state", line.State == logged.State)
	compare("receipt", line.Receipt == logged.Receipt)
	return columns
}

// checkNoLineLost looks for actions that the log has and the ledger lacks, though it is too soon to erase them.
func checkNoLineLost(ctx context.Context, s *store.Store, r *Report, now time.Time) error {
	keptFor := sync.OnceValues(func() (time.Duration, error) { return ledgerKeptFor(ctx, s) })
	lost := map[string]bool{} // each has several outcomes in the log, and is one fault
	for e, err := range entries(ctx, s, 0, r.Entries) {
		if err != nil {
			return err
		}
		key, err := missingLine(ctx, s, e)
		if err != nil {
			return err
		}
		if key == "" || lost[key] {
			continue
		}
		period, err := keptFor()
		if err != nil {
			return err
		}
		if now.Sub(e.At) < period-settlingMargin {
			lost[key] = true
			r.fault(Ledger, "entry %d has the action %q, and the ledger does not", e.Position, key)
		}
	}
	return nil
}

// settlingMargin allows for clocks that differ, and for lines that fall due while the check runs.
const settlingMargin = 12 * time.Hour

// missingLine returns the key of the line that an event implies, if the ledger lacks it.
func missingLine(ctx context.Context, s *store.Store, e store.Event) (string, error) {
	if e.Kind != string(event.Execution) && e.Kind != string(event.Unguarded) {
		return "", nil
	}
	logged, err := loggedEntry(ctx, s, e)
	if errors.Is(err, store.ErrNotFound) {
		return "", nil
	} else if logged == nil {
		return "", err
	}
	if _, err = s.Entry(ctx, logged.ID); errors.Is(err, store.ErrNotFound) {
		return logged.ID, nil
	}
	return "", err
}
