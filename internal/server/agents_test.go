package server

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/handfast/handfast/internal/connect/stripe/stripetest"
	"github.com/handfast/handfast/internal/evidence/evidencetest"
	"github.com/handfast/handfast/internal/gate/gatetest"
	"github.com/handfast/handfast/internal/server/servertest"
	"github.com/handfast/handfast/internal/starter"
	"github.com/handfast/handfast/sh"
)

const refundAtStripe = `{"action_type":"refund","resource_ref":"pi_1"}`

// platform is a site where the holder can sign in, and which knows one operator and one issuer of KYA tokens.
type platform struct {
	*site
	operator, issuer evidencetest.Operator
	stripe           *stripetest.Server
}

func startPlatform(t *testing.T, more string) platform {
	provider := evidencetest.NewProvider(t)
	provider.SignInAs(evidencetest.Login{Subject: gatetest.Holder})
	p := platform{operator: evidencetest.NewOperator(t), issuer: evidencetest.NewOperator(t),
		stripe: stripetest.New(t, stripetest.Payment{ID: "pi_1", Amount: 4000, Currency: "gbp", Customer: gatetest.Holder})}
	p.site = start(t, fmt.Sprintf(`%ssign_in: %s
connectors: {pay: {stripe: {url: %q, api_key: %s}}}
operators: [{name: Orbit, origin: %q}, {name: Checker, kya_issuer: %q, domain: shop.test}]
%s`, plain, providerAt(provider), p.stripe.URL, stripetest.APIKey, p.operator.URL, p.issuer.URL, more))
	p.changePolicy("executor: staff", "executor: pay")
	return p
}

func (p platform) changePolicy(old, replacement string) {
	p.edit(starter.PolicyFile, old, replacement)
	policy, _, err := p.tenants[0].LoadPolicy()
	must(p.t, err)
	must(p.t, p.Gates()[0].SetPolicy(p.t.Context(), policy, "a test"))
}

func (p platform) signedBy(operator evidencetest.Operator) *servertest.Client {
	base, err := url.Parse(p.URL())
	must(p.t, err)
	c := p.client()
	maps.Copy(c.Header, operator.SignFor(base.Host))
	return c
}

func (p platform) holder() *servertest.Client {
	c := p.client()
	c.Get("/signin")
	return c
}

func TestAVerifiedOperatorIsNamedAndGainsNoAuthority(t *testing.T) {
	p := startPlatform(t, "")
	holder, console := p.holder(), p.client()
	enrol(console, enrolPath(t, p.Gates()[0]))
	signIn(console, gatetest.StaffPassword)
	for name, agent := range map[string]*servertest.Client{
		"Orbit":       p.signedBy(p.operator),
		"Acme Agents": p.client("KYAPay-Token", p.issuer.Token("kya+jwt", nil)),
		"":            p.signedBy(evidencetest.NewOperator(t)),
	} {
		a := agent.Open(string(gatetest.Declaration()))
		r := a.Ask(refundAtStripe)
		page := holder.Get(r.ApprovalURL)
		want(t, page, http.StatusOK, name)
		want(t, console.Get("/console/cases/"+a.CaseID), http.StatusOK, name)
		if unchecked := strings.Contains(page.Body, "not checked that name"); unchecked != (name == "") || r.Decision != sh.Hold {
			t.Errorf("for %q the decision is %s, and the page is %s", name, r.Decision, page.Body)
		}

		a.Header = http.Header{"Authorization": a.Header["Authorization"]} // as if the token had changed hands
		a.Ask(refundAtStripe)
		want(t, holder.Get(r.ApprovalURL), http.StatusOK, "not checked that name")
	}
}

func TestTheOperatorIsKnownAtEveryDoor(t *testing.T) {
	p := startPlatform(t, "")
	const arguments = `{"resource_ref": "pi_1", "ai_status": "ai", "acts_for": "the account holder"}`
	holder, agent := p.holder(), p.signedBy(p.operator)
	agent.Header.Set("Accept", "application/json, text/event-stream")
	agent.Header.Set("A2A-Version", "1.0")
	for path, body := range map[string]string{
		"/v1/actions/refund": arguments,
		"/mcp":               `{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "refund", "arguments": ` + arguments + `}}`,
		"/a2a": `{"jsonrpc": "2.0", "id": 1, "method": "SendMessage", "params": {"message":
			{"messageId": "1", "role": "ROLE_USER", "parts": [{"data": {"step": "refund", "arguments": ` + arguments + `}}]}}}`,
	} {
		answer := agent.Send(http.MethodPost, path, body)
		link := regexp.MustCompile(`/approve/\w+/\w+`).FindString(answer.Body)
		if link == "" {
			t.Fatalf("%s gave %s", path, answer.Body)
		}
		want(t, holder.Submit(holder.Get(link), link, "do", "continue"), http.StatusOK, "run by Orbit")
	}
}

func TestABrowserThatSignsAsAnAgentCannotApprove(t *testing.T) {
	p := startPlatform(t, "")
	a, holder := p.client().Open(string(gatetest.Declaration())), p.holder()
	r := a.Ask(refundAtStripe)
	for _, browser := range []*servertest.Client{
		p.signedBy(p.operator), p.client("Signature-Agent", "nonsense"), p.client("KYAPay-Token", "nonsense"),
	} {
		browser.Jar = holder.Jar
		want(t, browser.Get(r.ApprovalURL), http.StatusOK, "An AI agent runs this browser")
		want(t, browser.Get(r.ApprovalURL), http.StatusOK, `value="approve" hidden disabled`)
		want(t, browser.Submit(holder.Get(r.ApprovalURL), r.ApprovalURL, "do", "approve"), http.StatusForbidden, "run by an AI agent")
	}
	// Nor can it sign in, and then stop signing.
	signing, silent := p.signedBy(p.operator), p.client()
	signing.Get("/signin")
	silent.Jar = signing.Jar
	want(t, silent.Submit(silent.Get(r.ApprovalURL), r.ApprovalURL, "do", "approve"), http.StatusForbidden, "run by an AI agent")
	if got := a.Read(r); got.Decision != sh.Hold || len(p.stripe.Refunds()) != 0 {
		t.Fatalf("got %+v", got)
	}
	holder.Submit(holder.Get(r.ApprovalURL), r.ApprovalURL, "do", "approve")
	if a.Outcome(r); len(p.stripe.Refunds()) != 1 {
		t.Error("the holder could not approve in their own browser")
	}
}

func TestAVerifiedOperatorHasItsOwnAllowance(t *testing.T) {
	p := startPlatform(t, "limits: {cases_per_hour: 1, operator_cases_per_hour: 2}")
	signed := p.signedBy(p.operator)
	for i, c := range []struct {
		client *servertest.Client
		status int
	}{
		{signed, http.StatusCreated}, {p.client(), http.StatusCreated}, {p.client(), http.StatusTooManyRequests},
		{p.signedBy(evidencetest.NewOperator(t)), http.StatusTooManyRequests},
		{signed, http.StatusCreated}, {signed, http.StatusTooManyRequests},
	} {
		if got := c.client.Send(http.MethodPost, "/v1/cases", ""); got.Status != c.status {
			t.Errorf("call %d got %d, want %d", i, got.Status, c.status)
		}
	}
}

func TestReferencesAndPurchaseMandatesStayClaims(t *testing.T) {
	p, elsewhere := startPlatform(t, ""), evidencetest.NewOperator(t)
	declaration := gatetest.Declaration(func(d *sh.Declaration) {
		d.IdentityTokens = []sh.IdentityToken{
			{Issuer: elsewhere.URL + "/claimed", TokenType: "agentfacts", Status: "valid"},
			{Issuer: elsewhere.URL + "/claimed", TokenType: "verifiable_intent", Scope: new("refund"), Status: "valid"},
		}
		d.Authority.DelegationProof = elsewhere.Token("dc+sd-jwt", evidencetest.Claims{"vct": "mandate.checkout.1"}) + "~"
	})
	a := p.client().Open(string(declaration))
	r := a.Ask(refundAtStripe)
	want(t, p.holder().Get(r.ApprovalURL), http.StatusOK, "not checked that name")
	if r = a.Read(r); r.Decision != sh.Hold || elsewhere.Calls("/claimed")+elsewhere.Calls("/.well-known/jwks.json") != 0 {
		t.Errorf("a claim was fetched, or counted: %+v", r)
	}
	want(t, a.Get(a.Case), http.StatusOK, fmt.Sprintf("%x", sha256.Sum256(declaration)))
}
