package console_test

import (
	"strings"
	"testing"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/gate/gatetest"
	states "github.com/handfast/handfast/internal/next"
	"github.com/handfast/handfast/sh"
)

func TestStaffCanAnswerThatThereIsNoSuchOrder(t *testing.T) {
	const answer = "There is no such order or booking"
	w := newWorld(t, withPolicy(t, "retail"), byHand)
	a := w.agent(gatetest.Declaration())
	r := a.ask("refund", "order-9")
	w.Must(w.Gate.LinkAccount(t.Context(), w.Admin(), a.caseID, gatetest.Holder, "The usual checks"))
	tab := w.staff("ann")
	tab.Open(w.caseURL(a.caseID))
	next(t, tab, "Check the facts")
	tab.Check(t, "facts")
	tab.Click(answer)
	tab.See("The source of the facts is required")
	tab.Fill("Where you looked", "The order system")
	tab.Click(answer)
	tab.See("Staff found nothing with this reference", "Attested that there is nothing with this reference. The order system")
	next(t, tab, "Correct the reference or amount")
	tab.Check(t, "no-such-order")

	seen, err := w.Gate.StaffCase(t.Context(), w.Admin(), a.caseID)
	w.Must(err)
	told := a.expect(r, sh.Hold, casefile.NotStarted).TellPerson
	if state := seen.Details[0].Progress.State; state != states.NotFound || !strings.Contains(told, "cannot find that reference") {
		t.Errorf("the request is %s, and the agent is to say %q", state, told)
	}

	// On the telephone, it is still the reference that is to be corrected, and not the account.
	tab.Open(w.url + "/console/")
	takeCall(t, tab, func(string) {})
	tab.Fill("Where you looked", "The order system")
	tab.Click(answer)
	next(t, tab, "Correct the reference or amount")
	tab.Click("Check the facts")
	attest(tab, "acct-7", "40")
	next(t, tab, "Offer terms")
}
