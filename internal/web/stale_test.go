package web_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/handfast/handfast/internal/gate/gatetest"
	"github.com/handfast/handfast/sh"
)

func TestOlderAnswersDoNotReplaceANewerDeclaration(t *testing.T) {
	w := newWorld(t)
	a, c := w.agent().refund(), w.signedIn(gatetest.Holder)
	answers := strings.Replace(a.link, "/approve/", "/answers/", 1)
	older := c.get(answers).press("")
	older.Del("do")
	older.Set("refusals", "No vouchers\nNo fees")
	a.declare(func(d *sh.Declaration) {
		d.Revision, d.Goals.NonGoals = d.Revision+1, append(d.Goals.NonGoals, "No replacements")
	})
	c.post(answers, older).want(http.StatusConflict, "after the page was loaded")
}

func TestAnOlderPageDoesNotGrantAgainWhatWasRevoked(t *testing.T) {
	w := newWorld(t)
	a, c := w.agent().refund(), w.signedIn(gatetest.Holder)
	a.proveKey()
	mandate := strings.Replace(a.link, "/approve/", "/mandate/", 1)
	older := c.get(mandate).mandateForm("£50", "100")
	c.post(mandate, c.get(mandate).mandateForm("£50", "100")).want(http.StatusOK, "now has your permission")
	account, err := w.Gate.Account(t.Context(), w.Staff("care"), gatetest.Holder)
	w.Must(err)
	w.Must(w.Gate.Revoke(t.Context(), w.Staff("care"), gatetest.Holder, account.Grants[0].ID))
	c.post(mandate, older).want(http.StatusConflict, "after the page was loaded")
}
