package connecttest

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v4"

	"github.com/handfast/handfast/internal/connect"
	"github.com/handfast/handfast/sh"
)

// Reply answers with a value as JSON.
func Reply(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.MarshalWrite(w, value) // the caller may have hung up
}

// Config reads a connector's configuration from YAML, refusing unknown fields.
func Config[T any](t testing.TB, text string) T {
	t.Helper()
	var cfg T
	if err := yaml.Load([]byte(text), &cfg, yaml.WithKnownFields()); err != nil {
		t.Fatal(err)
	}
	return cfg
}

// Refund returns an order to refund £12.50 on a resource of acct-7.
func Refund(resourceRef string) connect.Order {
	return connect.Order{Key: "key-1", CaseID: "case-1", Account: "acct-7", Proposal: sh.Proposal{
		ID: "proposal-1", ActionType: "refund", ResourceRef: resourceRef,
		Terms:     sh.Terms{"destination": sh.Text("original_payment_method"), "charges_minor": sh.Int(0)},
		Financial: &sh.Financial{AmountMinor: 1250, Currency: "GBP", Exponent: 2},
	}}
}

// WantFacts asks acct-7's question about a resource, and compares the answer with want, apart from spacing.
func WantFacts(t testing.TB, source connect.FactSource, resourceRef, want string) {
	t.Helper()
	got, err := source.Facts(t.Context(), connect.Query{ActionType: "refund", ResourceRef: resourceRef, Account: "acct-7"})
	if err != nil {
		t.Fatalf("facts of %q: %v", resourceRef, err)
	}
	WantJSON(t, got, want)
}

// WantJSON compares JSON, apart from spacing and the order of names. Numbers must be written alike.
func WantJSON(t testing.TB, got []byte, want string) {
	t.Helper()
	a, b := jsontext.Value(got).Clone(), jsontext.Value(want)
	err := errors.Join(a.Compact(jsontext.ReorderRawObjects(true)), b.Compact(jsontext.ReorderRawObjects(true)))
	if err != nil || !bytes.Equal(a, b) {
		t.Errorf("got  %s\nwant %s (%v)", a, b, err)
	}
}

// WantState makes a call that must give a clear answer.
func WantState(
	t testing.TB, call func(context.Context, connect.Order) (connect.Outcome, error), o connect.Order, want connect.State,
) connect.Outcome {
	t.Helper()
	got, err := call(t.Context(), o)
	if err != nil || got.State != want {
		t.Fatalf("got %+v, %v; want %s", got, err, want)
	}
	return got
}

// WantError checks that an error says each of the given things.
func WantError(t testing.TB, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v; want one that says %q", err, part)
		}
	}
}

// WantUnknown runs an order into a planned fault. The outcome must be unknown, the error must not name the
// resource, and a look-up must then tell what really happened.
func WantUnknown(t testing.TB, executor connect.Executor, o connect.Order, fault Fault) {
	t.Helper()
	got, err := executor.Execute(t.Context(), o)
	if err == nil || errors.Is(err, connect.ErrNotSent) || strings.Contains(err.Error(), o.Proposal.ResourceRef) {
		t.Fatalf("got %+v, %v; want an unknown outcome, and no reference in the error", got, err)
	}
	if busy, ok := errors.AsType[*connect.BusyError](err); ok != (fault == Busy) || ok && busy.RetryAfter != retryAfter {
		t.Errorf("after %s, got %v", fault, err)
	}
	want := connect.Absent
	if fault.takesEffect() {
		want = connect.Completed
	}
	WantState(t, executor.Lookup, o, want)
}
