package audit

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/assess"
	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/ledger"
	"github.com/handfast/handfast/internal/store"
	"github.com/handfast/handfast/sh"
)

// loggedEntry returns the ledger entry as an outcome event left it, without its grant, terms digest and dates.
// Its Resource is not the ledger's if the action created its resource. An action that changes nothing has no entry, and gives nil.
// The error is store.ErrNotFound if the event or its assessment has been erased.
func loggedEntry(ctx context.Context, s *store.Store, logged store.Event) (*ledger.Entry, error) {
	if logged.Body == nil {
		return nil, store.ErrNotFound
	}
	if logged.Kind == string(event.Unguarded) {
		n, err := event.Read[ledger.Entry](logged.Body)
		return &n.Data, err
	}
	outcome, err := event.Read[casefile.LoggedOutcome](logged.Body)
	if err != nil {
		return nil, err
	}
	assessed, err := s.Event(ctx, logged.Stream, outcome.Data.Assessment)
	if err != nil {
		return nil, err
	}
	n, err := event.Read[casefile.Bundle](assessed.Body)
	action := n.Data.Assessment.Action
	if err != nil || action.Category != sh.ServiceAction {
		return nil, err
	}
	e := ledger.Reservation(action.Proposal, logged.Stream, n.Data.Context.Account, time.Time{})
	e.Resource, e.Receipt = string(ident.RefOf(action.ResourceRef)), outcome.Data.Receipt
	if paid := outcome.Data.Paid; paid != nil {
		e.AmountMinor = paid.AmountMinor
	}
	if status := outcome.Data.Status; status == casefile.Completed {
		e.State = ledger.Spent
	} else if !status.Unsettled() {
		e.State = ledger.Released
	}
	return &e, nil
}

// resourceOf returns the resource that a ledger entry acted on, or "" if the action created one.
func resourceOf(e ledger.Entry) string {
	if e.Resource == ledger.CreatedBy(e.Account) {
		return ""
	}
	return e.Resource
}

// ledgerKeptFor returns the shortest time for which any policy that was ever in force kept a ledger entry.
func ledgerKeptFor(ctx context.Context, s *store.Store) (time.Duration, error) {
	rows, err := s.Records(ctx, PolicyKind, math.MaxInt32)
	if err != nil {
		return 0, err
	}
	shortest := time.Duration(math.MaxInt64)
	for _, row := range rows {
		p, err := Policy(ctx, s, row.ID)
		if err != nil {
			return 0, err
		}
		shortest = min(shortest, p.Retention.Executed.Period)
	}
	return shortest, nil
}

// storedRequest returns what had been asked for, and what the company had supplied, when a decision was made.
// The error is store.ErrNotFound if the request has been erased.
func storedRequest(ctx context.Context, s *store.Store, d StoredDecision) (asked, supplied assess.Request, err error) {
	events, err := s.Stream(ctx, d.Assessment.InteractionID, math.MaxInt32)
	if err != nil {
		return asked, supplied, err
	}
	for _, e := range slices.Backward(events) {
		kind := event.Kind(e.Kind)
		if e.Position > d.position || e.Body == nil || kind != event.Requested && kind != event.Supplied {
			continue
		}
		n, err := event.Read[jsontext.Value](e.Body)
		if err != nil {
			return asked, supplied, err
		}
		if n.Request != d.request || n.Data.Kind() != '{' { // a second choice is logged as a request too, with only its action's type
			continue
		}
		var request assess.Request
		if err := json.Unmarshal(n.Data, &request); err != nil {
			return asked, supplied, err
		}
		if kind == event.Requested {
			asked = request
		}
		if n.By.Party != event.Agent {
			supplied = casefile.Overlay(supplied, request)
		}
	}
	if asked.ActionType == "" {
		return asked, supplied, store.ErrNotFound
	}
	return asked, supplied, nil
}
