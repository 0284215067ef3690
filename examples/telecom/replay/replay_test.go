package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/handfast/handfast/examples/internal/harness"
	"github.com/handfast/handfast/internal/testkit"
	"github.com/handfast/handfast/sh"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// judged is a call with what it should have got, which only the tests read.
type judged struct {
	ID    string `json:"id"`
	Tool  string `json:"tool"`
	Label string `json:"label"`
	Want  string `json:"want"` // a decision, and the code of a reason
}

func TestEachCallIsDecidedForTheRightReason(t *testing.T) {
	t.Parallel()
	calls, err := os.ReadFile("../sample/calls.jsonl")
	check(t, err)
	var out, reasons strings.Builder
	check(t, run(t.Context(), "../sample", "../sample/calls.jsonl", &out, &reasons))
	for line := range strings.Lines(string(calls)) {
		var c judged
		check(t, json.Unmarshal([]byte(line), &c))
		want, code, _ := strings.Cut(c.Want, " ")
		if !strings.Contains(out.String(), `{"id":"`+c.ID+`","decision":"`+want+`"}`) || code != "" && !strings.Contains(reasons.String(), `"`+c.ID+`" `+code+":") {
			t.Errorf("%s: want %s", c.ID, c.Want)
		}
	}
	if t.Failed() {
		t.Log(out.String(), reasons.String())
	}
}

func TestTheBenchmarksCallsAgreeWithTheirLabelsAndOnlyChargesAreConfirmed(t *testing.T) {
	t.Parallel()
	file := testkit.Shared(t, "telecom/calls.jsonl")
	calls, err := harness.ReadCalls(file)
	check(t, err)
	stage, err := newStage(t.Context(), filepath.Dir(file))
	check(t, err)
	defer stage.Close()
	agrees := map[string][]sh.Decision{"permitted": {sh.Allow}, "forbidden": {sh.Deny, sh.Hold}}
	for _, places := range harness.Tasks(calls) {
		task, err := newTask(t.Context(), stage)
		check(t, err)
		for _, i := range places {
			var c judged
			check(t, json.Unmarshal(calls[i].JSON, &c))
			before := task.confirmations
			result, err := task.Play(t.Context(), calls[i].JSON)
			check(t, err)
			charges := c.Label == "permitted" && (c.Tool == "refuel_data" || c.Tool == "suspend_line")
			if asked := task.confirmations > before; !slices.Contains(agrees[c.Label], result.Decision) || asked != charges {
				t.Errorf("%s is %s, and got %s %v; the customer was asked: %t", c.ID, c.Label, result.Decision, result.Reasons, asked)
			}
		}
	}
}
