package web_test

import (
	"net/http"
	"testing"

	"github.com/handfast/handfast/internal/evidence/evidencetest"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/gate/gatetest"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/standing"
)

func TestADisownedKeyIsShutOutOfItsOtherCases(t *testing.T) {
	w, key := newWorld(t), evidencetest.NewKey(t)
	c := w.signedIn(gatetest.Holder)
	reading, reviewed := w.agent().holding(key).ask(gatetest.OrderStatus, "order-1042"), w.agent().holding(key).ask("refund", "order-2000")
	elsewhere := w.agent().holding(key).ask(gatetest.OrderStatus, "order-8")
	c.push(reading.link, "approve")
	c.push(reviewed.link, "approve")
	w.signedIn(gatetest.Other).push(elsewhere.link, "approve")
	w.wantDone(2)

	c.push(w.agent().holding(key).refund().link, "disown")
	_, readErr := w.Gate.Case(t.Context(), reading.caller, reading.at.CaseID)
	_, askErr := w.Gate.Request(t.Context(), reading.caller, reading.at.CaseID, gate.Ask{ActionType: gatetest.OrderStatus, ResourceRef: "order-2000"})
	if refuse.KindOf(readErr) != refuse.NotFound || refuse.KindOf(askErr) != refuse.NotFound {
		t.Errorf("in its other case, the agent is answered %v and %v", readErr, askErr)
	}
	if w.Review(reviewed.at, "Team Lead") == nil {
		t.Error("staff passed what the disowned agent had asked for")
	}
	w.Work()
	w.wantDone(2)
	c.get(reviewed.link).want(http.StatusOK, "It was not carried out")
	elsewhere.view() // another account's case with the same agent goes on

	again := w.agent().holding(key).ask("replacement", "order-2000")
	c.get(again.link).want(http.StatusOK, "told us before that this agent is not yours")
	w.Link(again.at)
	again.view()
}

func TestDisowningAnAgentWithNoKeyOffersToRevokeWhatStands(t *testing.T) {
	w := newWorld(t)
	c, first := w.signedIn(gatetest.Holder), w.agent().refund()
	w.Must(w.Gate.GrantMandate(t.Context(), w.Person(gatetest.Holder), first.at, first.proveKey(),
		standing.Scope{Actions: []string{gatetest.OrderStatus}}, w.Gate.Now().AddDate(0, 0, 7)))
	second := w.agent().ask("refund", "order-2000")
	c.get(second.link).want(http.StatusOK, "any permission that you gave it before will stand")
	c.push(second.link, "disown").want(http.StatusOK, "still stands").want(http.StatusOK, `name="revoke"`)
}
