package channels

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/gate/gatetest"
	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/server/servertest"
	"github.com/handfast/handfast/internal/web/browsertest"
)

func TestAPreviewNeitherReadsTheCardNorUsesItUp(t *testing.T) {
	tab, c := browsertest.New(t), start(t).open(loggedIn)
	c.refund("order-1042", "40")
	if preview := servertest.New(t, c.url).Get(c.ConfirmURL); preview.Status != http.StatusOK || strings.Contains(preview.Body, "order-1042") {
		t.Errorf("%d %s", preview.Status, preview.Body)
	}
	tab.Open(c.ConfirmURL) // a scanner that runs scripts
	tab.See("Show my confirmations")
	c.expect(c.card(servertest.New(t, c.url)), http.StatusOK, "£40.00")
	tab.Open(c.ConfirmURL)
	tab.Await("open in another browser")
}

func TestOutcomesOutlastTheConversation(t *testing.T) {
	for name, end := range map[string]func(*conversation){
		"closed":  func(c *conversation) { c.expect(c.call("close_case", "{}"), http.StatusOK); c.Work() },
		"expired": func(c *conversation) { c.Advance(3 * time.Hour) },
	} {
		t.Run(name, func(t *testing.T) {
			c := start(t).open(loggedIn)
			browser := servertest.New(t, c.url)
			c.refund("order-1042", "40")
			browser.Submit(c.card(browser), c.ConfirmURL, "do", "confirm")
			c.refund("order-2000", "5")
			waiting := c.card(browser)
			end(c)
			c.Advance(72 * time.Hour)
			after := c.card(browser)
			c.expect(after, http.StatusOK, "£40.00", "receipt-1", "This conversation has ended", ident.Reference(c.CaseID))
			browser.Submit(waiting, c.ConfirmURL, "do", "confirm")
			c.expect(browser.Submit(after, c.ConfirmURL, "do", "help", "browser", browserOf(waiting)), http.StatusConflict, "nothing was passed on")
			if all := c.list(""); len(c.paid()) != 1 || !all.Ended || all.Outcomes[0].Amount != "£40.00" {
				t.Errorf("paid %v; %+v", c.paid(), all)
			}
			c.expect(c.card(servertest.New(t, c.url)), http.StatusNotFound)
			c.Advance(10 * 24 * time.Hour)
			c.Advance(casefile.StubLifetime + time.Hour)
			c.expect(c.card(browser), http.StatusNotFound)
		})
	}
}

func browserOf(card servertest.Answer) string {
	_, rest, _ := strings.Cut(card.Body, `data-browser="`)
	secret, _, _ := strings.Cut(rest, `"`)
	return secret
}

func TestAnAppsOwnSchemeCanFrameTheCard(t *testing.T) {
	c := start(t, func(c *gate.Config) { c.Credentials[1].Origins = []string{"Capacitor://localhost/"} }).open(loggedIn)
	if policy := c.card(servertest.New(t, c.url)).Header.Get("Content-Security-Policy"); !strings.HasSuffix(policy, "frame-ancestors capacitor://localhost") {
		t.Error(policy)
	}
	for _, origin := range []string{"file://localhost", "data://x", "capacitor:", "app://*", "app://a; script-src *"} {
		c.Config.Credentials[1].Origins = []string{origin}
		if _, err := gate.New(t.Context(), c.Config); err == nil || !strings.Contains(err.Error(), "not an origin") {
			t.Errorf("%s: %v", origin, err)
		}
	}
}

// element serves a page that has the one script and the one tag, and lists what it is told.
func (c *conversation) element() string {
	return c.page("/chat", fmt.Sprintf(`<script type="module" src="%s/chat/handfast-card.js"></script>
		<handfast-card src="%s" style="max-width: 320px"></handfast-card><p id="told">Told:</p>
		<script>addEventListener("done", ({detail}) => told.append(" " + detail.status + ";"))</script>`, c.url, c.ConfirmURL))
}

// check ends the test unless the card fits its frame both ways, and saves a picture if that is asked for.
func check(t *testing.T, tab *browsertest.Tab, card browsertest.Frame, name string) {
	t.Helper()
	browsertest.EvalIn[bool](card, `new Promise(fits => {
		const look = () => innerHeight >= Math.floor(document.querySelector("main").getBoundingClientRect().height) ? fits(true) : requestAnimationFrame(look);
		look();
	})`)
	if over := browsertest.EvalIn[int](card, "document.documentElement.scrollWidth - innerWidth"); over > 0 {
		t.Errorf("%s is %d pixels too wide", name, over)
	}
	tab.Check(t, "card-"+name)
}

func TestTheElementReportsEachOutcomeOnce(t *testing.T) {
	tab, c := browsertest.New(t), start(t).open(loggedIn)
	chat := c.element()
	tab.Open(chat)
	c.refund("order-1042", "40")
	card := tab.Frame()
	card.Await("£40.00")
	check(t, tab, card, "waiting")
	card.Click("Confirm")
	tab.Await("Told: completed;")

	tab.Open(c.page("/away", ""))
	c.refund("order-2000", "5")
	c.expect(c.answer(c.waiting(), "decline"), http.StatusOK)
	tab.Open(chat)
	tab.Await("Told: declined;")
	tab.NotSee("completed")

	tab.Open(chat)
	c.refund("order-2000", "6")
	card = tab.Frame()
	card.Click("Confirm")
	tab.Await("Told: completed;")
	tab.NotSee("declined")

	stranger := browsertest.New(t)
	stranger.Open(chat)
	stranger.Frame().Await("open in another browser")
	check(t, stranger, stranger.Frame(), "refused")
}

func TestAChangeDisturbsNothingElseOnTheCard(t *testing.T) {
	const long = "order-0123456789012345678901234567890123456789012345678901234567890123456789"
	tab, c := browsertest.New(t), start(t).open(loggedIn)
	c.Office.Put(long, gatetest.Order{Owner: gatetest.Holder, Refundable: 4000})
	c.refund(long, "40")
	tab.Open(c.element())
	card := tab.Frame()
	card.Click("All the terms")
	card.Click("I need help")
	browsertest.EvalIn[bool](card, `(choice => (choice.click(), choice.focus(), true))(document.querySelector("[value=coercion]"))`)
	c.refund("order-1042", "40")
	c.refund("order-1042", "20")
	card.Await("Replaced")
	c.act("voucher", `{"resource_ref": "order-2000"}`)
	card.Await("Sign in to approve")
	if !browsertest.EvalIn[bool](card, `document.activeElement.matches("[value=coercion]:checked") && document.querySelectorAll("details[open]").length === 2`) {
		t.Error("a form was closed, or the focus dropped")
	}
	check(t, tab, card, "several")

	// The card says that it is busy until a press has been answered.
	browsertest.EvalIn[bool](card, `globalThis.seen = new Promise(busy => new MutationObserver(() => {
		if (document.querySelector("[aria-busy] #busy")) busy(true);
	}).observe(document, {subtree: true, childList: true})), true`)
	card.Click("Confirm")
	browsertest.EvalIn[bool](card, "seen")
	card.Await("receipt-1")
	if focus := browsertest.EvalIn[string](card, "document.activeElement.dataset.status ?? ''"); focus != "completed" {
		t.Errorf("the focus went to %q", focus)
	}
	card.Click("Ask for help")
	card.Await("Our staff have this")
	check(t, tab, card, "staff")
	c.Advance(3 * time.Hour)
	tab.Open(tab.URL())
	card = tab.Frame()
	card.Await("This conversation has ended")
	card.Await("receipt-1")
	check(t, tab, card, "ended")
}

func (w *world) awaitLog(text string) {
	w.t.Helper()
	for deadline := time.After(time.Minute); ; {
		select {
		case line := <-w.log:
			if strings.Contains(line, text) {
				return
			}
		case <-deadline:
			w.t.Fatalf("the log never says %q", text)
		}
	}
}

func TestAFrameWorksOrTheLogSaysWhatItNeeds(t *testing.T) {
	tab, c := browsertest.New(t), start(t).open(loggedIn)
	c.refund("order-1042", "40")
	widget := c.frame("/widget", "")
	outside := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `<!doctype html><iframe src="%s"></iframe>`, r.URL.Query().Get("frame"))
	}))
	defer outside.Close()

	tab.Open(outside.URL + "?frame=" + widget)
	c.awaitLog("every frame round it")
	tab.Open(outside.URL + "?frame=" + c.ConfirmURL)
	c.awaitLog("site=" + outside.URL)
	tab.Open(c.frame("/bare", `sandbox="allow-scripts"`))
	c.awaitLog("allow-same-origin")

	tab.Open(c.frame("/sandboxed", `sandbox="allow-scripts allow-same-origin"`))
	card := tab.Frame()
	card.Click("Confirm")
	card.Await("receipt-1")
}

func TestTheElementKeepsItsCardThroughARenewalUntilThatHasExpired(t *testing.T) {
	tab, c := browsertest.New(t), start(t).open(referenced)
	renew := func() (replaced bool) {
		return browsertest.Eval[bool](tab, `(card => {
			const frame = card.shadowRoot.firstChild;
			card.setAttribute("src", "`+c.open(referenced).ConfirmURL+`");
			return !frame.isConnected;
		})(document.querySelector("handfast-card"))`)
	}
	c.refund("order-1042", "40")
	tab.Open(c.element())
	tab.Frame().Await("£40.00")
	if renew() {
		t.Error("a card that works was replaced")
	}
	c.Advance(3 * time.Hour)
	renew()
	browsertest.Eval[bool](tab, `new Promise(go => {
		const card = document.querySelector("handfast-card");
		addEventListener("message", ({source}) => {
			const frame = card.shadowRoot.firstChild;
			if (source === frame.contentWindow && frame.src === card.getAttribute("src")) go(true);
		});
		card.style.maxWidth = "250px"; // so that a card which has loaded already reports its size again
	})`)
	tab.Frame().Click("Confirm")
	tab.Await("Told: completed;")
}

func TestOnceTheyHaveAskedForAPersonTheCardDoesNotTellThemTo(t *testing.T) {
	tab, c := browsertest.New(t), start(t).open(loggedIn)
	c.refund("order-1042", "40")
	tab.Open(c.element())
	card := tab.Frame()
	card.Click("I need help")
	card.Click("Ask for help")
	card.Await("Our staff have this")
	text := browsertest.EvalIn[string](card, "document.body.innerText")
	if !strings.Contains(text, "They aim to answer") || strings.Contains(strings.ToLower(text), "ask for a person") {
		t.Errorf("the card says:\n%s", text)
	}
}
