package web_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/gate/gatetest"
	"github.com/handfast/handfast/sh"
)

// unnamed is a call that names no order, from an agent that says who its customer is and where they live.
func (w *world) unnamed(action string) *agent {
	w.Office.Listed = true
	a := w.undeclaredAgent()
	b, err := w.Gate.Act(w.t.Context(), a.caller, a.at.CaseID, gate.Ask{ActionType: action},
		casefile.Claims{ActsFor: "Private Name", AIStatus: sh.AI, AgentName: "Private Helper", Reason: "Never reached 1 Private Road"})
	w.Must(err)
	a.at.RequestID, a.link = b.RequestID, b.Whole.ApprovalURL
	return a
}

func TestAStrangerWithALinkThatNamesNoOrderLearnsAndChangesNothing(t *testing.T) {
	for action, picks := range map[string][2]string{"refund": {"order-8", "order-1042"}, "voucher": {}} {
		t.Run(action, func(t *testing.T) {
			w := newWorld(t, withPolicy(t, "  voucher:\n", "  voucher:\n    creates: true\n", "facts.owner", "\"'the holder'\""))
			a, stranger := w.unnamed(action), w.signedIn(gatetest.Other)
			answers := strings.Replace(a.link, "/approve/", "/answers/", 1) + "?all"
			meddle := func() {
				t.Helper()
				stranger.get(answers).lacks("Private")
				for _, button := range []string{"decline", "disown", "link", "keep", "unlink"} {
					stranger.post(a.link, stranger.get(a.link).lacks("Private").press(button)).lacks("Private")
				}
				form := stranger.get(a.link).press("")
				form.Del("do")
				form.Set("refusals", "No refunds")
				stranger.post(answers, form).lacks("Private")
				if v := a.view(); v.Decision != sh.Hold || v.ResourceRef != sh.NoResource || v.Proposal != nil || a.staffView().Account != "" {
					t.Fatalf("the agent now sees %+v", v)
				}
			}
			stranger.get(a.link).lacks("to check that this is yours")
			stranger.push(a.link, "continue").lacks("Private").lacks("pays you")
			meddle()
			stranger.push(a.link, "pick", "resource", picks[0]).want(http.StatusOK, "Do you approve this?")
			meddle()
			stale := stranger.get(a.link).press("approve")
			stale.Set("shown", stale.Get("shown")+"0")
			stranger.post(a.link, stale).want(http.StatusConflict, "Nothing was approved")

			owner := w.signedIn(gatetest.Holder)
			owner.push(a.link, "continue").lacks("order-8")
			owner.push(a.link, "pick", "resource", picks[1])
			owner.push(a.link, "approve").want(http.StatusOK, "Private Helper")
			if w.wantDone(1); w.Office.Done()[0].Account != gatetest.Holder {
				t.Errorf("it was done for %+v", w.Office.Done())
			}
			stranger.get(a.link).want(http.StatusNotFound, "nothing here").lacks("Private").lacks("order-1042")
		})
	}
}

func TestTheOwnerGetsInAfterAnotherAccountHasApproved(t *testing.T) {
	w := newWorld(t)
	a, other, owner := w.unnamed("refund"), w.signedIn(gatetest.Other), w.signedIn(gatetest.Holder)
	other.push(a.link, "continue")
	other.push(a.link, "pick", "resource", "order-8")
	other.push(a.link, "approve")
	own := owner.post(a.link, owner.get(a.link).want(http.StatusNotFound, "Ask for this myself").lacks("order-8").press("own")).url
	owner.get(own).lacks("lets the agent")
	owner.push(own, "continue").want(http.StatusOK, "You asked for this yourself").lacks("Private").lacks("The agent is told").lacks("The agent did not")
	owner.push(own, "pick", "resource", "order-1042")
	owner.push(own, "approve").want(http.StatusOK, "This is done")
	w.wantDone(2)

	named := w.agent().ask("refund", "order-2000")
	other.post(named.link, other.get(named.link).lacks("Refund").press("own")).want(http.StatusNotFound, "nothing here")
}

func TestAWrongPickOrAccountCanBeUndone(t *testing.T) {
	w := newWorld(t)
	w.Office.Put("order-9", gatetest.Order{Owner: gatetest.Other, Refundable: 15000})
	a, wrong, right := w.unnamed("refund"), w.signedIn(gatetest.Other), w.signedIn(gatetest.Holder)
	wrong.push(a.link, "continue")
	wrong.push(a.link, "pick", "resource", "order-8")
	wrong.push(a.link, "unpick").want(http.StatusOK, "Which one is this about?")
	wrong.push(a.link, "pick", "resource", "order-9")
	wrong.push(a.link, "approve").want(http.StatusOK, "Staff are reviewing this")
	wrong.push(a.link, "unlink").want(http.StatusOK, "no longer on this account")
	if v := a.view(); v.ResourceRef != sh.NoResource || v.Accepted {
		t.Fatalf("the agent sees %+v", v)
	}

	right.push(a.link, "continue")
	right.push(a.link, "pick", "resource", "order-2000")
	right.push(a.link, "approve").want(http.StatusOK, "Staff are reviewing this")
	right.push(a.link, "unpick").want(http.StatusOK, "Which one is this about?")
	right.push(a.link, "pick", "resource", "order-1042")
	w.wantDone(0)
	right.push(a.link, "approve").lacks(`value="unpick"`).lacks(`value="unlink"`)
	if w.wantDone(1); w.Office.Done()[0].Proposal.ResourceRef != "order-1042" {
		t.Errorf("done: %+v", w.Office.Done())
	}
}

func TestAVisitorCanTellTheAgentOfADenial(t *testing.T) {
	w := newWorld(t)
	w.Office.Put("order-1042", gatetest.Order{Owner: gatetest.Holder})
	a, c := w.unnamed("refund"), w.signedIn(gatetest.Holder)
	c.push(a.link, "continue")
	c.push(a.link, "pick", "resource", "order-1042").want(http.StatusOK, "This cannot go ahead")
	c.push(a.link, "link")
	if v := a.view(); v.Decision != sh.Deny {
		t.Errorf("the agent sees %+v", v)
	}
}

func TestPickingAnOrderInABrowser(t *testing.T) {
	w := newWorld(t)
	tab := w.tab(w.unnamed("refund").link)
	tab.Check(t, "visitor-continue")
	tab.Click("Continue")
	tab.Click("order-1042, worth £40")
	tab.Check(t, "visitor-pick")
	tab.Click("Choose")
	tab.Check(t, "visitor-terms")
	tab.Click("Approve")
	w.wantDone(1)
}
