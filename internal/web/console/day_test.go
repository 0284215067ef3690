package console_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"sync"
	"testing"

	"github.com/handfast/handfast/internal/connect"
	"github.com/handfast/handfast/internal/connect/webhook"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/staff"
	"github.com/handfast/handfast/internal/starter"
	"github.com/handfast/handfast/internal/store/storetest"
	"github.com/handfast/handfast/internal/view"
	"github.com/handfast/handfast/internal/web/browsertest"
	"github.com/handfast/handfast/policy"
)

// day is two members of staff at one server, which has the starter policy and no other system.
// Its scenes share them, and each but the last two leaves the queue empty.
type day struct {
	*world
	ann, lee *browsertest.Tab // an adviser, and a lead who holds every role
	checks   bool             // pages are put to axe, which need not be done for each database

	mu     sync.Mutex
	posted []string // to the team's channel
}

func TestATeamsDay(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location string) {
		d := newDay(t, location)
		d.scene(t, "an ordinary refund", d.ordinaryRefund)
		d.scene(t, "slips in a call", d.slipsInACall)
		d.scene(t, "a denial and a failure", d.denialAndFailure)
		d.scene(t, "fees and times", d.feesAndTimes)
		d.scene(t, "a report and a recording", d.reportAndRecording)
		d.scene(t, "sharing the queue", d.sharingTheQueue)
		d.scene(t, "finding", d.finding)
		d.scene(t, "a pause", d.pause)
		d.scene(t, "measures and an export", d.measuresAndExport)
		d.scene(t, "double clicks", d.doubleClicks)
		d.scene(t, "older pages", d.olderPages)
		d.scene(t, "notices", d.notices)
		d.scene(t, "nothing typed is lost", d.nothingTypedIsLost)
		d.scene(t, "roles", d.roles)
		d.scene(t, "urgent and overdue", d.urgentAndOverdue)
		d.scene(t, "after a restore", d.afterARestore)
	})
}

func (d *day) scene(t *testing.T, name string, play func()) {
	t.Run(name, func(t *testing.T) {
		d.t, d.T, d.ann, d.lee = t, t, d.ann.For(t), d.lee.For(t)
		d.ann.Open(d.url + "/console/")
		play()
	})
}

func newDay(t *testing.T, location string) *day {
	d := &day{checks: path.Ext(location) == ".db"}
	channel := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		d.mu.Lock()
		defer d.mu.Unlock()
		d.posted = append(d.posted, string(body))
	}))
	t.Cleanup(channel.Close)
	subscriber, slackErr := webhook.NewSlack(webhook.SlackConfig{URL: channel.URL})
	p, err := policy.Load(starter.Files(), starter.PolicyFile)
	if err != nil || slackErr != nil {
		t.Fatal(err, slackErr)
	}
	d.world = newWorld(t, byHand, func(c *gate.Config) {
		c.Policy, c.Store, c.Subscribers = p, storetest.Open(t, location, "shop"), map[string]connect.Subscriber{"slack": subscriber}
	})
	d.ann, d.lee = d.staff("Ann"), d.staff("Lee", staff.Admin, "Team Lead", "Safeguarding Lead")
	return d
}

func (d *day) check(tab *browsertest.Tab, name string) {
	if d.checks {
		tab.Check(d.t, "day-"+name)
	}
}

func (d *day) next(tab *browsertest.Tab, title string) {
	d.t.Helper()
	next(d.t, tab, title)
}

// startCall fills in the first page of a call. more is labels and values in turn.
func (d *day) startCall(tab *browsertest.Tab, action, account, order string, more ...string) {
	d.t.Helper()
	tab.Open(d.url + "/console/call?for=" + action)
	tab.Click("They agreed")
	tab.Click("More, if it applies")
	fill(tab, append([]string{"Reference", order, "Account", account, "How you identified", "Postcode and last order", "Account that owns it", account}, more...)...)
}

// call takes the first page of a call, and returns the case's address.
func (d *day) call(tab *browsertest.Tab, action, account, order string, more ...string) string {
	d.t.Helper()
	d.startCall(tab, action, account, order, more...)
	tab.Click("Work out the terms")
	return tab.URL()
}

func fill(tab *browsertest.Tab, labelsAndValues ...string) {
	for i := 0; i < len(labelsAndValues); i += 2 {
		tab.Fill(labelsAndValues[i], labelsAndValues[i+1])
	}
}

// send opens a tucked form, fills it in and presses its button.
func send(tab *browsertest.Tab, title, button string, labelsAndValues ...string) {
	tab.Click(title)
	fillIn(tab, button, labelsAndValues...)
	tab.Click(button)
}

// fillIn fills in the form that has a button, with any other form that is open put out of sight.
func fillIn(tab *browsertest.Tab, button string, labelsAndValues ...string) {
	hide := func(hidden string) {
		browsertest.Eval[bool](tab, `(forms => { forms.forEach(f => f.hidden = `+hidden+`); return true })([...document.forms]
			.filter(f => ![...f.querySelectorAll('button')].some(b => b.innerText === "`+button+`")))`)
	}
	hide("true")
	fill(tab, labelsAndValues...)
	hide("false")
}

func approve(tab *browsertest.Tab, button string) {
	tab.Click("I read out")
	tab.Click("I had it from the person")
	tab.Fill("Where this can be checked", "recording-1")
	tab.Click(button)
}

func (d *day) caseAt(address string) view.StaffCase {
	d.t.Helper()
	v, err := d.Gate.StaffCase(d.t.Context(), d.Staff("auditor"), path.Base(address))
	d.Must(err)
	return v
}

// finish closes a case and its holds, off the page.
func (d *day) finish(address string) {
	d.t.Helper()
	lead, v := d.Staff("cleaner", "Team Lead", "Safeguarding Lead"), d.caseAt(address)
	for _, h := range v.Holds {
		if h.Open() {
			d.Must(d.Gate.CloseHold(d.t.Context(), lead, h.CaseID, h.ID, "Dealt with"))
		}
	}
	_, err := d.Gate.Close(d.t.Context(), lead, v.ID)
	d.Must(err)
}
