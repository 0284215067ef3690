package gate

import (
	"context"
	"maps"

	"github.com/handfast/handfast/internal/connect"
	"github.com/handfast/handfast/internal/store"
	"github.com/handfast/handfast/policy"
	"github.com/handfast/handfast/sh"
)

// factsAnswer is what is known of a resource. History was read first, so the facts are at least as new as it is.
type factsAnswer struct {
	history store.History
	facts   *policy.Facts // nil if there was no answer
}

// noFacts stands for an invented resource and for somebody else's alike.
var noFacts, _ = policy.ParseFacts([]byte(`{}`))

// ledgerKey names a request's resource in the ledger. What an account creates is serialised per account.
func ledgerKey(action *policy.Action, account string, r *request) string {
	if action.Creates {
		return createdBy(account)
	}
	return resourceKey(r.Asked.ResourceRef)
}

func createdBy(account string) string { return "\n" + account }

// factsFor asks the back office once in each attempt. The caller has checked the data permission.
func (w *work) factsFor(r *request, action *policy.Action, account string) (factsAnswer, error) {
	key := r.ID + " " + account
	if answer, ok := w.facts[key]; ok {
		return answer, nil
	}
	history, err := w.setting.History(w.ctx, ledgerKey(action, account, r))
	if err != nil {
		return factsAnswer{}, err
	}
	answer := factsAnswer{history: history}
	if source := w.factSource(action.Type); source != nil {
		answer.facts = w.fetchFacts(source, r, account)
	} else {
		answer.facts = w.attestedFacts(r, action, history)
	}
	if w.facts == nil {
		w.facts = map[string]factsAnswer{}
	}
	w.facts[key] = answer
	return answer, nil
}

func (w *work) fetchFacts(source connect.FactSource, r *request, account string) *policy.Facts {
	query := connect.Query{ActionType: r.Asked.ActionType, ResourceRef: r.Asked.ResourceRef, Account: account,
		Terms: r.Asked.Terms, Record: r.Asked.Record}
	if r.Supplied.Terms != nil {
		query.Terms = sh.Terms{}
		maps.Copy(query.Terms, r.Asked.Terms)
		maps.Copy(query.Terms, r.Supplied.Terms)
	}
	if r.Supplied.Record != nil {
		query.Record = r.Supplied.Record
	}
	var facts *policy.Facts
	err := w.callOut("facts", func(ctx context.Context) error {
		data, err := source.Facts(ctx, query)
		if err == nil {
			facts, err = policy.ParseFacts(data)
		}
		return err
	})
	if err != nil {
		return nil
	}
	return facts
}

// callOut bounds a call to another system, and moves the step's clock on past it.
func (w *work) callOut(name string, call func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(w.ctx, w.cfg.CallTimeout)
	defer cancel()
	err := call(ctx)
	if err != nil {
		w.cfg.Log.Warn("no usable answer", "call", name, "case", w.file.ID, "error", err)
	}
	w.now = w.Now()
	return err
}

// isAlias reports whether the back office knows the resource under another reference. Restrictions and the ledger go
// by reference, so a second spelling must not be acted on.
func isAlias(facts *policy.Facts, ref string) bool {
	named, ok := facts.ResourceRef()
	return !ok || named != "" && resourceKey(named) != resourceKey(ref)
}
