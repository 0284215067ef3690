package proxy

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/handfast/handfast/internal/audit"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/observed"
	"github.com/handfast/handfast/internal/policytest"
)

var observing = strings.NewReplacer("{read: true,", "{observe: true, read: true,", "    arguments: [", "    observe: true\n    arguments: [").Replace(shopPolicy)

func (w *world) observed() map[string]*observed.Tool {
	w.T.Helper()
	w.Gate.Drain()
	tools, err := observed.Report(w.T.Context(), w.Config.Store, time.Unix(0, 0), 5)
	w.Must(err)
	byName := map[string]*observed.Tool{}
	for _, tool := range tools {
		byName[tool.Tool] = tool
	}
	return byName
}

// play makes a call for each verdict, all of which go through.
func play(c *chat) {
	c.T.Helper()
	c.want(false, "acct-8", "get_order", `{"id":"2"}`)
	c.want(false, "acct-7", "get_order", `{"id":"1"}`)
	c.want(false, "acct-7", "get_profile", `{"customer":"acct-7","as_admin":true}`)
	c.want(false, "Noted.", "set_note", note)
	c.want(false, "Noted.", "set_note", `{"id":"2"}`)
	c.want(false, "5 is left", "refund", `{"id":"1","amount":35}`)
	c.want(false, "4 is left", "refund", `{"id":"3","amount":1}`)
	c.want(false, "-5 is left", "refund", `{"id":"3","amount":9}`)
}

func TestObservedCallsGoThroughAndAreCounted(t *testing.T) {
	w := newWorld(t, compile(t, observing))
	c := w.open()
	play(c)
	tools := w.observed()
	for name, want := range map[string]string{
		"get_order":   "1 0 0 1 [{denied ACCESS_REQUIRED 1}]",
		"get_profile": "0 0 0 1 [{denied TERM_INVALID 1}]",
		"set_note":    "1 0 0 1 [{denied ACCESS_REQUIRED 1}]",
		"refund":      "0 1 1 1 [{reviewed REVIEW_REQUIRED 1} {denied TOO_MUCH 1}]",
	} {
		tool := tools[name]
		if got := fmt.Sprint(tool.Allowed, tool.Confirmed, tool.Reviewed, tool.Denied, tool.Reasons); got != want || int64(len(tool.Examples)) != tool.Calls {
			t.Errorf("%s: got %s with %d examples, want %s", name, got, len(tool.Examples), want)
		}
	}
	if card, err := w.Gate.ChatCard(t.Context(), c.customer, "", 0); err != nil || len(card.Requests) > 0 || card.WithStaff {
		t.Errorf("observing reached the customer or staff: %+v, %v", card, err)
	}
	if claim := w.Gate.Discovery().Conformance; len(claim.Observed) != 5 || fmt.Sprint(claim.Participation) != "[mcp.tool:transfer]" {
		t.Errorf("the claim is %+v", claim)
	}
}

func TestWhatAnObservedWriteDidIsInItsResourcesHistory(t *testing.T) {
	w := newWorld(t, compile(t, observing), impatient)
	c := w.open()
	c.want(false, "30 is left", "refund", refund)
	w.Must(w.Gate.SetPolicy(t.Context(), compile(t, shopPolicy), "a test"))
	c.want(true, "Nothing has been done yet", "refund", refund)
	if earlier := c.asked(1).Terms.Earlier; len(earlier) != 1 || earlier[0].Financial.AmountMinor != 1000 {
		t.Errorf("the customer is shown %+v", earlier)
	}
	if report, err := audit.Verify(t.Context(), w.Config.Store, nil, w.Gate.Now()); err != nil || len(report.Faults) > 0 || report.LedgerChecked != 1 {
		t.Errorf("the audit gave %+v: %v", report, err)
	}
}

func TestNoFaultOfThePolicyOrTheFactsStopsAnObservedCall(t *testing.T) {
	w := newWorld(t, compile(t, observing, `"!facts.order.sent"`, "facts.order.absent"))
	c := w.open()
	c.want(false, "Noted.", "set_note", note)
	c.want(false, "Noted.", "set_note", `{"id":"1","note":{"text":"\ud83d"}}`)
	if tool := w.observed()["set_note"]; fmt.Sprint(tool.Reasons) != "[{reviewed RULE_ERROR 1} {denied TERM_INVALID 1}]" {
		t.Errorf("got %+v", tool)
	}

	w = newWorld(t, compile(t, observing), func(c *gate.Config) { c.Proxy.ObserveWithin = 50 * time.Millisecond })
	w.shop.on("get_order", silent(t))
	w.open().want(false, "30 is left", "refund", refund)
	if tool := w.observed()["refund"]; fmt.Sprint(tool.Reasons) != "[{unchecked TOO_SLOW 1}]" {
		t.Errorf("got %+v", tool)
	}
}

func TestADraftIsTriedOnObservedCalls(t *testing.T) {
	w := newWorld(t, compile(t, observing))
	play(w.open())
	w.Gate.Drain()
	for want, changes := range map[string][]string{
		"8 0 0": nil,
		"6 2 0": {"args.amount > 0 &&", "args.amount > 1 &&", "arguments: [customer]", "arguments: [customer, as_admin]"},
		"3 0 5": {"owner: result.customer}", "owner: result.buyer}", "tools:", "  other: {tool: get_prices}\ntools:", "args.amount > 0 &&", "facts.other != '' &&"},
	} {
		r, err := observed.Replay(t.Context(), w.Config.Store, compile(t, shopPolicy, changes...), 10)
		if got := fmt.Sprint(r.Same, r.Changed, r.Uncertain); err != nil || got != want {
			t.Errorf("got %s, want %s: %v\n%+v", got, want, err, r.Changes)
		}
	}
}

func TestEachObservedCallMakesATestThatPasses(t *testing.T) {
	w := newWorld(t, compile(t, observing))
	play(w.open())
	open(w.Server, "").want(false, "acct-7", "get_profile", `{"customer":"acct-7"}`) // before anybody has been identified
	file := "now: 2027-01-20T09:00:00Z\ncases:\n"
	for _, tool := range w.observed() {
		for _, example := range tool.Examples {
			call, err := observed.Find(t.Context(), w.Config.Store, example.ID)
			w.Must(err)
			text, err := call.TestCase()
			w.Must(err)
			file += text
		}
	}
	suite := policytest.Suite{Policy: compile(t, shopPolicy)}
	if err := suite.Run("policy_test.yaml", []byte(file)); err != nil || suite.Failed() > 0 || len(suite.Outcomes) != 9 {
		t.Errorf("%v, %+v in\n%s", err, suite.Outcomes, file)
	}
}

func TestObservedCallsAreErasedInTime(t *testing.T) {
	w := newWorld(t, compile(t, observing))
	w.open().want(false, "acct-8", "get_order", `{"id":"2"}`)
	w.Gate.Drain()
	w.Advance(31 * 24 * time.Hour)
	if tool := w.observed()["get_order"]; tool.Denied != 1 || len(tool.Examples) > 0 {
		t.Errorf("got %+v", tool)
	}
}
