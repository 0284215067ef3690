package web_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/evidence"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/gate/gatetest"
	"github.com/handfast/handfast/internal/intake"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/web"
	"github.com/handfast/handfast/sh"
)

// call is an agent's one call of an action's own tool.
func (a *agent) call(action, resource string) *agent {
	b, err := a.Gate.Act(a.t.Context(), a.caller, a.at.CaseID, gate.Ask{ActionType: action, ResourceRef: resource},
		casefile.Claims{ActsFor: "the account holder", AIStatus: sh.AI, AgentName: "Helper"})
	a.Must(err)
	a.at.RequestID, a.link = b.RequestID, b.Whole.ApprovalURL
	return a
}

// push opens a link, and presses a button that the page must offer.
func (c client) push(link, button string, namesAndValues ...string) reply {
	c.t.Helper()
	form := c.get(link).want(http.StatusOK, `value="`+button+`"`).press(button)
	for i := 0; i < len(namesAndValues); i += 2 {
		form.Set(namesAndValues[i], namesAndValues[i+1])
	}
	return c.post(link, form)
}

func withPolicy(t *testing.T, oldNew ...string) func(*gate.Config, *web.Config) {
	return func(c *gate.Config, _ *web.Config) { c.Policy = gatetest.Policy(t, oldNew...) }
}

func TestContinueIsAllThatIsAskedBeforeTheTerms(t *testing.T) {
	for name, start := range map[string]func(*world) *agent{
		"one call":       func(w *world) *agent { return w.undeclaredAgent().call("refund", "order-1042") },
		"a bare request": func(w *world) *agent { return w.undeclaredAgent().refund() },
		"questions declined": func(w *world) *agent {
			a := w.undeclaredAgent().refund()
			_, err := w.Gate.Answer(w.t.Context(), a.caller, a.at.CaseID, intake.Answers{Decline: true})
			w.Must(err)
			return a
		},
		"a declaration with no data": func(w *world) *agent { return w.agent(func(d *sh.Declaration) { d.Data = nil }).refund() },
		"a second action in a linked case": func(w *world) *agent {
			a := w.undeclaredAgent().call("replacement", "order-2000")
			w.Must(w.Gate.CheckOwner(w.t.Context(), w.Person(gatetest.Holder), a.at))
			w.Link(a.at)
			return a.call("refund", "order-1042")
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			a, c := start(w), w.signedIn(gatetest.Holder)
			c.get(a.link).want(http.StatusOK, "order reference")
			c.push(a.link, "continue").want(http.StatusOK, "Do you approve this?")
			w.wantDone(0)
			c.push(a.link, "approve")
			w.wantDone(1)
		})
	}
}

func TestContinueCoversOnlyWhatItsPageSaid(t *testing.T) {
	w := newWorld(t)
	a, c := w.undeclaredAgent().refund(), w.signedIn(gatetest.Holder)
	link, form := a.link, c.get(a.link).press("continue")
	a.ask("voucher", "order-1042")
	c.post(link, form).want(http.StatusConflict, "Nothing was done")
}

func TestThePersonPicksTheirOwnOrder(t *testing.T) {
	w := newWorld(t)
	w.Office.Listed = true
	a, c := w.undeclaredAgent().call("refund", ""), w.signedIn(gatetest.Holder)
	if r := c.get(a.link); w.Office.Asked() > 0 || strings.Contains(r.body, "order-") {
		t.Fatalf("orders were listed before Continue:\n%s", r.body)
	}
	c.push(a.link, "continue").want(http.StatusOK, "order-2000, worth £150")
	c.push(a.link, "pick", "resource", "order-8").want(http.StatusUnprocessableEntity, "Choose one from the list")
	if v := a.view(); v.ResourceRef != sh.NoResource {
		t.Errorf("the agent sees %+v", v)
	}
	c.push(a.link, "pick", "resource", "order-1042").want(http.StatusOK, "£40.00")
	c.push(a.link, "approve")
	w.wantDone(1)
	if first := a.at; a.call("refund", "").at == first || a.view().ResourceRef != sh.NoResource {
		t.Errorf("the same call again gave %+v", a.view())
	}

	c.get(a.call("refund", "order-2000").link).want(http.StatusOK, "Do you approve this?")
	c.push(a.call("voucher", "").link, "continue").want(http.StatusOK, "Which one is this about?")
}

func TestSeveralRequestsAreDecidedInOneVisit(t *testing.T) {
	w := newWorld(t)
	w.Office.Put("order-3", gatetest.Order{Owner: gatetest.Holder, Refundable: 900})
	a, c := w.undeclaredAgent().call("refund", "order-3"), w.signedIn(gatetest.Holder)
	first := a.link
	second := a.call("refund", "order-1042").link
	c.push(first, "continue")
	c.get(w.url+"/account").want(http.StatusOK, "Needs you")
	c.push(first, "approve").want(http.StatusOK, "Next to decide")
	w.wantDone(1)
	c.get(second).want(http.StatusOK, "£40.00")
	c.push(second, "approve")
	w.wantDone(2)
}

func TestTheAgentIsToldWhyNotAndWhatInstead(t *testing.T) {
	w := newWorld(t)
	a, c := w.undeclaredAgent().call("refund", "order-1042"), w.signedIn(gatetest.Holder)
	c.push(a.link, "continue").want(http.StatusOK, "Voucher instead")
	c.push(a.link, "decline", "instead", gatetest.OrderStatus).want(http.StatusConflict, "cannot be asked for")
	chosen := c.push(a.link, "decline", "instead", "voucher").want(http.StatusOK, "gives you credit of")
	c.push(chosen.url, "approve")
	w.wantDone(1)
	if v := a.view(); v.Decision != sh.Deny || v.Reply.Instead != "voucher" || !strings.HasSuffix(chosen.url, v.Reply.RequestID) {
		t.Errorf("the agent sees %+v", v)
	}

	b := w.agent().ask("refund", "order-2000")
	if r := c.get(b.link); strings.Contains(r.body, "Voucher instead") {
		t.Error("something that they refuse is offered")
	}
	c.push(b.link, "decline", "why", "It turned up.")
	if v := b.view(); v.Reply.Why != "It turned up." || strings.Contains(v.NextStep, "turned up") {
		t.Errorf("the agent sees %+v", v)
	}
	c.get(w.url+"/account").want(http.StatusOK, b.at.RequestID)
}

func TestANoticeOfSavingIsTrue(t *testing.T) {
	w := newWorld(t)
	a, c := w.agent().refund(), w.signedIn(gatetest.Holder)
	link := strings.Replace(a.link, "/approve/", "/answers/", 1) + "?all"
	send := func(name, value string) reply {
		form := c.get(link).press("")
		form.Del("do")
		form.Del("asked")
		form.Set(name, value)
		return c.post(link, form)
	}
	send("refusals", "No vouchers").want(http.StatusOK, "Nothing was changed")
	send("goal", " ").want(http.StatusUnprocessableEntity, "needs an answer")
	send("represents", strings.Repeat("é", 150)).want(http.StatusUnprocessableEntity, "“Who is this for?” is too long")
	send("refusals", "").want(http.StatusOK, "counts only once you agree").want(http.StatusOK, "would no longer apply")
}

func TestAFormSentTwiceGrantsOneMandate(t *testing.T) {
	w := newWorld(t)
	a, c := w.agent().refund(), w.signedIn(gatetest.Holder)
	a.proveKey()
	link := strings.Replace(a.link, "/approve/", "/mandate/", 1)
	form := c.get(link).mandateForm("£50", "100")
	for range 2 {
		c.post(link, form).want(http.StatusOK, "now has your permission")
	}
	if grants := a.staffView().Grants; len(grants) != 1 || grants[0].Scope.MaxTotalMinor != 10000 {
		t.Errorf("granted %+v", grants)
	}
}

func TestALostAgentIsToldThatItIsDoneAndItsNameIsNotDenied(t *testing.T) {
	w := newWorld(t)
	first := w.agent().ask("voucher", "order-0").request(gate.Ask{ActionType: "refund", ResourceRef: "order-1042",
		Terms: gate.Terms{Financial: &gate.Amount{AmountMinor: new(int64(1000)), Currency: "GBP"}}})
	w.Approve(first.at)
	w.wantDone(1)
	again, c := w.agent().refund(), w.signedIn(gatetest.Holder)
	c.push(again.link, "done").want(http.StatusOK, "You said that this was already done").lacks("would be another")
	if told := again.view().TellPerson; !strings.Contains(told, "receipt-1") {
		t.Errorf("the agent is told %q", told)
	}
	w.wantDone(1)
	_, err := w.Gate.Close(t.Context(), first.caller, first.at.CaseID)
	w.Must(err)
	if r := c.get(first.link).want(http.StatusOK, "receipt-1"); strings.Contains(r.body, "gave no name") {
		t.Errorf("the receipt says:\n%s", r.body)
	}
}

func TestTheCompanysAssistantIsNamedAndStopsAskingAfterHelp(t *testing.T) {
	w := newWorld(t)
	opened, err := w.Gate.Converse(t.Context(), gate.Bearer(gatetest.AppToken), gate.LoggedIn{Account: gatetest.Holder, DataPermission: true})
	w.Must(err)
	a, c := (&agent{world: w, caller: gate.Bearer(opened.Token), at: gate.RequestRef{CaseID: opened.CaseID}}).refund(), w.signedIn(gatetest.Holder)
	if r := c.get(a.link).want(http.StatusOK, "Test Shop’s own AI assistant").want(http.StatusOK, "Do you approve"); strings.Contains(r.body, "my agent") {
		t.Errorf("the page offers to disown it:\n%s", r.body)
	}
	c.push(a.link, "help")
	if v := a.view(); !strings.Contains(v.TellPerson, "staff have it") {
		t.Errorf("the assistant is told to say %q", v.TellPerson)
	}
}

func TestInALinkedCaseAPasswordCannotContinueToMoreReads(t *testing.T) {
	w := passwordWorld(t)
	a := w.undeclaredAgent().call("refund", "order-1042")
	w.Must(w.Gate.CheckOwner(t.Context(), w.Person(gatetest.Holder), a.at))
	w.Link(a.at)
	w.signedIn(gatetest.Holder).push(a.call(gatetest.OrderStatus, "order-1042").link, "continue").want(http.StatusForbidden, "cannot approve")
	err := w.Gate.CheckOwner(gate.FromAgent(t.Context(), evidence.Operator{}), w.Person(gatetest.Holder), a.at)
	if refuse.KindOf(err) != refuse.Forbidden {
		t.Errorf("in an agent's browser: %v", err)
	}
	w.Must(w.Gate.CheckOwner(t.Context(), w.Person(gatetest.Holder), a.at))
	c := w.signedIn(gatetest.Holder)
	c.get(a.link).want(http.StatusOK, "covers all that is read from your account in this case")
	w.Approve(a.at)
	w.wantDone(1)
	c.get(a.link).want(http.StatusOK, "<dd><bdi>on its way</bdi></dd>")
}

func TestEachEndingIsWorded(t *testing.T) {
	w := newWorld(t)
	a, c := w.agent().refund(), w.signedIn(gatetest.Holder)
	first := a.link
	a.request(gate.Ask{ActionType: "refund", ResourceRef: "order-1042", Terms: gate.Terms{Material: sh.Terms{"items": sh.Text("one mug")}}})
	c.get(first).want(http.StatusOK, "This was replaced").want(http.StatusOK, "Next to decide")
	_, err := w.Gate.Withdraw(t.Context(), a.caller, a.at)
	w.Must(err)
	c.get(a.link).want(http.StatusOK, "This was taken back")
}
