package web_test

import (
	"net/http"
	"net/url"
	"reflect"
	"strings"
	"testing"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/gate/gatetest"
	"github.com/handfast/handfast/internal/web/browsertest"
	"github.com/handfast/handfast/sh"
)

func (r reply) lacks(texts ...string) reply {
	r.t.Helper()
	for _, text := range texts {
		if strings.Contains(r.body, text) {
			r.t.Fatalf("%s has %q:\n%s", r.url, text, r.body)
		}
	}
	return r
}

// claim is one call for a refund of order-1042, with the customer's limits.
func (a *agent) claim(limits sh.Limits, others ...string) *agent {
	b, err := a.Gate.Act(a.t.Context(), a.caller, a.at.CaseID, gate.Ask{ActionType: "refund", ResourceRef: "order-1042"},
		casefile.Claims{ActsFor: "the account holder", AIStatus: sh.AI, Limits: limits, OtherLimits: others})
	a.Must(err)
	a.at.RequestID, a.link = b.RequestID, b.Whole.ApprovalURL
	return a
}

func (a *agent) refundOf(minor int64) *agent {
	return a.request(gate.Ask{ActionType: "refund", ResourceRef: "order-1042",
		Terms: gate.Terms{Financial: &gate.Amount{AmountMinor: &minor, Currency: "GBP"}}})
}

// submit sends a page's form with no named button.
func (c client) submit(link string, typed url.Values) reply {
	form := c.get(link).press("")
	form.Del("do")
	form.Del("asked")
	for name, values := range typed {
		form[name] = values
	}
	return c.post(link, form)
}

func TestATypedLimitIsShownKeptAndRemoved(t *testing.T) {
	w := newWorld(t)
	a := w.undeclaredAgent().claim(sh.Limits{Refuse: []string{"voucher"}, MinAmount: &sh.Financial{AmountMinor: 5000, Currency: "GBP", Exponent: 2}})
	c, answers := w.signedIn(gatetest.Holder), strings.Replace(a.link, "/approve/", "/answers/", 1)+"?all"
	c.push(a.link, "continue").want(http.StatusOK, "Change my limits")
	c.push(a.link, "link")
	const limit = "Remove this limit: No refund or voucher of less than £50.00"
	c.get(answers).want(http.StatusOK, limit).lacks("There is nothing<")
	c.submit(answers, url.Values{"goal": {"My money back"}, "refusals_none": {"on"}}).want(http.StatusOK, "This cannot go ahead")
	c.submit(answers, url.Values{"goal": {" "}, "remove_limits": {sh.MinAmountName}}).want(http.StatusUnprocessableEntity, limit)
	c.submit(answers, url.Values{"remove_limits": {sh.MinAmountName}}).want(http.StatusOK, "counts only once you agree").lacks(`value="approve"`)

	c.push(a.link, "widen", "shown", a.staffView().Declaration.Pending.SHA256).want(http.StatusOK, "No voucher or store credit")
	c.push(a.link, "approve")
	w.wantDone(1)
}

func TestTooMuchPromisesNothingAndOffersWhatIsLeft(t *testing.T) {
	w := newWorld(t)
	a, c := w.agent().refundOf(4500), w.signedIn(gatetest.Holder)
	c.get(a.link).want(http.StatusOK, "would have been for £45.00").want(http.StatusOK, "Refund of £40.00 instead").lacks("pays you")
	c.push(a.link, "link")
	if v := a.view(); v.Decision != sh.Deny {
		t.Errorf("the agent sees %+v", v)
	}
	chosen := c.submit(a.link, url.Values{"instead": {"refund"}}).want(http.StatusOK, "pays you <strong>£40.00")
	c.get(a.link).want(http.StatusOK, "This was declined").lacks("pays you")
	c.push(chosen.url, "approve")
	w.wantDone(1)
	if v := a.view(); !strings.HasSuffix(chosen.url, "/"+v.Reply.RequestID) || !strings.Contains(v.TellPerson, "amount that the company offers") {
		t.Errorf("the agent sees %+v", v)
	}

	w.Office.Put("order-1042", gatetest.Order{Owner: gatetest.Holder})
	spent := w.agent().refundOf(4500).link
	c.get(spent).want(http.StatusOK, "This cannot go ahead").lacks(`name="instead" value="refund"`)
	c.submit(spent, url.Values{"instead": {"refund"}}).want(http.StatusConflict, "cannot be asked for")
}

func TestTellingTheAgentAndDecliningAreOnTheFirstScreen(t *testing.T) {
	w := newWorld(t)
	a, tab := w.agent().refundOf(4500), browsertest.New(t)
	tab.Handheld()
	tab.Open(a.link)
	tab.Click("Sign in")
	tab.SeeAtOnce("Tell my agent that this cannot go ahead")
	tab.Check(t, "too-much")

	// Before the case is linked, the agent's draft is theirs to correct freely.
	tab.Open(w.undeclaredAgent().claim(sh.Limits{MinAmount: &sh.Financial{AmountMinor: 5000, Currency: "GBP", Exponent: 2}}).link)
	tab.Click("Continue")
	tab.SeeAtOnce("Tell my agent that this cannot go ahead")
	tab.Click("Change my limits")
	tab.Click("Remove this limit")
	tab.Check(t, "limits")
	tab.Click("Save my answers")
	tab.SeeAtOnce("Do you approve this?")

	w = passwordWorld(t)
	tab.Open(w.agent(func(d *sh.Declaration) { d.Goals.NonGoals = []string{"No vouchers", "Not before payday"} }).refundOf(3000).link)
	tab.Click("Sign in")
	tab.SeeAtOnce("Decline", "cannot approve")
	tab.Check(t, "password-decline")
	a = w.agent().refundOf(4500)
	tab.Open(a.link)
	tab.SeeAtOnce("Tell my agent to stop asking")
	tab.Click("Tell my agent to stop asking")
	tab.See("This was declined")
	if v := a.view(); v.Decision != sh.Deny {
		t.Errorf("the agent sees %+v", v)
	}
}

func TestAnOldTabApprovesNothingAfterHelpAndTheAgentSeesNoChange(t *testing.T) {
	for _, concern := range []string{"", newWorld(t).Gate.Discovery().Concerns[0].Kind} {
		w := newWorld(t)
		a, c := w.agent().refund(), w.signedIn(gatetest.Holder)
		old := c.get(a.link).press("approve")
		c.push(a.link, "help", "concern", concern)
		before := a.view()
		c.post(a.link, old).want(http.StatusConflict, "Nothing was approved. This is paused").lacks("It is approved")
		if after := a.view(); !reflect.DeepEqual(before, after) {
			t.Errorf("after help with %q the agent saw\n%+v\nand then\n%+v", concern, before, after)
		}
		w.wantDone(0)
	}
}

func TestADeclineIsNamedToAnOldTabAndToTheAgent(t *testing.T) {
	w := newWorld(t)
	a, c := w.agent().refund(), w.signedIn(gatetest.Holder)
	old := c.get(a.link).press("approve")
	c.push(a.link, "decline", "why", "It turned up.")
	c.post(a.link, old).want(http.StatusConflict, "Nothing was changed. The account holder declined").lacks("been sent to be carried out")
	if told := a.view().TellPerson; !strings.Contains(told, "You declined") || strings.Contains(told, "turned up") {
		t.Errorf("the agent is to say %q", told)
	}
}

func TestNoneIsNotShownAsARefusal(t *testing.T) {
	w := newWorld(t)
	c := w.signedIn(gatetest.Holder)
	c.push(w.undeclaredAgent().claim(sh.Limits{}, "Vouchers", "none").link, "continue").want(http.StatusOK, "<bdi>Vouchers<").lacks("<bdi>None</bdi></q>")
	c.push(w.undeclaredAgent().claim(sh.Limits{}, "N/A").link, "continue").want(http.StatusOK, "nothing in particular")
}

func TestAFinishedRequestSaysThatItIsAnotherWhichStaffHave(t *testing.T) {
	w := newWorld(t)
	a, c := w.agent().refund(), w.signedIn(gatetest.Holder)
	done := a.link
	c.push(done, "approve")
	w.wantDone(1)
	c.get(done).want(http.StatusOK, "You need do nothing more")
	c.push(a.ask("refund", "order-2000").link, "approve").want(http.StatusOK, "staff’s queue")
	c.get(done).want(http.StatusOK, "Another request in this case is with our staff").lacks("You need do nothing more", "staff’s queue")
}

func TestAMandateForMoneyNeedsAmountsAndIsShownOnceGranted(t *testing.T) {
	w := newWorld(t)
	a, c := w.agent().refund(), w.signedIn(gatetest.Holder)
	a.proveKey()
	grant := func(action, amount string) reply {
		return c.submit(strings.Replace(a.link, "/approve/", "/mandate/", 1),
			url.Values{"actions": {action}, "each": {amount}, "total": {amount}, "currency": {"GBP"}, "days": {"7"}})
	}
	grant("refund", "").want(http.StatusUnprocessableEntity, "Fill in the most for one action")
	grant("voucher", "0").want(http.StatusUnprocessableEntity, "Fill in the most for one action")
	grant("replacement", "").want(http.StatusOK, "now has your permission").want(http.StatusOK, "May accept").lacks("nothing to approve")
}

func TestHelpIsAcknowledgedAndAClosedCasePromisesNoPage(t *testing.T) {
	w := newWorld(t)
	a, c := w.agent().linkByStaff().ask("refund", "order-2000"), w.signedIn(gatetest.Holder)
	c.push(a.link, "help").want(http.StatusOK, "We have your message").want(http.StatusOK, "will show the outcome")
	_, err := w.Gate.Close(t.Context(), a.caller, a.at.CaseID)
	w.Must(err)
	c.get(a.link).want(http.StatusOK, "in our staff’s queue").lacks("will show the outcome")
}
