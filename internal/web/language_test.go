package web_test

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/gate/gatetest"
	"github.com/handfast/handfast/internal/lang"
	"github.com/handfast/handfast/internal/web/browsertest"
	"github.com/handfast/handfast/sh"
)

var englishWord = regexp.MustCompile(`\{\w+\}|[A-Za-z]+`)

// madeUp writes each word in Hebrew letters, and half as long again.
func madeUp(text string) string {
	return englishWord.ReplaceAllStringFunc(text, func(word string) string {
		if word[0] == '{' {
			return word
		}
		return strings.Map(func(r rune) rune { return 'א' + r - 'a' }, strings.ToLower(word+word[:len(word)/2]))
	})
}

// speakMadeUp gives the shop one language, from the very file that "policy messages" prints for a translator.
func (w *world) speakMadeUp() {
	policyFile, p := filepath.Join(w.t.TempDir(), "policy.yaml"), *w.Gate.Policy()
	var blank bytes.Buffer
	w.Must(lang.Export(&blank, &p, policyFile, "he", false))
	entry := regexp.MustCompile(`(?m)^  (".*"): ""$`)
	filled := entry.ReplaceAllStringFunc(blank.String(), func(line string) string {
		return strings.TrimSuffix(line, `""`) + madeUp(entry.FindStringSubmatch(line)[1])
	})
	folder := filepath.Join(filepath.Dir(policyFile), lang.Folder)
	w.Must(os.Mkdir(folder, 0o700))
	w.Must(os.WriteFile(filepath.Join(folder, "he.yaml"), []byte(filled), 0o600))
	p.Languages = []string{"he"}
	set, err := lang.LoadBeside(&p, policyFile)
	w.Must(err)
	w.Gate.SetLanguages(set)
}

// notOurs is the names and references that no language changes.
var notOurs = regexp.MustCompile(`https?://\S+|Test Shop|acct-\d+|order-\d+(, worth £\d+)?|UTC|GMT|GBP|HTTP|MCP|A2A|/\S+\.json|\w{4}-\w{4}-\w{4}`)

func wantNoEnglish(t *testing.T, name, text string) {
	t.Helper()
	if left := regexp.MustCompile(`[A-Za-z][A-Za-z ]*`).FindAllString(notOurs.ReplaceAllString(text, ""), -1); left != nil {
		t.Errorf("%s still has %q", name, left)
	}
}

func TestNoEnglishIsLeftInALongerLanguageThatRunsRightToLeft(t *testing.T) {
	w := newWorld(t)
	w.speakMadeUp()
	tab := browsertest.New(t)
	look := func(name string) {
		t.Helper()
		browsertest.Eval[bool](tab, `document.querySelectorAll("details").forEach((d) => { d.open = true }) ?? true`)
		tab.Check(t, "made-up-"+name)
		if browsertest.Eval[string](tab, "document.dir") != "rtl" {
			t.Errorf("%s runs left to right", name)
		}
		// What the agent wrote is quoted as it stands.
		wantNoEnglish(t, name, browsertest.Eval[string](tab, `(() => {
			const page = document.body.cloneNode(true);
			page.querySelectorAll("q, code, textarea").forEach((e) => e.remove());
			return document.title + page.textContent + [...page.querySelectorAll("[aria-label]")].map((e) => e.ariaLabel);
		})()`))
	}
	press := func(button, page string) {
		t.Helper()
		tab.Click(madeUp(button))
		look(page)
	}
	open := func(url, page string) {
		t.Helper()
		tab.Open(url)
		look(page)
	}
	told := func(a *agent) {
		t.Helper()
		v := a.view()
		wantNoEnglish(t, "tell_person", strings.ReplaceAll(v.TellPerson, v.Execution.ReceiptRef+".", ""))
	}

	open(w.url+"/", "home")
	open(w.url+"/nowhere", "not-found")
	a := w.unnamed("refund")
	told(a)
	open(a.link, "sign-in")
	press("Sign in", "visitor")
	press("Continue", "pick")

	a = w.agent().request(gate.Ask{ActionType: "refund", ResourceRef: "order-1042", Terms: gate.Terms{Financial: &gate.Amount{AmountMinor: new(int64(1000)), Currency: "GBP"}}})
	open(a.link, "approve")
	press("Approve", "done")
	told(a)

	a = w.agent(func(d *sh.Declaration) { d.Goals.NonGoals = []string{"No vouchers", "Not before payday"} }).request(gate.Ask{
		ActionType: "refund", ResourceRef: "order-1042", Terms: gate.Terms{Material: sh.Terms{"destination": sh.Text("another_card")}}})
	a.proveKey()
	open(a.link, "second")
	open(strings.Replace(a.link, "/approve/", "/answers/", 1)+"?all", "answers")
	open(strings.Replace(a.link, "/approve/", "/mandate/", 1), "mandate")
	press("Give this permission", "mandate-refused")
	open(a.link, "second")
	press("Ask for help", "with-staff")
	told(a)

	a = w.agent().ask("voucher", "order-2000")
	open(a.link, "denied")
	open(w.url+"/account", "account")
	open(w.url+"/passkeys", "passkeys")
	open(w.agent().ask("refund", "order-8").link, "stranger")
}

func TestApproveIsOnTheFirstScreenInEachLanguage(t *testing.T) {
	w := newWorld(t)
	a := w.agent().refund()
	tab := w.tab(a.link)
	tab.Handheld()
	for _, c := range [][]string{
		{"Français", "40,00 £GB", "Approuver"}, {"Español", "40,00 £", "Aprobar"}, {"Deutsch", "Test Shop zahlt Ihnen 40,00 £", "Ursprüngliche Zahlungsart", "Zustimmen", "Ablehnen"},
	} {
		tab.Click(c[0])
		tab.SeeAtOnce(c[1:]...)
		tab.Check(t, "approve-"+c[0])
	}
	tab.Click("Zustimmen")
	tab.See("Das ist erledigt")
	w.wantDone(1)
	if v := a.view(); !strings.HasPrefix(v.TellPerson, "It is done") {
		t.Errorf("the person's choice has reached the agent: %s", v.TellPerson)
	}
	if in := a.staffView().Details[0].ApprovedIn; in != "de" {
		t.Errorf("the approval was given in %q", in)
	}
}

func TestAnAmountIsReadAsTheLanguageWritesIt(t *testing.T) {
	w := newWorld(t)
	a, c := w.agent().refund(), w.signedIn(gatetest.Holder)
	a.proveKey()
	mandate := strings.Replace(a.link, "/approve/", "/mandate/", 1)
	grant := func(each, total string) reply {
		return c.post(mandate, c.get(mandate+"?language=de").mandateForm(each, total))
	}
	if refused := grant("40.50", "1.500"); !strings.Contains(refused.body, "Schreiben Sie ihn so: 40,50") {
		t.Fatal(refused.body)
	}
	grant("40,50", "1.500")
	if s := a.staffView().Grants[0].Scope; s.MaxAmountMinor != 4050 || s.MaxTotalMinor != 150000 {
		t.Errorf("granted %+v", s)
	}
}
