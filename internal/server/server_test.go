package server

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/connect/stripe/stripetest"
	"github.com/handfast/handfast/internal/evidence/evidencetest"
	"github.com/handfast/handfast/internal/gate/gatetest"
	"github.com/handfast/handfast/internal/server/servertest"
	"github.com/handfast/handfast/internal/starter"
	"github.com/handfast/handfast/sh"
)

func TestEveryDoorIsMounted(t *testing.T) {
	s := start(t, plain)
	c := s.client()
	for path, text := range map[string]string{
		"/healthz": "ok", "/readyz": "ready", "/": "My Company", "/conformance": "Participation", "/console": "Staff sign-in",
		"/.well-known/handfast.json": `"appointment"`, "/.well-known/agent-card.json": s.URL() + "/a2a", "/openapi.json": "/v1/cases",
	} {
		want(t, c.Get(path), http.StatusOK, text)
	}
	for _, path := range []string{"/metrics", "/demo", "/signin", "/webhooks/stripe"} {
		want(t, c.Get(path), http.StatusNotFound)
	}
	if info, err := os.Stat(filepath.Join(s.dir, "handfast-data")); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o700 {
		t.Errorf("the data folder is %v, %v", info, err)
	}
}

func TestTheHomePageSpeaksOfAnAIAgentOnlyIfOneCanConnect(t *testing.T) {
	const credential = "credentials: [{name: assistant, role: company_agent, secret: a-secret-of-at-least-32-characters}]"
	for config, speaks := range map[string]bool{plain: false, plain + credential: true} {
		home := start(t, config).client().Get("/")
		if want(t, home, http.StatusOK, "automated service"); strings.Contains(home.Body, "represented by an AI agent") != speaks {
			t.Errorf("with %q the home page says:\n%s", config, home.Body)
		}
	}
}

func TestOnlyOurOwnHostNamesAreAnswered(t *testing.T) {
	const ok, refused = http.StatusOK, http.StatusMisdirectedRequest
	unnamed, named := start(t, plain), start(t, plain+"base_url: https://gate.example.com")
	for host, statuses := range map[string][2]int{
		"localhost:8080": {ok, ok}, "[::1]:8080": {ok, ok}, "GATE.example.com:443": {refused, ok},
		"other.example": {refused, refused}, "gate.example.com.other.example": {refused, refused}, "127.0.0.1.example": {refused, refused},
	} {
		for i, s := range []*site{unnamed, named} {
			want(t, s.client("Host", host).Get("/.well-known/handfast.json"), statuses[i])
			want(t, s.client("Host", host).Get("/readyz"), ok)
		}
	}
}

func TestReadinessFollowsTheDatabase(t *testing.T) {
	s := start(t, plain)
	must(t, s.db.Close())
	want(t, s.client().Get("/readyz"), http.StatusServiceUnavailable)
	want(t, s.client().Get("/healthz"), http.StatusOK)
}

func TestLogsAndMetricsNameRoutesAndNobody(t *testing.T) {
	s := start(t, plain+"metrics: 127.0.0.1:0")
	a := s.client().Open(string(gatetest.Declaration()))
	r := a.Ask(refund)
	a.Get(r.ApprovalURL)
	a.Get("/invented-path?secret=query")
	want(t, a.Send(http.MethodPost, a.Case+"/handover", `{"note": "private words"}`), http.StatusOK)
	link := enrolPath(t, s.Gates()[0])
	enrol(s.client(), link)
	metrics := servertest.New(t, s.MetricsURL()).Get("")
	want(t, metrics, http.StatusOK,
		`handfast_events_total{event="cases_opened",tenant="default"} 1`, `handfast_queued_cases{tenant="default"} 1`,
		`handfast_paused{tenant="default"} 0`, `handfast_policy_stale{tenant="default"} 0`, `handfast_database_up{tenant="default"} 1`,
		`route="POST /v1/cases/{case}/requests",status="200"`, `route="GET /approve/{case}/{request}"`, `route="POST /console/enrol"`)
	s.stop()
	logged := s.log.String()
	if !strings.Contains(logged, `route="POST /v1/cases" status=201`) {
		t.Errorf("the log is %s", logged)
	}
	_, token, _ := strings.Cut(link, "=")
	for _, secret := range []string{a.Token, token, "order-1", "invented", "query", "private words", gatetest.StaffPassword, "127.0.0.1"} {
		if strings.Contains(logged+metrics.Body, secret) {
			t.Errorf("%q is in the log or the metrics", secret)
		}
	}
}

func TestStoppingEndsAWait(t *testing.T) {
	s := open(t, plain)
	doors, waiting := s.tenants[0].routes, make(chan struct{})
	s.tenants[0].routes = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Has("wait") {
			close(waiting)
		}
		doors.ServeHTTP(w, r)
	})
	stop := servertest.Run(t, s)
	a := s.client().Open("")
	r := a.Ask(refund)
	answered := make(chan servertest.Answer)
	go func() { answered <- a.Get(a.Case + "/requests/" + r.RequestID + "?wait=60") }()
	<-waiting
	stop()
	want(t, <-answered, http.StatusOK, `"decision":"hold"`)
}

func TestAPolicyIsReloadedOnlyIfItIsGood(t *testing.T) {
	s := open(t, plain)
	defer s.Close()
	only := s.tenants[0]
	look := func(times int) {
		for range times {
			only.checkPolicy(t.Context(), false)
		}
	}
	inForce := func(ref string, stale bool) {
		t.Helper()
		if got := only.gate.Policy().Ref; got != ref || only.watch.stale.Load() != stale {
			t.Fatalf("%s is in force, with the log:\n%s", got, s.log)
		}
	}
	look(2)
	s.edit(starter.PolicyFile, "starter-1", "second")
	look(1)
	inForce("starter-1", false) // it may still be being written
	look(1)
	inForce("second", false)

	for _, broken := range []string{"executer: staff #", "executor: nobody"} {
		s.edit(starter.PolicyFile, "executor: staff", broken)
		look(4)
		inForce("second", true)
		s.edit(starter.PolicyFile, broken, "executor: staff")
		look(2)
		inForce("second", false)
	}
	if logged := s.log.String(); strings.Count(logged, "the old one stays in force") != 2 || !strings.Contains(logged, "policy.yaml:1") {
		t.Errorf("each fault should be logged once, with its line:\n%s", logged)
	}

	s.edit("company.json", "my-company-gate", "revised-gate")
	look(2)
	if !strings.Contains(string(only.gate.Policy().Company.Bytes()), "revised-gate") {
		t.Error("the declaration was not reloaded")
	}
	s.edit(starter.PolicyFile, "policy: second", "policy: third")
	only.checkPolicy(t.Context(), true)
	inForce("third", false)
}

func providerAt(p *evidencetest.Provider) string {
	c := p.Config()
	return fmt.Sprintf("{issuer: %q, client_id: %q, client_secret: %q, acr: [%q], roles_claim: %q}",
		c.Issuer, c.ClientID, c.ClientSecret, evidencetest.ACR, c.RolesClaim)
}

func TestARefundAtStripeFromConfigurationAlone(t *testing.T) {
	provider := evidencetest.NewProvider(t)
	provider.SignInAs(evidencetest.Login{Subject: gatetest.Holder})
	stripe := stripetest.New(t, stripetest.Payment{ID: "pi_1", Amount: 4000, Currency: "gbp", Customer: gatetest.Holder})
	s := start(t, fmt.Sprintf("%ssign_in: %s\nconnectors: {pay: {stripe: {url: %q, api_key: %s, webhook_secret: %s}}}",
		plain, providerAt(provider), stripe.URL, stripetest.APIKey, stripetest.WebhookSecret))
	s.edit(starter.PolicyFile, "executor: staff", "executor: pay")
	p, _, err := s.tenants[0].LoadPolicy()
	must(t, err)
	must(t, s.Gates()[0].SetPolicy(t.Context(), p, "a test"))

	a, person := s.client().Open(string(gatetest.Declaration())), s.client()
	r := a.Ask(`{"action_type":"refund","resource_ref":"pi_1"}`)
	person.Get("/signin")
	person.Submit(person.Get(r.ApprovalURL), r.ApprovalURL, "do", "approve")
	if r = a.Outcome(r); r.Decision != sh.Allow || len(stripe.Refunds()) != 1 || stripe.Refunds()[0].Amount != 4000 {
		t.Fatalf("got %+v, and at Stripe %+v", r, stripe.Refunds())
	}

	// The bank returns it. Without the event, the gate would not ask again for a day.
	stripe.SetStatus(stripe.Refunds()[0].ID, "failed")
	event, err := stripe.Event(s.URL()+"/webhooks/stripe", stripe.Refunds()[0].ID, time.Now())
	must(t, err)
	response, err := http.DefaultClient.Do(event)
	must(t, err)
	must(t, response.Body.Close())
	for began := time.Now(); a.Read(r).Execution.Status != casefile.Reversed && time.Since(began) < 5*time.Second; {
		time.Sleep(10 * time.Millisecond)
	}
	if a.Read(r).Execution.Status != casefile.Reversed {
		t.Errorf("the event got %d, and the refund is %s", response.StatusCode, a.Read(r).Execution.Status)
	}
}
