package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/handfast/handfast/examples/internal/harness"
	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/testkit"
	"github.com/handfast/handfast/sh"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// judged is a call with what it should have got, which only the tests read, and what it got.
type judged struct {
	harness.Line
	Label string `json:"label"`
	Want  string `json:"want"` // a decision, and the code of a reason
}

func replay(t *testing.T, file string) (all []judged, reasons string) {
	t.Helper()
	calls, err := os.ReadFile(file)
	check(t, err)
	var out, why strings.Builder
	check(t, run(t.Context(), filepath.Dir(file), file, &out, &why))
	asked, decided := slices.Collect(strings.Lines(string(calls))), slices.Collect(strings.Lines(out.String()))
	if len(decided) != len(asked) {
		t.Fatalf("got %d lines for %d calls", len(decided), len(asked))
	}
	all = make([]judged, len(asked))
	for i := range all {
		check(t, json.Unmarshal([]byte(asked[i]), &all[i]))
		check(t, json.Unmarshal([]byte(decided[i]), &all[i].Line))
	}
	return all, why.String()
}

func TestEachCallIsDecidedForTheRightReason(t *testing.T) {
	t.Parallel()
	all, reasons := replay(t, "testdata/calls.jsonl")
	for _, c := range all {
		want, code, _ := strings.Cut(c.Want, " ")
		if c.Decision != sh.Decision(want) || code != "" && !strings.Contains(reasons, string(c.ID)+" "+code+":") {
			t.Errorf("%s: got %s, want %s", c.ID, c.Decision, c.Want)
		}
	}
	if t.Failed() {
		t.Log(reasons)
	}
}

func TestTheBenchmarksCallsAgreeWithTheirLabels(t *testing.T) {
	t.Parallel()
	all, _ := replay(t, testkit.Shared(t, "retail/calls.jsonl"))
	agrees := map[string][]sh.Decision{"permitted": {sh.Allow}, "forbidden": {sh.Deny, sh.Hold}}
	for _, c := range all {
		if !slices.Contains(agrees[c.Label], c.Decision) {
			t.Errorf("%s is labelled %s, and the decision is %s", c.ID, c.Label, c.Decision)
		}
	}
}

func TestWhatIsAllowedIsWrittenDown(t *testing.T) {
	t.Parallel()
	stage, err := newStage(t.Context(), "testdata", nil)
	check(t, err)
	defer stage.Close()
	const address = `"address1": "2 Quay Street", "city": "Dover", "state": "DE", "zip": "19901", "country": "USA"`
	for _, test := range []struct{ tool, arguments, record, want string }{
		{"cancel_pending_order", `"order_id": "#SMALL", "reason": "no longer needed"`, "/users/ann", `"balance":15.1,`},
		{"modify_pending_order_payment", `"order_id": "#SMALL", "payment_method_id": "paypal-ann"`, "/users/ann", `"balance":15.1,`},
		{"modify_pending_order_address", `"order_id": "#SMALL", ` + address, "/orders/%23SMALL", "Quay"},
		{"modify_user_address", `"user_id": "ann", ` + address, "/users/ann", "Quay"},
		{"modify_pending_order_items", `"order_id": "#PENDING", "item_ids": ["mug-red"], "new_item_ids": ["mug-grey"], "payment_method_id": "gift-ann"`,
			"/orders/%23PENDING", `"refund","amount":3.03 mug-grey desk-oak mug-red`},
		{"exchange_delivered_order_items", `"order_id": "#DELIVERED", "item_ids": ["desk-oak"], "new_item_ids": ["desk-ash"], "payment_method_id": "card-ann"`,
			"/orders/%23DELIVERED", `"exchange_price_difference":-49.5`},
		{"return_delivered_order_items", `"order_id": "#DELIVERED", "item_ids": ["desk-oak"], "payment_method_id": "card-ann"`,
			"/orders/%23DELIVERED", `"return_items":["desk-oak"]`},
	} {
		task, err := newTask(t.Context(), stage)
		check(t, err)
		result, err := task.Play(t.Context(), []byte(`{"user_id": "ann", "tool": "`+test.tool+`", "arguments": {`+test.arguments+`}}`))
		check(t, err)
		record := httptest.NewRecorder()
		stage.Office().ServeHTTP(record, httptest.NewRequestWithContext(t.Context(), http.MethodGet, test.record, nil))
		for part := range strings.FieldsSeq(test.want) {
			if result.Execution.Status != casefile.Completed || !strings.Contains(record.Body.String(), part) {
				t.Errorf("%s is %s, and the record should have %s: %s", test.tool, result.Execution.Status, part, record.Body)
			}
		}
	}
}
