package web_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/evidence"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/gate/gatetest"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/web/browsertest"
)

func passwordWorld(t *testing.T) *world {
	return worldAt(t, func(c *evidence.SignInConfig) { c.ACR = nil })
}

// staffCode is the telephone call.
func (w *world) staffCode(account string) string {
	code, err := w.Gate.AllowPasskey(w.t.Context(), w.Staff("care"), account, "Rang back on the number that we hold.")
	w.Must(err)
	return code
}

func (w *world) phone() *browsertest.Tab {
	tab := browsertest.New(w.t)
	tab.Handheld()
	tab.PlugInAuthenticator()
	return tab
}

func TestABareRequestIsPaidWithAPasswordAndAPasskey(t *testing.T) {
	w := passwordWorld(t)
	a, tab := w.undeclaredAgent().refund(), w.phone()
	tab.Open(a.link)
	tab.Click("Sign in")
	tab.SeeAtOnce("Continue")
	tab.Click("Continue")
	tab.SeeAtOnce("Test Shop pays you £40.00", "cannot approve", "Decline")
	tab.Check(t, "password-only")
	tab.Click("I have a code")
	tab.Fill("The code", "AAAA-AAAA-AAAA")
	tab.Click("Add a passkey")
	tab.See("not a current code")
	tab.Check(t, "passkeys")
	tab.Fill("The code", strings.ToLower(w.staffCode(gatetest.Holder)))
	tab.Click("Add a passkey")
	tab.SeeAtOnce("gave no name", "Test Shop pays you £40.00", "Approve", "Decline")
	tab.Check(t, "passkey-approve")
	w.wantDone(0)
	tab.Click("Approve")
	w.wantDone(1)
	tab.See("Your receipt is receipt-1")
	records, err := w.Gate.Assessments(t.Context(), w.Staff("care"), a.at.CaseID)
	if w.Must(err); !strings.Contains(fmt.Sprint(records[len(records)-1]), casefile.ByPasskey.Name) {
		t.Errorf("the record is %+v", records[len(records)-1])
	}

	// The next case needs no call. Without JavaScript it has the other route, and so it has once the key is gone.
	link := w.agent().ask("refund", "order-2000").link
	tab.Open(link)
	tab.NotSee("Our staff can take")
	tab.Click("Your requests")
	tab.Click("Your passkeys")
	tab.See("a check by our staff", "Last used")
	tab.Check(t, "passkeys-listed")
	tab.SwitchOffScripts()
	tab.Open(link)
	tab.See("Our staff can take your approval")
	tab.NotSee("Approve ")
	tab.Open(w.url + "/passkeys")
	tab.Click("Remove")
	tab.Open(link)
	tab.See("cannot approve")
}

// challenge sends a form as the script first does.
func (c client) challenge(link string, form url.Values) reply {
	return c.post(link, form, "Accept", "application/json")
}

// sign has a tab's authenticator answer a challenge, and returns the form with that answer.
func sign(tab *browsertest.Tab, challenge reply, form url.Values) url.Values {
	challenge.want(http.StatusOK, `"challenge"`)
	form = maps.Clone(form)
	form.Set("passkey", browsertest.Eval[string](tab, `(async ({create, get}) => JSON.stringify(await (create
		? navigator.credentials.create({publicKey: PublicKeyCredential.parseCreationOptionsFromJSON(create)})
		: navigator.credentials.get({publicKey: PublicKeyCredential.parseRequestOptionsFromJSON(get)}))))(`+challenge.body+`)`))
	return form
}

func (c client) enrolment(code string) url.Values {
	form := c.get(c.url + "/passkeys").press("")
	form.Set("code", code)
	return form
}

func TestAPasswordAloneCannotApproveOrEnrol(t *testing.T) {
	w := passwordWorld(t)
	a, tab, keys := w.agent().refund(), w.phone(), w.url+"/passkeys"
	tab.Open(w.url)
	other, c := w.signedIn(gatetest.Other), w.signedIn(gatetest.Holder)
	a.proveKey()
	for _, button := range []string{"approve", "link"} {
		c.challenge(a.link, c.get(a.link).press(button)).want(http.StatusForbidden, "cannot approve")
	}
	c.challenge(keys, c.enrolment("")).want(http.StatusForbidden, "cannot approve")
	c.challenge(keys, c.enrolment(w.staffCode(gatetest.Other))).want(http.StatusForbidden, "not a current code")
	late := w.staffCode(gatetest.Holder)
	w.Advance(31 * time.Minute)
	c.challenge(keys, c.enrolment(late)).want(http.StatusForbidden, "not a current code")

	code := w.staffCode(gatetest.Holder)
	other.challenge(keys, other.enrolment(code)).want(http.StatusForbidden, "not a current code")
	made := sign(tab, c.challenge(keys, c.enrolment(code)), c.enrolment(code))
	withoutCode := maps.Clone(made)
	withoutCode.Del("code")
	c.post(keys, withoutCode).want(http.StatusForbidden, "cannot approve")
	if err := w.Gate.EnrolPasskey(gate.FromAgent(t.Context(), evidence.Operator{}), w.Person(gatetest.Holder).WithPasskey(made.Get("passkey")), code); refuse.KindOf(err) != refuse.Forbidden {
		t.Errorf("an agent's browser enrolling: %v", err)
	}
	c.post(keys, made).want(http.StatusOK, "Your passkey is added")
	c.challenge(keys, c.enrolment(code)).want(http.StatusForbidden, "not a current code")
	c.post(a.link, c.get(a.link).press("approve")).want(http.StatusForbidden, "needs your passkey")
	w.wantDone(0)
	c.push(a.link, "decline").want(http.StatusOK, "This was declined")

	// A backup may hold a key that was removed after it was taken.
	w.Must(gate.Restored(t.Context(), w.Config.Store, "a test"))
	link, c := w.agent().refund().link, w.signedIn(gatetest.Holder)
	c.challenge(link, c.get(link).press("approve")).want(http.StatusForbidden, "cannot approve")
}

func TestAPasskeySignsForOneThingOnce(t *testing.T) {
	w := newWorld(t)
	tab, c, keys := w.phone(), w.signedIn(gatetest.Holder), w.url+"/passkeys"
	tab.Open(w.url)
	c.post(keys, sign(tab, c.challenge(keys, c.enrolment("")), c.enrolment(""))).want(http.StatusOK, "after you signed in")
	w.Advance(16 * time.Minute) // the sign-in alone is now too old

	a := w.agent().refund()
	approval := func(link string) url.Values {
		form := c.get(link).press("approve")
		return sign(tab, c.challenge(link, form), form)
	}
	moved := func(signed url.Values, link, button string) reply {
		form := c.get(link).press(button)
		form.Set("passkey", signed.Get("passkey"))
		return c.post(link, form)
	}
	signed := approval(a.link)
	moved(signed, w.agent().refund().link, "approve").want(http.StatusForbidden, "could not accept that passkey")
	moved(signed, a.link, "link").want(http.StatusForbidden, "could not accept that passkey")
	w.Office.Put("order-1042", gatetest.Order{Owner: gatetest.Holder, Refundable: 2500})
	moved(signed, a.link, "approve").want(http.StatusForbidden, "could not accept that passkey")
	signed = approval(a.link)
	w.Advance(6 * time.Minute)
	c.post(a.link, signed).want(http.StatusForbidden, "could not accept that passkey")
	w.wantDone(0)
	c.post(a.link, approval(a.link))
	w.wantDone(1)

	a.proveKey()
	mandate := strings.Replace(a.link, "/approve/", "/mandate/", 1)
	form := c.get(mandate).mandateForm("£50", "100")
	signed = sign(tab, c.challenge(mandate, form), form)
	signed.Set("days", "365")
	c.post(mandate, signed).want(http.StatusForbidden, "could not accept that passkey")
	signed.Set("days", "7")
	c.post(mandate, signed).want(http.StatusOK, "now has your permission")
	fresh := c.get(mandate).press("")
	signed["csrf"], signed["_state"] = fresh["csrf"], fresh["_state"]
	c.post(mandate, signed).want(http.StatusForbidden, "could not accept that passkey")
}
