package console_test

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/evidence/evidencetest"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/gate/gatetest"
	"github.com/handfast/handfast/internal/staff"
	"github.com/handfast/handfast/internal/web/console"
	"github.com/handfast/handfast/sh"
)

func TestEveryPageNeedsASignIn(t *testing.T) {
	w := newWorld(t)
	id := w.agent(gatetest.Declaration()).caseID
	c := w.client()
	for _, path := range []string{"", "cases", "cases/" + id, "cases/" + id + "/assessments", "account?id=acct-7",
		"find?q=acct-7", "call?for=refund", "measures", "operations", "staff", "nowhere"} {
		c.get("/console/"+path).expect(t, http.StatusOK, "Staff sign-in")
		c.post("/console/"+path, "open").expect(t, http.StatusUnauthorized, "Nothing was changed")
	}
}

func TestPasswordSignIn(t *testing.T) {
	w := newWorld(t)
	w.Admin()
	c := w.client()
	c.get("/console/signin")
	refused := c.post("/console/signin", "signin", "username", "admin", "password", "not the password")
	if refused.expect(t, http.StatusUnauthorized, `value="admin"`); strings.Contains(refused.body, "not the password") {
		t.Error("the page repeats a password")
	}
	for next, want := range map[string]string{"/console/measures": "/console/measures", "//" + w.provider.URL[7:]: "/console/"} {
		c.get("/console/signin")
		if got := c.post("/console/signin?next="+next, "signin", "username", " Admin", "password", gatetest.StaffPassword); got.path != want {
			t.Errorf("next=%s led to %s, want %s", next, got.path, want)
		}
	}

	// Signing out ends the session itself, and not only this browser's copy of it.
	site, err := url.Parse(w.url)
	w.Must(err)
	copied := w.client()
	copied.http.Jar.SetCookies(site, c.http.Jar.Cookies(site))
	copied.get("/console/").expect(t, http.StatusOK, "Open a case")
	c.post("/console/signout", "").expect(t, http.StatusOK, "You are signed out")
	copied.get("/console/").expect(t, http.StatusOK, "Staff sign-in")
}

func TestSessionsEnd(t *testing.T) {
	w := newWorld(t)
	w.provider.SignInAs(evidencetest.Login{Subject: gatetest.Holder})
	w.client().get("/console/signin/provider").expect(t, http.StatusForbidden, "no role")

	adviser, admin := w.clientAs("adviser", staff.Care), w.clientAs("manager", staff.Admin)
	admin.post("/console/staff", "member-73736f3a61647669736572", "access", "disabled").expect(t, http.StatusOK, "The change is saved")
	adviser.get("/console/").expect(t, http.StatusOK, "Staff sign-in")
	w.Advance(13 * time.Hour)
	admin.get("/console/").expect(t, http.StatusOK, "Staff sign-in")
}

func TestForgedFormsChangeNothing(t *testing.T) {
	w := newWorld(t)
	c, other := w.clientAs("adviser", staff.Care), w.clientAs("colleague", staff.Care)
	for _, forged := range []struct{ token, site string }{{"", "same-origin"}, {other.csrf, "same-origin"}, {c.csrf, "cross-site"}} {
		for _, path := range []string{"/console/", "/console/signout", "/console/signin"} {
			c.send(http.MethodPost, path, url.Values{"csrf": {forged.token}, "_form": {"open"}}, http.Header{
				"Content-Type": {"application/x-www-form-urlencoded"}, "Sec-Fetch-Site": {forged.site},
			}).expect(t, http.StatusForbidden, "came from another site")
		}
	}
	c.get("/console/cases?_form=open&csrf="+c.csrf).expect(t, http.StatusOK, "There are no cases here")
	c.post("/console/", "open").expect(t, http.StatusOK, "What does the customer want?")
}

func TestRolesAreTheGatesToCheck(t *testing.T) {
	w := newWorld(t)
	a := w.agent(gatetest.Declaration())
	refund := a.ask("refund", "order-2000")
	w.Approve(refOf(refund))
	page, review := "/console/cases/"+a.caseID, "review-"+refund.RequestID+"-0"
	pass := func(c *client) reply {
		proposal := a.expect(refund, sh.Hold, casefile.NotStarted).Proposal.ID
		return c.post(page, review, "proposal", proposal, "choice", "pass", "note", "It is in order")
	}
	const lacks = "which you do not hold"

	reader := w.clientAs("reader", "Team Lead")
	if got := reader.get(page); strings.Contains(got.body, `name="_form"`) {
		t.Error("somebody without the care role is offered a form")
	}
	pass(reader).expect(t, http.StatusForbidden, lacks)

	adviser := w.clientAs("adviser", staff.Care)
	pass(adviser).expect(t, http.StatusForbidden, lacks)
	adviser.post("/console/staff", "invite", "username", "friend", "name", "Friend").expect(t, http.StatusForbidden, lacks)
	adviser.post("/console/account?id=acct-7", "representative", "until", w.inDays(9)).expect(t, http.StatusForbidden, lacks)

	author := w.clientAs("author", staff.Care, "Team Lead")
	author.post(page, "offer-"+refund.RequestID, "term.items", "one kettle").expect(t, http.StatusOK, "The terms are offered")
	pass(author).expect(t, http.StatusForbidden, "You had a hand in this offer")

	adviser.post("/console/operations", "pause", "note", "A drill").expect(t, http.StatusOK, "Execution is paused")
	adviser.post("/console/operations", "resume", "note", "It is over").expect(t, http.StatusForbidden, lacks)
	pass(w.clientAs("lead", staff.Care, "Team Lead")).expect(t, http.StatusOK, "The review is recorded")
}

func TestTheConsoleRefusesInEnglishWhateverTheBrowserAccepts(t *testing.T) {
	site := console.New(console.Config{Gate: gatetest.New(t).Gate})
	r := httptest.NewRequestWithContext(gate.Accepting(t.Context(), "de"), http.MethodPost, "/console/signin", nil)
	r.Header.Set("Sec-Fetch-Site", "cross-site")
	w := httptest.NewRecorder()
	site.ServeHTTP(w, r)
	reply{w.Code, r.URL.Path, w.Body.String()}.expect(t, http.StatusForbidden, "came from another site")
}
