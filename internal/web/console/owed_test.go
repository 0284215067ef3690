package console_test

import (
	"slices"
	"testing"
	"time"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/gate/gatetest"
	"github.com/handfast/handfast/internal/store/storetest"
	"github.com/handfast/handfast/internal/web/browsertest"
)

func TestWhatIsOwedStaysInTheQueue(t *testing.T) {
	w := newWorld(t)
	tab := w.staff("lee", "Team Lead")
	open := func(caseID, step string) {
		t.Helper()
		tab.Open(w.url + "/console/")
		tab.See("1 waiting")
		tab.Open(w.caseURL(caseID))
		next(t, tab, step)
	}
	dealtWith := func() {
		t.Helper()
		tab.Open(w.url + "/console/")
		tab.See("0 waiting")
	}

	refused := w.agent(gatetest.Declaration()).ask("refund", "order-2000")
	w.Approve(refOf(refused))
	open(refused.CaseID, "Review as Team Lead")
	tab.See("it is over the limit of £75.31 for one “Refund”")
	tab.NotSee("per_action", "(line ")
	tab.Click("Refuse the request")
	tab.Fill("Your grounds", "The parcel was signed for")
	tab.Click("Record the review")
	open(refused.CaseID, "Follow up with the customer")
	tab.Fill("What you did", "Rang them")
	tab.Click("Mark as dealt with")
	dealtWith()

	failed := w.agent(gatetest.Declaration()).ask("refund", order)
	w.Office.SetFault(gatetest.Rejects)
	w.Approve(refOf(failed))
	w.Office.SetFault(gatetest.Healthy)
	followUp := func(answer string) {
		open(failed.CaseID, "Try again")
		tab.Click("Follow up with the customer")
		tab.Click(answer)
		tab.Fill("What you did", "Rang them")
		tab.Check(t, "owed")
		tab.Click("Record this")
	}
	followUp("Yes: keep it in the queue")
	followUp("No: it was put right another way")
	dealtWith()
	tab.Open(w.caseURL(failed.CaseID))
	tab.Click("Try again")
	tab.Click("Make the request again")
	open(failed.CaseID, "Ask for approval")
}

func TestAnApprovalThatRunsOutInTheQueueStaysThere(t *testing.T) {
	w := newWorld(t)
	r := w.agent(gatetest.Declaration()).ask("refund", "order-2000")
	w.Approve(refOf(r))
	w.Advance(40 * 24 * time.Hour)
	c, err := w.Gate.StaffCase(t.Context(), w.Admin(), r.CaseID)
	if w.Must(err); c.Closed || len(c.Needs) != 1 || c.Needs[0] != casefile.NeedFollowUp {
		t.Errorf("closed: %v, with the needs %v", c.Closed, c.Needs)
	}
}

func TestNextOnTheTelephone(t *testing.T) {
	d := newDay(t, storetest.SQLite(t))
	d.scene(t, "facts that lapse with their proposal", func() {
		address := d.call(d.ann, "refund", "acct-2", "ORD-2", "Refundable", "40")
		d.Advance(4 * 24 * time.Hour)
		c := d.caseAt(address)
		if step := c.Details[0].Progress.Step; step != "attest" {
			t.Errorf("the next step is %q", step)
		}
		later := d.staff("Ann") // her session has ended meanwhile
		later.Open(address)
		d.next(later, "Check the facts")
		d.Advance(-4 * 24 * time.Hour)
	})
	d.scene(t, "a replacement in place of a refund", func() {
		tab := d.ann
		address := d.call(tab, "refund", "acct-3", "ORD-3", "Refundable", "40")
		approve(tab, "Record the approval only")
		_, err := d.Gate.Request(t.Context(), d.Admin(), d.caseAt(address).ID, gate.Ask{ActionType: "replacement", ResourceRef: "ORD-3"})
		d.Must(err)
		tab.Open(address)
		steps := browsertest.Eval[[]string](tab, `[...document.querySelectorAll('.next > h3')].map(h => h.lastChild.data.trim())`)
		if !slices.Equal(steps, []string{"Ask for the customer’s terms", "The customer does not want this"}) {
			t.Errorf("the next steps for the replacement and the refund are %q", steps)
		}
	})
	d.scene(t, "a cancellation fee", func() {
		tab := d.ann
		address := d.call(tab, "cancellation", "acct-4", "SUB-4", "Refundable", "0", "Essential service", "No")
		d.next(tab, "Give the charges")
		tab.Fill("Charges", "15")
		tab.Click("Offer these terms")
		tab.See("You pay us £15.00")
		approve(tab, "Record the approval and start")
		tab.Fill("Receipt", "cx-4")
		tab.Click("Record the receipt only")
		d.call(tab, "refund", "acct-4", "SUB-4", "Refundable", "20")
		tab.See("Cancellation for SUB-4 (£15.00 from the customer)")

		tab.Open(address)
		send(tab, "Place a restriction", "Place the restriction", "The reason", "A chargeback", "What would close it", "The bank", "Review by", d.inDays(5))
		tab.NotSee("sub-4")
	})
	d.scene(t, "the wrong account, after a failed start", func() {
		tab := d.ann
		d.call(tab, "refund", "acct-50", "ORD-5", "Refundable", "40")
		approve(tab, "Record the approval and start")
		send(tab, "It could not be carried out", "Record that it was not", "What went wrong", "The order is on another account")
		send(tab, "Correct the account", "Move the case to this account", "Account", "acct-5", "How you identified", "Asked again")
		d.next(tab, "Try again")
		tab.Click("Make the request again")
		d.next(tab, "Check the facts")
	})
}
