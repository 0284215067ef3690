package web_test

import (
	"crypto/ecdsa"
	"html"
	"io"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/handfast/handfast/internal/evidence"
	"github.com/handfast/handfast/internal/evidence/evidencetest"
	"github.com/handfast/handfast/internal/evidence/proof"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/gate/gatetest"
	"github.com/handfast/handfast/internal/view"
	"github.com/handfast/handfast/internal/web"
	"github.com/handfast/handfast/internal/web/browsertest"
	"github.com/handfast/handfast/sh"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

// world is the pages, served before a real gate and a real provider.
type world struct {
	*gatetest.Env
	t        *testing.T
	url      string
	provider *evidencetest.Provider
}

func newWorld(t *testing.T, options ...func(*gate.Config, *web.Config)) *world {
	t.Helper()
	return worldAt(t, func(*evidence.SignInConfig) {}, options...)
}

func worldAt(t *testing.T, provider func(*evidence.SignInConfig), options ...func(*gate.Config, *web.Config)) *world {
	t.Helper()
	server := httptest.NewUnstartedServer(nil)
	host := strings.Replace(server.Listener.Addr().String(), "127.0.0.1", "localhost", 1) // a passkey needs a name
	w := &world{t: t, url: "http://" + host, provider: evidencetest.NewProvider(t)}
	config := w.provider.Config()
	provider(&config)
	signIn, err := evidence.NewSignIn(config)
	if err != nil {
		t.Fatal(err)
	}
	cfg := web.Config{SignIn: web.OIDC(signIn)}
	w.Env = gatetest.New(t, func(c *gate.Config) {
		c.BaseURL, c.SignIn.Description, c.SignIn.OnlyIdentifies = w.url, signIn.Describe(), !signIn.CanApprove()
		for _, option := range options {
			option(c, &cfg)
		}
	})
	cfg.Gate = w.Gate
	w.provider.SetClock(w.Gate.Now)
	w.provider.SignInAs(evidencetest.Login{Subject: gatetest.Holder})
	server.Config.Handler = web.New(cfg)
	server.Start()
	t.Cleanup(server.Close)
	return w
}

// agent has opened a case.
type agent struct {
	*world
	caller gate.Caller
	at     gate.RequestRef
	link   string
}

func (w *world) undeclaredAgent() *agent {
	opened, err := w.Gate.Open(w.t.Context(), gate.Caller{})
	w.Must(err)
	return &agent{world: w, caller: gate.Bearer(opened.Token), at: gate.RequestRef{CaseID: opened.CaseID}}
}

func (w *world) agent(edits ...func(*sh.Declaration)) *agent {
	return w.undeclaredAgent().declare(edits...)
}

func (a *agent) declare(edits ...func(*sh.Declaration)) *agent {
	_, err := a.Gate.Declare(a.t.Context(), a.caller, a.at.CaseID, gatetest.Declaration(edits...))
	a.Must(err)
	return a
}

func (a *agent) request(ask gate.Ask) *agent {
	v, err := a.Gate.Request(a.t.Context(), a.caller, a.at.CaseID, ask)
	a.Must(err)
	a.at.RequestID, a.link = v.RequestID, v.ApprovalURL
	return a
}

func (a *agent) ask(action, resource string) *agent {
	return a.request(gate.Ask{ActionType: action, ResourceRef: resource})
}

func (a *agent) refund() *agent { return a.ask("refund", "order-1042") }

func (a *agent) view() view.Request {
	v, err := a.Gate.Await(a.t.Context(), a.caller, a.at, 0)
	a.Must(err)
	return v
}

func (a *agent) holding(key *ecdsa.PrivateKey) *agent {
	signed, err := proof.Sign(key, proof.Claim{Audience: a.url, CaseID: a.at.CaseID}, a.Gate.Now())
	a.Must(err)
	_, err = a.Gate.Prove(a.t.Context(), a.caller, a.at.CaseID, gate.Proof{Proof: signed})
	a.Must(err)
	return a
}

func (a *agent) proveKey() string {
	key := evidencetest.NewKey(a.t)
	a.holding(key)
	thumbprint, err := proof.Thumbprint(key.Public())
	a.Must(err)
	return thumbprint
}

func (a *agent) staffView() view.StaffCase {
	v, err := a.Gate.StaffCase(a.t.Context(), a.Staff("care"), a.at.CaseID)
	a.Must(err)
	return v
}

func (w *world) wantDone(n int) {
	w.t.Helper()
	w.Gate.Drain()
	if done := w.Office.Done(); len(done) != n {
		w.t.Fatalf("%d actions were carried out, want %d", len(done), n)
	}
}

// tab opens a link in a browser, and signs in.
func (w *world) tab(link string) *browsertest.Tab {
	w.t.Helper()
	tab := browsertest.New(w.t)
	tab.Open(link)
	tab.Click("Sign in")
	return tab
}

// client is a browser with no more than HTTP and cookies.
type client struct {
	*world
	http *http.Client
}

func (w *world) visitor() client {
	jar, _ := cookiejar.New(nil)
	return client{w, &http.Client{Jar: jar}}
}

func (w *world) signedIn(account string) client {
	w.t.Helper()
	w.provider.SignInAs(evidencetest.Login{Subject: account})
	c := w.visitor()
	c.get(w.url+"/signin").want(http.StatusOK, "Your requests")
	return c
}

type reply struct {
	t         *testing.T
	status    int
	header    http.Header
	url, body string
}

func (c client) do(method, address string, form url.Values, header ...string) reply {
	c.t.Helper()
	r, err := http.NewRequestWithContext(c.t.Context(), method, address, strings.NewReader(form.Encode()))
	c.Must(err)
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for i := 0; i < len(header); i += 2 {
		r.Header.Set(header[i], header[i+1])
	}
	response, err := c.http.Do(r)
	c.Must(err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	c.Must(err)
	return reply{c.t, response.StatusCode, response.Header, response.Request.URL.String(), string(body)}
}

func (c client) get(address string) reply { return c.do(http.MethodGet, address, nil) }

func (c client) post(address string, form url.Values, header ...string) reply {
	return c.do(http.MethodPost, address, form, header...)
}

func (r reply) want(status int, text string) reply {
	r.t.Helper()
	if r.status != status || !strings.Contains(html.UnescapeString(r.body), text) {
		r.t.Fatalf("%s: want %d with %q, got %d:\n%s", r.url, status, text, r.status, r.body)
	}
	return r
}

var hiddenField = regexp.MustCompile(`<input type="hidden" name="(\w+)" value="([^"]*)">`)

// press returns what the page would send for a button.
func (r reply) press(button string) url.Values {
	form := url.Values{"do": {button}}
	for _, field := range hiddenField.FindAllStringSubmatch(r.body, -1) {
		form.Set(field[1], html.UnescapeString(field[2]))
	}
	return form
}

// mandateForm is what the mandate's page sends for a week of refunds, within these amounts.
func (r reply) mandateForm(each, total string) url.Values {
	form := r.press("")
	form.Del("do")
	maps.Copy(form, url.Values{"actions": {"refund"}, "each": {each}, "total": {total}, "currency": {"GBP"}, "days": {"7"}})
	return form
}
