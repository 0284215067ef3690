package console_test

import (
	"testing"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/gate/gatetest"
	"github.com/handfast/handfast/internal/ident"
)

func TestAReportInAnUnlinkedCaseSaysHowFarItReaches(t *testing.T) {
	w := newWorld(t)
	first, second := w.agent(gatetest.Declaration()), w.agent(gatetest.Declaration())
	first.ask("refund", order)
	_, err := w.Gate.RaiseConcern(t.Context(), first.caller, first.caseID, casefile.Concern{Kind: "coercion"})
	w.Must(err)
	tab := w.staff("Adviser")
	tab.Open(w.caseURL(first.caseID))
	tab.See("Report of a concern", "Every action in this case only", "It reaches no account until one is identified")
	tab.Check(t, "unlinked-hold")

	w.Link(refOf(second.ask("refund", order)))
	tab.Open(w.caseURL(second.caseID))
	tab.See("There is an unverified report", "It was raised in "+ident.Reference(first.caseID))
	tab.Check(t, "unverified-report")
}

func TestAReportSpellsItsReferenceAsTheRequestDid(t *testing.T) {
	w := newWorld(t)
	a := w.agent(gatetest.Declaration())
	a.ask("refund", "ORD-77")
	_, err := w.Gate.RaiseConcern(t.Context(), a.caller, a.caseID, casefile.Concern{Kind: "coercion"})
	w.Must(err)
	tab := w.staff("Adviser")
	tab.Open(w.caseURL(a.caseID))
	tab.See("no mandate acts on ORD-77")
	tab.NotSee("ord-77")
}
