package console_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/gate/gatetest"
	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/staff"
)

// report is an agent that nobody knows, which only relays a concern.
func (w *world) report(kind, resource string) agent {
	opened, err := w.Gate.Open(w.t.Context(), gate.Caller{})
	w.Must(err)
	a := agent{w, gate.Bearer(opened.Token), opened.CaseID}
	_, err = w.Gate.RaiseConcern(w.t.Context(), a.caller, a.caseID, casefile.Concern{Kind: kind, ResourceRef: resource})
	w.Must(err)
	return a
}

// routineWork queues cases that staff have taken by telephone and handed over.
func (w *world) routineWork(n int) {
	carer := w.Staff("carer")
	for range n {
		opened, err := w.Gate.Open(w.t.Context(), carer)
		w.Must(err)
		_, err = w.Gate.Handover(w.t.Context(), carer, opened.CaseID, "")
		w.Must(err)
	}
}

func TestALoneUrgentReportComesBeforeRoutineWork(t *testing.T) {
	w := newWorld(t)
	w.routineWork(55)
	lone := w.reportCoercion("order-1042")
	lead := w.clientAs("lead", staff.Care, "Safeguarding Lead")
	if _, rows, _ := strings.Cut(lead.get("/console/").body, "/console/cases/"); !strings.HasPrefix(rows, lone.caseID) {
		t.Errorf("the first row is %.40s", rows)
	}
	if got := lead.post("/console/", "next"); !strings.HasSuffix(got.path, lone.caseID) {
		t.Errorf("the next case is %s", got.path)
	}
}

func TestAFloodIsGroupedAndBuriesNothing(t *testing.T) {
	for name, flood := range map[string]struct {
		report  func(w *world, i int)
		grouped int
	}{
		"on one order":    {func(w *world, _ int) { w.report("coercion", "order-2000") }, 57},
		"of another kind": {func(w *world, i int) { w.report("safety", fmt.Sprint("order-", i)) }, 50},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			for i := range 60 {
				flood.report(w, i)
			}
			lone := w.report("coercion", "order-1042")
			w.routineWork(1)
			lead := w.clientAs("lead", staff.Care, "Safeguarding Lead")
			queue := lead.get("/console/")
			queue.expect(t, http.StatusOK, fmt.Sprint("Urgent reports in a flood: ", flood.grouped))
			report, routine := strings.Index(queue.body, lone.caseID), strings.Index(queue.body, "need-asked_for_a_person")
			if grouped := strings.Index(queue.body, "need-urgent_flood"); report < 0 || routine < report || grouped < routine {
				t.Errorf("the lone report is at %d, routine work at %d and the flood at %d", report, routine, grouped)
			}
			lead.get("/console/?kind=urgent_flood").expect(t, http.StatusOK, fmt.Sprint(flood.grouped, " waiting that match"))
		})
	}
}

func TestAReportInAFloodComesForwardOnceItsOwnerIsKnown(t *testing.T) {
	w := newWorld(t)
	for range 3 {
		w.report("coercion", "order-1042")
	}
	a, lead := w.report("coercion", "order-1042"), w.clientAs("lead", staff.Care, "Safeguarding Lead")
	lead.get("/console/").expect(t, http.StatusOK, "Urgent reports in a flood: 1")
	w.Must(w.Gate.LinkAccount(t.Context(), w.Staff("carer"), a.caseID, gatetest.Holder, "Our records"))
	if got := lead.post("/console/", "next"); !strings.HasSuffix(got.path, a.caseID) {
		t.Errorf("the next case is %s", got.path)
	}
}

func TestAClosedReportIsFoundAndShowsWhatWasPaidSince(t *testing.T) {
	w := newWorld(t)
	asked, unasked := w.reportCoercion("order-1042"), w.report("coercion", "ORDER-1042")
	for _, a := range []agent{asked, unasked} {
		_, err := w.Gate.Close(t.Context(), a.caller, a.caseID)
		w.Must(err)
	}
	w.Advance(time.Hour)
	lead := w.staff("lead", "Safeguarding Lead")
	lead.Open(w.url + "/console/find?q=order-1042")
	lead.See(ident.Reference(asked.caseID), ident.Reference(unasked.caseID), "Hold on")
	lead.Open(w.caseURL(asked.caseID))
	lead.See("No case that is still kept shows whose")

	w.Approve(refOf(w.agent(gatetest.Declaration()).ask("refund", "order-1042")))
	w.expectDone(1)
	for _, a := range []agent{asked, unasked} {
		lead.Open(w.caseURL(a.caseID))
		lead.See("since this was raised", "under "+gatetest.Holder, "Refund for order-1042 (£40.00 to the customer)", "receipt-1")
	}
	lead.Check(t, "report-paid-since")
	for range 4 {
		w.report("coercion", "order-1042")
	}
	lead.Open(w.url + "/console/")
	lead.See("Urgent reports in a flood: 1")
	lead.Check(t, "queue-flood")
}
