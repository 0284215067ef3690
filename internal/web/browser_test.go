package web_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/handfast/handfast/internal/evidence/evidencetest"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/gate/gatetest"
	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/web/browsertest"
	"github.com/handfast/handfast/sh"
)

func TestOneVisitByKeyboardApprovesARefund(t *testing.T) {
	w := newWorld(t)
	a := w.agent().refund()
	tab := browsertest.New(t)
	tab.Handheld()
	tab.Open(a.link)
	tab.Check(t, "sign-in")
	tab.Press("Sign in")
	tab.SeeAtOnce(gatetest.AgentID, "Refund for order-1042", "Test Shop pays you £40.00", "Original payment method",
		"You give up no rights", "No vouchers", "cannot be undone", "Approve", "Decline")
	tab.Check(t, "approve")
	w.wantDone(0)
	tab.Press("Approve")
	w.wantDone(1)
	tab.See("This is done", "Your receipt is "+a.view().Execution.ReceiptRef)
	tab.Check(t, "done")
}

func TestUnclearSentencesAreTickedOneByOne(t *testing.T) {
	w := newWorld(t)
	w.Approve(w.agent().request(gate.Ask{ActionType: "refund", ResourceRef: "order-1042",
		Terms: gate.Terms{Financial: &gate.Amount{AmountMinor: new(int64(1000)), Currency: "GBP"}}}).at)
	w.wantDone(1)
	a := w.agent(func(d *sh.Declaration) {
		d.Goals.NonGoals = []string{"Nothing that upsets\nthe neighbours", "Not before payday"}
	}).request(gate.Ask{ActionType: "refund", ResourceRef: "order-1042", Terms: gate.Terms{
		Material: sh.Terms{"destination": sh.Text("another_card"), "items": sh.Text("the blue kettle")}}})
	tab := w.tab(a.link)
	tab.See("not exactly what was asked", "Another card", "has been done already")
	tab.NotSee("Lift these limits", "We do not understand")
	tab.Check(t, "unclear")
	tab.Press("do not break this: Nothing that upsets the neighbours")
	tab.Click("Approve")
	w.wantDone(1)
	tab.Click("do not break this: Not before payday")
	tab.Click("Approve")
	w.wantDone(2)
}

func TestATickOnANamedConstraintRevisesItAndApproves(t *testing.T) {
	w := newWorld(t)
	a := w.agent(func(d *sh.Declaration) {
		d.Authority.Limits, d.Options.Hard["parcel_colour"] = []string{"max_refund_amount"}, sh.Text("blue")
	}).refund()
	c := w.signedIn(gatetest.Holder)
	c.post(a.link, c.get(a.link).press("approve")).want(http.StatusUnprocessableEntity, "Tick each")
	if v := a.staffView(); v.Declaration.Revision != 1 {
		t.Errorf("with no tick, the declaration became revision %d", v.Declaration.Revision)
	}
	tab := w.tab(a.link)
	tab.See("Your tick revises")
	tab.Click("break this: max_refund_amount")
	tab.Click("break this: parcel_colour")
	tab.Check(t, "reword")
	tab.Click("Approve")
	w.wantDone(1)
	if v := a.staffView(); len(v.Consumer.Options.Hard) != 0 || len(v.Consumer.Goals.NonGoals) != 3 || v.Consumer.Confirmation.Method != "approval_page" {
		t.Errorf("the declaration is %+v", v.Consumer)
	}
}

func TestAnAgentsWordsStayText(t *testing.T) {
	const attack = `"><script>document.title='x'</script><img src=x>` + "\u2069\u202e"
	w := newWorld(t)
	a := w.agent(func(d *sh.Declaration) {
		d.AgentID, d.PrincipalID = attack, strings.Repeat("W", 200)
		d.Goals = sh.Goals{Primary: attack, NonGoals: []string{"</textarea>" + attack}}
	})
	a.ask(attack, attack).request(gate.Ask{ActionType: "refund", ResourceRef: "order-1042", Terms: gate.Terms{
		Material: sh.Terms{"items": sh.Text(attack), "destination": sh.Text(attack)}}})
	tab := w.tab(a.link)
	tab.Check(t, "hostile")
	unmarked := browsertest.Eval[string](tab, `(main => {
		main.querySelectorAll('.theirs').forEach(e => e.remove());
		return main.textContent;
	})(document.querySelector('main').cloneNode(true))`)
	if strings.Contains(unmarked, "script") {
		t.Errorf("the agent's words are not marked as theirs:\n%s", unmarked)
	}
	tab.See("<script>document.title='x'</script>")
	tab.NotSee("\u202e", "\u2069")
	for _, address := range []string{a.link, strings.Replace(a.link, "/approve/", "/answers/", 1) + "?all"} {
		tab.Open(address)
		if n := browsertest.Eval[int](tab, "document.querySelectorAll('script, img:not(.brand > img)').length"); n > 0 {
			t.Errorf("%s has %d elements of the agent's", address, n)
		}
	}
}

func TestWhatWasSaidIsOneTapAwayAndCanBeCorrected(t *testing.T) {
	w := newWorld(t)
	tab := w.tab(w.undeclaredAgent().refund().link)
	tab.NotSee("order-1042", "gave no name")
	tab.See("order reference for problem resolution", "an AI agent is asking")
	tab.Check(t, "continue")
	tab.Click("Continue")
	tab.See("Do you approve this?", "you refuse nothing", "gave no name")
	tab.Click("Some records are kept even after the case")
	tab.See("An action that was sent to be carried out", "days after its outcome")
	tab.Click("What was said for you")
	tab.See("If it cannot be settled Not known yet")
	tab.Check(t, "kept")
	tab.Click("Correct this")
	tab.Check(t, "correct")
	tab.Fill("will not accept", "No vouchers")
	tab.Click("Save my answers")
	tab.See("Your answers are saved", "all that you refuse or require: No vouchers")
	tab.Click("Approve")
	w.wantDone(1)
}

func TestHelpLooksTheSameWhateverItsReason(t *testing.T) {
	pages := map[string]bool{}
	for choice, kind := range map[string]string{"I am being pressured": "coercion", "I do not understand": "understanding",
		"deal with a person": ""} {
		a := newWorld(t).agent().refund()
		tab := a.tab(a.link)
		tab.Click("I need help")
		tab.Click(choice)
		tab.Fill("Anything that staff should know", "Ring me at work")
		if kind == "coercion" {
			tab.Check(t, "help")
		}
		tab.Click("Ask for help")
		tab.Open(a.link)
		tab.See("Staff are reviewing this", "What happens next")
		if v := a.view(); strings.Contains(strings.ToLower(v.NextStep+v.TellPerson), "approv") {
			t.Errorf("the agent is told: %s %s", v.NextStep, v.TellPerson)
		}
		tab.NotSee("Ring me", "pressured", "Do you approve")
		if kind == "coercion" {
			tab.Check(t, "with-staff")
		}
		pages[strings.ReplaceAll(tab.Text(), ident.Reference(a.at.CaseID), "")] = true
		if holds := a.staffView().Holds; len(holds) != 1 || holds[0].Kind != kind || holds[0].Note != "Ring me at work" {
			t.Errorf("staff have %+v", holds)
		}
	}
	if len(pages) != 1 {
		t.Errorf("the pages differ: %v", pages)
	}
}

func TestApprovalIsWithdrawnWhileStaffReview(t *testing.T) {
	w := newWorld(t)
	a := w.agent().ask("refund", "order-2000")
	tab := w.tab(a.link)
	tab.Click("Approve")
	tab.See("Staff are reviewing this", "It is approved")
	tab.NotSee("75.31")
	tab.Check(t, "approved")
	tab.Click("Withdraw")
	tab.See("This was withdrawn")
	tab.Check(t, "withdrawn")
	if v := a.view(); v.Decision != sh.Deny || v.Accepted {
		t.Errorf("the agent sees %+v", v)
	}
}

func TestWideningAndLiftingAreQuestionsOfTheirOwn(t *testing.T) {
	vouchers := func(refusals ...string) func(*sh.Declaration) {
		return func(d *sh.Declaration) {
			d.Revision, d.Goals.NonGoals = int64(3-len(refusals)), append([]string{}, refusals...)
			d.Authority.Scope, d.Options.AllowedActions = []string{"accept_voucher"}, []string{"accept_voucher"}
		}
	}
	w := newWorld(t)
	first := w.agent(vouchers("No vouchers")).ask("voucher", "order-1042")
	tab := w.tab(first.link)
	tab.See("This cannot go ahead", "The limit is: No vouchers")
	tab.NotSee("/goals", "Your agent is still waiting") // it was told at once
	tab.Check(t, "denied")
	tab.Click("This is my agent")
	tab.See("now linked to your account")

	tab.Open(w.agent(vouchers()).ask("voucher", "order-1042").link)
	tab.See("This cannot go ahead", "Do your earlier limits still apply?", "No vouchers")
	tab.Check(t, "lift")
	tab.Click("Lift these limits")
	tab.See("Do you approve this?")

	tab.Open(first.declare(vouchers()).link)
	tab.See("We need to ask you something first", "Do you want to allow more than before?")
	tab.Check(t, "widen")
	tab.Click("Yes, allow this")
	tab.See("The wider terms now count")
	tab.NotSee("No vouchers")
	w.wantDone(0)
}

func TestAMandateIsGrantedAndRevoked(t *testing.T) {
	w := newWorld(t)
	a := w.agent().refund()
	key := a.proveKey()
	tab := w.tab(a.link)
	tab.Click("Stop asking me each time")
	tab.Click("Choose the limits")
	tab.See(key, "No vouchers")
	tab.Click("Refund")
	tab.Fill("Most for one action", "50,00")
	tab.Fill("Most in all", "120.50")
	tab.Fill("For how long", "7 days")
	tab.Click("Give this permission")
	tab.See("cannot read “50,00” as an amount in GBP")
	tab.Check(t, "mandate")
	tab.Fill("Most for one action", "£50")
	tab.Click("Give this permission")
	grant := a.staffView().Grants[0]
	if s := grant.Scope; !slices.Equal(s.Actions, []string{"refund"}) || s.MaxAmountMinor != 5000 || s.MaxTotalMinor != 12050 ||
		s.Currency != "GBP" || grant.Key != key || grant.Until.Sub(grant.From).Round(time.Hour) != 7*24*time.Hour {
		t.Errorf("granted %+v", grant)
	}
	tab.Click("Your requests")
	tab.See("Refund of £40.00", "£0.00 of £120.50")
	tab.Check(t, "account")
	tab.Click("Revoke")
	if a.staffView().Grants[0].Active {
		t.Error("the mandate is still active")
	}
	tab.Click("Sign out")
	tab.Open(a.link)
	tab.See("Sign in to continue")
}

func TestAnOldSignInIsRenewedAndLeadsBack(t *testing.T) {
	w := newWorld(t)
	tab := w.tab(w.agent().refund().link)
	w.Advance(20 * time.Minute)
	tab.Click("Approve")
	tab.See("nothing was changed")
	tab.Check(t, "sign-in-again")
	tab.Click("Sign in")
	w.wantDone(0)
	tab.Click("Approve")
	w.wantDone(1)
}

func TestTheOtherPagesAreAccessible(t *testing.T) {
	w := newWorld(t)
	w.provider.SignInAs(evidencetest.Login{Subject: gatetest.Other})
	tab := w.tab(w.agent().refund().link)
	tab.Check(t, "stranger")
	for _, p := range []struct{ name, address, text string }{
		{"home", w.url, "automated service"},
		{"conformance", w.url + "/conformance", "Maria McCann"},
		{"empty-account", w.url + "/account", "Nothing that you have opened"},
		{"not-found", w.url + "/nothing", "no page at this address"},
		{"by-staff", newWorld(t, noSignIn).agent().refund().link, "Our staff will take your approval"},
	} {
		tab.Open(p.address)
		tab.See(p.text, "Telephone the care line.")
		tab.Check(t, p.name)
	}
}
