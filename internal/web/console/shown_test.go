package console_test

import (
	"testing"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/gate/gatetest"
	"github.com/handfast/handfast/internal/store/storetest"
)

func TestTheKindFilterSeesEveryNeed(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location string) {
		w := newWorld(t, func(c *gate.Config) { c.Store = storetest.Open(t, location, "shop") })
		a := w.agent(gatetest.Declaration())
		w.Approve(refOf(a.ask("refund", "order-2000")))
		_, err := w.Gate.RaiseConcern(t.Context(), a.caller, a.caseID, casefile.Concern{Kind: "understanding", Actions: []string{"replacement"}})
		w.Must(err)
		tab := w.staff("ann")
		for kind, want := range map[string]string{"concern": "1 waiting", "review": "1 waiting", "urgent_concern": "0 waiting"} {
			tab.Open(w.url + "/console/?kind=" + kind)
			tab.See(want)
		}
	})
}

func TestAHoldPlacedFromAnAccountIsNoContact(t *testing.T) {
	w := newWorld(t)
	tab := w.staff("ann", "Safeguarding Lead")
	tab.Open(w.url + "/console/account?id=" + gatetest.Holder)
	tab.Click("Raise a concern")
	tab.Click("I do not understand")
	tab.Fill("Only this reference", "ORD-77")
	tab.Click("Raise the concern")
	tab.See("The concern is raised", "ORD-77")
	tab.NotSee("ord-77")
	tab.Click("Queue")
	tab.See("Hold on ORD-77")
	tab.Click("Take the next case")
	tab.See("No case that is still kept shows whose ORD-77 is")
	tab.NotSee("ord-77")
	w.Must(w.Gate.LinkAccount(t.Context(), w.Admin(), w.agent(gatetest.Declaration()).caseID, gatetest.Holder, "The usual checks"))
	tab.Click("Measures")
	tab.See("Cases opened 1 ", "Repeat contacts 0")
	report, err := w.Gate.Measures(t.Context(), w.Admin(), 7)
	w.Must(err)
	got := map[string]float64{}
	for _, m := range append(report.Headlines, report.Others...) {
		if m.Overall != nil {
			got[m.Title] = *m.Overall
		}
	}
	if repeats, measured := got["Repeat contacts"]; got["Cases opened"] != 1 || repeats != 0 || !measured {
		t.Errorf("the measures are %v", got)
	}
}

func TestAPassedCaseShowsItsNoteAtTheTop(t *testing.T) {
	w := newWorld(t)
	r := w.agent(gatetest.Declaration()).ask("refund", "order-2000")
	w.Approve(refOf(r))
	lee, ann := w.staff("lee", "Team Lead"), w.staff("ann")
	ann.Open(w.caseURL(r.CaseID))
	send(ann, "Pass it to a colleague", "Pass it on", "Colleague", "lee (Team Lead)", "What they need to know", "She rings back at four")
	lee.Open(w.caseURL(r.CaseID))
	lee.SeeAtOnce("She rings back at four")
	lee.Check(t, "passed")
}

func TestATimeKeepsTheZoneThatItWasTypedIn(t *testing.T) {
	w := newWorld(t)
	r := w.agent(gatetest.Declaration()).ask("replacement", order)
	w.Link(refOf(r))
	tab := w.staff("ann")
	tab.Open(w.caseURL(r.CaseID))
	fill(tab, "Deliver", "2041-01-15T14:00", "Time zone", "New York")
	tab.Click("Offer these terms")
	tab.See("15 January 2041, 14:00 EST")
	tab.Click("Offer terms")
	tab.Fill("Deliver", "2041-07-15T14:00")
	tab.Click("Offer these terms")
	tab.See("15 July 2041, 14:00 EDT")
}

func TestAMissingReferenceIsNamedAsItsFieldIs(t *testing.T) {
	w := newWorld(t)
	tab := w.staff("ann")
	tab.Open(w.caseURL(w.agent(gatetest.Declaration()).caseID))
	tab.Click("Refund")
	tab.Fill("Reference", " ")
	tab.Click("Add the request")
	tab.See("The reference is required")
	tab.NotSee("resource_ref is")
}
