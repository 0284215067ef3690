package console_test

import (
	"fmt"
	"html"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/staff"
	"github.com/handfast/handfast/internal/starter"
	"github.com/handfast/handfast/internal/view"
	"github.com/handfast/handfast/policy"
)

// twoCarers share a server that has the starter policy and no other system.
func twoCarers(t *testing.T) (ann, bob *client) {
	p, err := policy.Load(starter.Files(), starter.PolicyFile)
	if err != nil {
		t.Fatal(err)
	}
	w := newWorld(t, byHand, func(c *gate.Config) { c.Policy = p })
	return w.clientAs("Ann", staff.Care), w.clientAs("Bob", staff.Care)
}

// phoneCall is a case's page, as one member of staff last saw it.
type phoneCall struct {
	*client
	reply
}

func (c *client) takeCall(action, account, order string) *phoneCall {
	return &phoneCall{c, c.post("/console/call?for="+action, "call", "sworn", "permitted", "resource", order, "account", account,
		"note", "Their postcode", "fact.owner", account, "fact.refundable_minor", "40", "currency", "GBP", "source", "The till", "term.defect", "The lid")}
}

func (p *phoneCall) reload() *phoneCall {
	p.Work()
	p.reply = p.get(p.path)
	return p
}

var (
	tags        = regexp.MustCompile(`<[^>]*>`)
	nextHeading = regexp.MustCompile(`Next</span> ([^<]+)</h3>`)
	inputs      = regexp.MustCompile(`<input[^>]* name="([^"]+)" value="([^"]*)"[^>]*>`)
)

func (p *phoneCall) text() string {
	return strings.Join(strings.Fields(html.UnescapeString(tags.ReplaceAllString(p.body, ""))), " ")
}

func (p *phoneCall) shows(texts ...string) {
	p.t.Helper()
	for _, text := range texts {
		if !strings.Contains(p.text(), text) {
			p.t.Fatalf("no %q in:\n%s", text, p.text())
		}
	}
}

func (p *phoneCall) nextIs(title string) {
	p.t.Helper()
	if found := nextHeading.FindStringSubmatch(p.body); found == nil || found[1] != title {
		p.t.Fatalf("next is %q, want %q:\n%s", found, title, p.text())
	}
}

// filled returns what the form whose ID has a prefix would send if it were left alone.
func (p *phoneCall) filled(prefix string) url.Values {
	p.t.Helper()
	_, form, ok := strings.Cut(p.body, `<form method="post" id="`+prefix)
	if !ok {
		p.t.Fatalf("no form %s in:\n%s", prefix, p.text())
	}
	form, _, _ = strings.Cut(form, "</form>")
	filled := url.Values{}
	for _, input := range inputs.FindAllStringSubmatch(form, -1) {
		if !strings.Contains(input[0], `"radio"`) {
			filled.Add(input[1], html.UnescapeString(input[2]))
		}
	}
	return filled
}

// submit ticks each box of a form, and sends it with some fields changed.
func (p *phoneCall) submit(prefix string, namesAndValues ...string) {
	p.t.Helper()
	form := p.filled(prefix)
	for i := 0; i < len(namesAndValues); i += 2 {
		form.Set(namesAndValues[i], namesAndValues[i+1])
	}
	p.reply = p.send("POST", p.path, form, map[string][]string{"Content-Type": {"application/x-www-form-urlencoded"}})
}

func (p *phoneCall) approve() {
	p.submit("approve-", "authority", "Their postcode", "reference", "recording-1")
}

func (p *phoneCall) pay(receipt string) {
	p.t.Helper()
	p.approve()
	p.submit("settle-", "receipt", receipt)
	p.shows("is carried out and closed")
}

func (p *phoneCall) seen() view.StaffCase {
	v, err := p.Gate.StaffCase(p.t.Context(), p.Staff("auditor"), path.Base(p.path))
	p.Must(err)
	return v
}

func TestAReferenceWithoutItsPrefixIsReviewed(t *testing.T) {
	ann, bob := twoCarers(t)
	ann.takeCall("refund", "acct-1", "ORD-1042").pay("rf-1")

	call := bob.takeCall("refund", "acct-1", "1042")
	call.shows("It needs a review", "Refund for ORD-1042 (£40.00 to the customer)", "carried out, receipt rf-1")
	call.approve()
	call.nextIs("Review as Team Lead")
	call.shows("an administrator can give it to a colleague", "Refuse for the company")

	other := bob.takeCall("refund", "acct-1", "the blue kettle")
	other.shows("This account’s latest payments", "Refund for ORD-1042 (£40.00 to the customer)")
	other.pay("rf-2")
	if stranger := bob.takeCall("refund", "acct-2", "INV-1042"); strings.Contains(stranger.text(), "rf-1") {
		t.Error("another account's order with the same number is taken for this one")
	}
}

func TestASlipInBothTheReferenceAndTheAccountIsReviewed(t *testing.T) {
	ann, bob := twoCarers(t)
	ann.takeCall("refund", "acct-1", "order-6001").pay("rf-1")
	for i, spelling := range []string{"6,001", "6001", "order 6001"} {
		call := bob.takeCall("refund", fmt.Sprint("acct-", i+2), spelling)
		call.shows("another spelling of this one", "carried out, receipt rf-1")
		call.approve()
		call.nextIs("Review as Team Lead")
	}
}

func TestAHoldCoversAReferenceWithoutItsPrefix(t *testing.T) {
	ann, bob := twoCarers(t)
	held := ann.takeCall("refund", "acct-1", "ORD-1042").seen().ID
	_, err := ann.Gate.RaiseConcern(t.Context(), ann.Staff("auditor"), held, casefile.Concern{Kind: "understanding", ResourceRef: "ORD-1042"})
	ann.Must(err)
	for order, want := range map[string]int{"1042": 1, "1043": 0} {
		if got := bob.takeCall("refund", "acct-1", order).seen().Details[0].HeldBy; len(got) != want {
			t.Errorf("%s is held by %v", order, got)
		}
	}
}

func TestACorrectionThatShowsARepeatStaysInTheQueue(t *testing.T) {
	for again, closed := range map[string]bool{"ORD-24": false, "24": true} {
		ann, bob := twoCarers(t)
		hers := ann.takeCall("refund", "acct-1", "ORD-24")
		hers.approve()
		hers.submit("undone-", "note", "timeout")
		if closed {
			hers.submit("handled-", "note", "They will call again")
			hers.submit("close")
		}

		his := bob.takeCall("refund", "acct-1", again)
		his.shows("Refund for ORD-24 (£40.00 to the customer)", "tried, and recorded as not carried out")
		his.pay("rf-bob")

		hers.reload().shows("carried out, receipt rf-bob")
		hers.submit("amend-", "choice", "done", "receipt", "rf-ann", "note", "The bank statement")
		hers.nextIs("Follow up with the customer")
		hers.shows("This was done twice")
		(&phoneCall{bob, bob.get("/console/")}).shows("1 waiting", "Follow up: done twice")
		hers.submit("handled-", "note", "They paid one back")
		if v := hers.seen(); v.Closed != closed || v.Details[0].Need != "" {
			t.Errorf("once dealt with, it needs %q; closed: %t", v.Details[0].Need, v.Closed)
		}
	}
}

func TestStaffAloneSeeWhatAnotherAccountHadForAResource(t *testing.T) {
	ann, bob := twoCarers(t)
	ann.takeCall("refund", "acct-1", "ORD-2").pay("rf-1")
	call := bob.takeCall("refund", "acct-2", "ORD-2")
	call.shows("It needs a review", "under the account acct-1", "receipt rf-1")
	if earlier := call.seen().Details[0].Terms.Earlier; earlier != nil {
		t.Errorf("the customer would be told of %v", earlier)
	}
}

func TestEveryFormKeepsAnAccountsSpelling(t *testing.T) {
	ann, bob := twoCarers(t)
	only := ann.takeCall("refund", "ACCT-1", "ORD-1")
	only.submit("correct-account", "account", "acct-1", "note", "Asked again")
	only.shows("The account is corrected")

	const refusal = `That account is written "acct-1"`
	call := bob.takeCall("refund", "Acct-1", "ORD-2")
	call.shows(refusal)
	for name, want := range map[string]string{"account": "Acct-1", "resource": "ORD-2", "fact.owner": "Acct-1", "fact.refundable_minor": "40"} {
		if got := call.filled("call").Get(name); got != want {
			t.Errorf("after the refusal %s is %q", name, got)
		}
	}
	call = bob.takeCall("refund", "acct-9", "ORD-2")
	call.submit("correct-account", "account", "Acct-1", "note", "Asked again")
	call.shows(refusal)
	if _, err := ann.Gate.Register(t.Context(), ann.Admin(), "Acct-1", casefile.Registration{}); err == nil || !strings.Contains(err.Error(), refusal) {
		t.Errorf("registering authority under another spelling: %v", err)
	}
}

func TestMovingACaseDropsTheOldAccountsFacts(t *testing.T) {
	ann, _ := twoCarers(t)
	call := ann.takeCall("refund", "acct-98", "ORD-1")
	call.submit("correct-account", "account", "acct-23", "note", "Asked again")
	call.nextIs("Check the facts")

	// Facts that name the right owner are what showed the slip, and they stay.
	call.submit("attest-", "term.owner", "acct-24", "term.refundable_minor", "40", "note", "The till")
	call.nextIs("Correct the account")
	call.submit("correct-account", "account", "acct-24", "note", "Asked again")
	call.nextIs("Ask for approval")
}

func TestACaseFollowsAColleaguesOutcome(t *testing.T) {
	for _, refusedFirst := range []bool{true, false} {
		ann, bob := twoCarers(t)
		hers, his := ann.takeCall("refund", "acct-1", "ORD-5"), bob.takeCall("refund", "acct-1", "ORD-5")
		hers.approve()
		if refusedFirst {
			his.approve()
		} else {
			his.reload()
		}
		his.shows("whose outcome is not known yet")
		hers.submit("settle-", "receipt", "rf-ann")

		his.reload().nextIs("Check the facts")
		if his.shows("receipt rf-ann"); strings.Contains(his.text(), "not known yet") {
			t.Errorf("the page is out of date:\n%s", his.text())
		}
	}
}

func TestATimeReopensAsItWasGiven(t *testing.T) {
	ann, _ := twoCarers(t)
	year := ann.Gate.Now().AddDate(1, 0, 0).Format("2006")
	for _, c := range [][3]string{{"-01-14", "New York", "-05:00"}, {"-07-14", "UTC", "+00:00"}, {"-07-14", "London", "+01:00"}} {
		day, zone, offset := year+c[0], c[1], c[2]
		call := ann.takeCall("repair", "acct-1", "ORD-1")
		call.submit("offer-", "term.work", "A hinge", "term.starts_at", day+"T09:00", "zone", zone, "term.time_zone", zone)
		if got := call.filled("offer-"); !slices.Equal(got["term.starts_at"], []string{day + "T09:00"}) {
			t.Errorf("09:00 in %s reopens as %v", zone, got)
		}
		call.submit("offer-", "term.starts_at", day+"T10:00")
		if got := call.seen().Details[0].Supplied.Terms["starts_at"].String(); got != day+"T10:00:00"+offset {
			t.Errorf("10:00 in %s became %s", zone, got)
		}
	}
}

func TestWhatWasInHandAtABackupIsNotSaidToHaveBeenSent(t *testing.T) {
	ann, _ := twoCarers(t)
	call := ann.takeCall("refund", "acct-1", "order-1")
	call.approve()
	ann.Must(gate.Restored(t.Context(), ann.Config.Store, "a test"))
	call.client = ann.clientAs("Cy", staff.Care) // a restore signs everybody out
	call.reload().nextIs("Find out what happened")
	call.shows("It was started, and no outcome is on record", "ask whoever started it")
}
