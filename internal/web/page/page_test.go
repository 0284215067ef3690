package page

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"net/url"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/handfast/handfast/assess"
	"github.com/handfast/handfast/internal/gate/gatetest"
	"github.com/handfast/handfast/internal/intake"
	"github.com/handfast/handfast/internal/lang"
	"github.com/handfast/handfast/internal/view"
	"github.com/handfast/handfast/policy"
	"github.com/handfast/handfast/sh"
)

func get(path string) *http.Request { return httptest.NewRequest(http.MethodGet, path, nil) }

func TestACookieOpensOnlyAsItWasSet(t *testing.T) {
	env := gatetest.New(t)
	kit := New(env.Gate, nil)
	jar := NewCookie[string](kit, "person", time.Hour)
	w := httptest.NewRecorder()
	jar.Set(w, "acct-7")
	set, err := http.ParseSetCookie(w.Header().Get("Set-Cookie"))
	env.Must(err)
	if !set.HttpOnly || !set.Secure || set.SameSite != http.SameSiteLaxMode || !strings.HasPrefix(set.Name, "__Host-") {
		t.Errorf("set %s", set)
	}
	opens := func(c *Cookie[string], value string) bool {
		r := get("/")
		r.AddCookie(&http.Cookie{Name: c.name, Value: value})
		got, ok := c.Get(r)
		return ok && got == "acct-7"
	}
	if !opens(jar, set.Value) {
		t.Fatal("it does not open")
	}
	if opens(jar, set.Value[4:]) || opens(jar, "AAAA"+set.Value[4:]) || opens(jar, "") {
		t.Error("it opens after being changed")
	}
	if opens(NewCookie[string](kit, "staff", time.Hour), set.Value) {
		t.Error("it opens for another purpose")
	}
	if opens(NewCookie[string](New(gatetest.New(t).Gate, nil), "person", time.Hour), set.Value) {
		t.Error("it opens for another tenant")
	}
	if env.Advance(time.Hour); opens(jar, set.Value) {
		t.Error("it opens after its lifetime")
	}
}

func TestOnlyARefusalIsShown(t *testing.T) {
	w := httptest.NewRecorder()
	New(gatetest.New(t).Gate, nil).Fail(w, get("/"), View{}, errors.New("dial db.internal"))
	if body := w.Body.String(); w.Code != http.StatusInternalServerError || strings.Contains(body, "db.internal") ||
		!strings.Contains(body, "on our side") {
		t.Errorf("%d:\n%s", w.Code, body)
	}
}

func TestTermValue(t *testing.T) {
	yen := &sh.Financial{Currency: "JPY"}
	for _, c := range []struct {
		name  string
		value sh.Value
		in    *sh.Financial
		want  string
	}{
		{"destination", sh.Text("original_payment_method"), nil, "Original payment method"},
		{"address_ref", sh.Text("addr_home"), nil, "addr_home"},
		{"items", sh.Text("SKU_12 and more"), nil, "SKU_12 and more"},
		{"charges_minor", sh.Int(1250), yen, "JP¥1,250"},
		{"charges_minor", sh.Int(1250), nil, "1250 minor units"},
		{"charges_minor", sh.Int(0), nil, "None"},
		{"quantity", sh.Int(2), yen, "2"},
		{"settlement_waiver", sh.Bool(true), nil, "Yes"},
		{"settlement_waiver", sh.Value{}, nil, "Not given"},
		{"departs", sh.Text("2027-01-02T23:30:00-05:00"), nil, "2 January 2027, 23:30 UTC-05:00"},
		{"departs", sh.Text("2027-01-02T23:30:00Z"), nil, "2 January 2027, 23:30 UTC"},
		{"delivery_by", sh.Text("2027-01-02"), nil, "2 January 2027"},
	} {
		if got := (clock{writer: writer{lang.English, time.UTC}}).termValue(policy.Term{Name: c.name}, c.value, c.in); got != c.want {
			t.Errorf("%s %v: got %q, want %q", c.name, c.value, got, c.want)
		}
	}
}

func TestTermsAreShownWhole(t *testing.T) {
	files := fstest.MapFS{"p.html": {Data: []byte(`{{define "main"}}{{template "payments" layTerms .Data}}{{template "termsAfterAmount" .Data}}{{end}}`)}}
	w := httptest.NewRecorder()
	New(gatetest.New(t).Gate, nil).Render(w, get("/"), MustParse(files, nil, "p.html"), View{Data: &view.Terms{
		Financial: &sh.Financial{AmountMinor: 999, Currency: "GBP", Exponent: 2,
			Recurrence: &sh.Recurrence{IntervalSeconds: 30 * 86400, MaxOccurrences: 12}},
		Lines: []view.TermLine{
			{Term: policy.Term{Name: "items", SetBy: policy.ByRequester}, Value: sh.Text("the lot")},
			{Term: policy.Term{Name: policy.RecordRef}, Value: sh.Text("sha256:abc"), Asked: true},
		},
		Record: []byte(`{"legs":[{"to":"<LHR>","fare_minor":500}],"bags":[]}`),
		Differences: []assess.Difference{
			{Term: "amount_minor", Asked: sh.Int(2000), Offered: sh.Int(999)},
			{Term: "currency", Asked: sh.Text("EUR"), Offered: sh.Text("GBP")},
		},
	}})
	marked := strings.NewReplacer(`<q class="theirs">`, "[", "</q>", "]").Replace(w.Body.String())
	text := strings.Join(strings.Fields(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(marked, "")), " ")
	for _, want := range []string{"£9.99 every 30 days, up to 12 times", "Items the lot",
		"Legs To [&lt;LHR&gt;] Fare £5.00 Bags None", "Amount: asked for [€20.00], offered £9.99"} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in: %s", want, text)
		}
	}
}

func TestAnswersKeepUnknownApartFromNone(t *testing.T) {
	known := intake.Answers{Goal: "My money\nback", Refusals: []string{"No\nvouchers"}, DataSources: []string{"b", "a"}}
	for _, c := range []struct {
		form  string
		known intake.Answers
		want  intake.Answers
	}{
		{"refusals=+%0D%0A&goal=+", intake.Answers{}, intake.Answers{}},
		{"refusals_none=on&asked=data_uses", intake.Answers{}, intake.Answers{Refusals: []string{}, DataUses: []string{}}},
		{"refusals=+a%0D%0A%0D%0Ab&refusals_none=on", intake.Answers{}, intake.Answers{Refusals: []string{"a", "b"}}},
		{"goal=My+moneyback&refusals=No%0D%0Avouchers&asked=data_sources&data_sources=a&data_sources=b", known, intake.Answers{}},
		{"refusals=&asked=data_sources&data_sources=a", known, intake.Answers{Refusals: []string{}, DataSources: []string{"a"}}},
	} {
		form, _ := url.ParseQuery(c.form)
		if got := Answers(form, c.known); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %#v", c.form, got)
		}
	}
}

func TestTheStylesheetIsServedWhereTheLayoutSays(t *testing.T) {
	kit := New(gatetest.New(t).Gate, nil)
	site := kit.Protect(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { kit.Fail(w, r, View{}, ErrForged) }))
	home, styles := httptest.NewRecorder(), httptest.NewRecorder()
	site.ServeHTTP(home, get("/"))
	site.ServeHTTP(styles, get(regexp.MustCompile(`"stylesheet" href="(.*)"`).FindStringSubmatch(home.Body.String())[1]))
	if styles.Code != http.StatusOK || !strings.HasPrefix(styles.Header().Get("Content-Type"), "text/css") {
		t.Errorf("%d, %v", styles.Code, styles.Header())
	}
}
