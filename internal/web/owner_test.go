package web_test

import (
	"context"
	"net/http"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/connect"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/gate/gatetest"
	"github.com/handfast/handfast/internal/web"
)

func TestEachPageForAnUnknownOwnerIsAccessible(t *testing.T) {
	w, byHand := newWorld(t), newWorld(t, func(c *gate.Config, _ *web.Config) { c.Facts = nil })
	check := func(a *agent, name, title string) {
		tab := a.tab(a.link)
		tab.See(title)
		tab.NotSee("order-1042", gatetest.AgentID)
		tab.Click("I need help")
		tab.Check(t, name)
	}
	check(w.agent().ask("refund", "order-0"), "owner-stranger", "There is nothing here for this account")
	check(w.undeclaredAgent().refund(), "owner-not-looked-up", "May we check that this is yours?")
	check(byHand.agent().refund(), "owner-for-staff", "Our staff need to identify you first")
	w.Office.SetFault(gatetest.Down)
	check(w.agent().refund(), "owner-no-answer", "We cannot check this just now")
}

func TestAnUnverifiedReportHasThePersonAskedIfTheyActFreely(t *testing.T) {
	w := newWorld(t)
	first := w.agent().refund()
	_, err := w.Gate.RaiseConcern(t.Context(), first.caller, first.at.CaseID, casefile.Concern{Kind: "coercion"})
	w.Must(err)
	tab := w.tab(w.agent().refund().link)
	tab.See("Are you acting freely?")
	tab.Check(t, "acting-freely")
	tab.Press("Approve: I am acting freely")
	w.wantDone(1)
}

type spelt struct{}

func (spelt) Facts(context.Context, connect.Query) (jsontext.Value, error) {
	return jsontext.Value(`{"owner": "acct-7", "resource_ref": "20", "refundable_minor": 4000}`), nil
}

func TestTheOwnerIsToldOurReferenceForAnotherSpelling(t *testing.T) {
	w := newWorld(t, func(c *gate.Config, _ *web.Config) { c.Facts = spelt{} })
	a := w.agent().ask("refund", "020")
	tab := a.tab(a.link)
	tab.See("Our reference for this is 20", "Link this case below")
	tab.NotSee("Come back")
	tab.Check(t, "another-spelling")
}

func TestTheURLOfAnErasedCaseSaysWhatMayHaveHappenedAndLeadsOn(t *testing.T) {
	const why = "a case that was closed and whose details have been erased"
	w := newWorld(t, withOrderList)
	neverOpened, declined := w.agent().refund(), w.agent().ask("refund", "order-2000")
	holder, stranger := w.signedIn(gatetest.Holder), w.signedIn(gatetest.Other)
	holder.push(declined.link, "decline")
	for _, a := range []*agent{neverOpened, declined} {
		_, err := w.Gate.Close(t.Context(), a.caller, a.at.CaseID)
		w.Must(err)
	}
	wantNeutral := func(c client, links ...string) {
		t.Helper()
		invented := c.get(w.url+"/approve/invented").want(http.StatusNotFound, why)
		for _, link := range links {
			if r := c.get(link).want(http.StatusNotFound, why); showing.ReplaceAllString(r.body, "$1") != showing.ReplaceAllString(invented.body, "$1") {
				t.Errorf("%s differs from an invented URL:\n%s", link, r.body)
			}
		}
	}
	wantNeutral(holder, neverOpened.link, declined.link)
	wantNeutral(stranger, neverOpened.link, declined.link)

	w.Advance(casefile.StubLifetime + time.Hour)
	wantNeutral(w.signedIn(gatetest.Holder), neverOpened.link, declined.link)
	tab := w.tab(neverOpened.link)
	tab.Handheld()
	tab.SeeAtOnce(why)
	tab.See("ask your agent to start a new case")
	tab.Check(t, "erased")
	tab.Click("I need help")
	tab.Click("Ask for help")
	tab.See("We have opened a case of your own", "in our staff’s queue")
}
