package demo

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/standing"
	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/oauth2"
)

const (
	authorizePath = "/oauth/authorize"
	tokenPath     = "/oauth/token"
	registerPath  = "/oauth/register"

	codeLifetime  = 5 * time.Minute
	tokenLifetime = 24 * time.Hour
)

// authority stands in for the shop's own OAuth authorization server. It has the simulated sign-in, and forgets all when the demo stops.
type authority struct {
	base    string
	clients *lru.Cache[string, oauthClient]
	codes   *lru.Cache[string, consent]
	tokens  *lru.Cache[string, standing.Access]
}

// oauthClient is an assistant that has registered itself (RFC 7591).
type oauthClient struct {
	ID           string   `json:"client_id"`
	Name         string   `json:"client_name,omitzero"`
	RedirectURLs []string `json:"redirect_uris"`
	AuthMethod   string   `json:"token_endpoint_auth_method"`
}

// consent is what an authorization code stands for.
type consent struct {
	access    standing.Access
	challenge string // for PKCE
}

func newAuthority() *authority {
	const most = 1024 // a valid size, so there is no error
	a := new(authority)
	a.clients, _ = lru.New[string, oauthClient](most)
	a.codes, _ = lru.New[string, consent](most)
	a.tokens, _ = lru.New[string, standing.Access](most)
	return a
}

// Issuer implements gate.AccessTokens.
func (a *authority) Issuer() string { return a.base }

// Scopes implements gate.AccessTokens.
func (*authority) Scopes() standing.Scopes { return standing.DefaultScopes }

// Verify implements gate.AccessTokens. It issues tokens for no other resource.
func (a *authority) Verify(_ context.Context, token string, _ []string, now time.Time) (standing.Access, error) {
	access, ok := a.tokens.Get(token)
	if !ok || now.After(access.Expires) {
		return access, errors.New("it has expired, or this run of the demo did not issue it")
	}
	return access, nil
}

type oauthError struct {
	Code        string `json:"error"`
	Description string `json:"error_description"`
}

func sendJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = json.MarshalWrite(w, body) // it fails only if the caller has gone
}

func (a *authority) describe(w http.ResponseWriter, _ *http.Request) {
	sendJSON(w, http.StatusOK, struct {
		Issuer        string   `json:"issuer"`
		Authorize     string   `json:"authorization_endpoint"`
		Token         string   `json:"token_endpoint"`
		Register      string   `json:"registration_endpoint"`
		Scopes        []string `json:"scopes_supported"`
		ResponseTypes []string `json:"response_types_supported"`
		GrantTypes    []string `json:"grant_types_supported"`
		AuthMethods   []string `json:"token_endpoint_auth_methods_supported"`
		PKCE          []string `json:"code_challenge_methods_supported"`
	}{a.base, a.base + authorizePath, a.base + tokenPath, a.base + registerPath, a.Scopes().List(),
		[]string{"code"}, []string{"authorization_code"}, []string{"none"}, []string{"S256"}})
}

const maxOAuthBody = 8 << 10

func (a *authority) register(w http.ResponseWriter, r *http.Request) {
	var c oauthClient
	if json.UnmarshalRead(http.MaxBytesReader(w, r.Body, maxOAuthBody), &c) != nil || len(c.RedirectURLs) == 0 {
		sendJSON(w, http.StatusBadRequest, oauthError{"invalid_client_metadata", "Send JSON with redirect_uris."})
		return
	}
	c.ID, c.Name, c.AuthMethod = rand.Text(), fmt.Sprintf("%.60s", c.Name), "none"
	a.clients.Add(c.ID, c)
	sendJSON(w, http.StatusCreated, c)
}

// asking returns the client that an authorization request is from, and where to send the browser back to.
func (a *authority) asking(query url.Values) (oauthClient, *url.URL, error) {
	c, _ := a.clients.Get(query.Get("client_id"))
	back, err := url.Parse(query.Get("redirect_uri"))
	if err != nil || !slices.Contains(c.RedirectURLs, query.Get("redirect_uri")) || query.Get("code_challenge_method") != "S256" {
		return c, nil, refuse.Invalid.Because("This run of the demo does not know that assistant, or it does not use PKCE. Remove the demo from it, and add it again.")
	}
	return c, back, nil
}

// allow returns where to send the browser of an account holder who has agreed to an authorization request.
func (a *authority) allow(query url.Values, account string, now time.Time) (string, error) {
	c, back, err := a.asking(query)
	if err != nil {
		return "", err
	}
	scopes := a.Scopes().List()
	if query.Get("scope") != "" {
		scopes = strings.Fields(query.Get("scope"))
	}
	code, reply := rand.Text(), back.Query()
	a.codes.Add(code, consent{challenge: query.Get("code_challenge"), access: standing.Access{Issuer: "simulated", Simulated: true,
		Account: account, Client: c.ID, ClientName: c.Name, Reach: a.Scopes().ReachOf(scopes), Issued: now, Expires: now.Add(tokenLifetime)}})
	if reply.Set("code", code); query.Has("state") {
		reply.Set("state", query.Get("state"))
	}
	back.RawQuery = reply.Encode()
	return back.String(), nil
}

// redeem gives an access token for a code, once.
func (a *authority) redeem(client, code, verifier string) (token string, ok bool) {
	given, _ := a.codes.Peek(code)
	if !a.codes.Remove(code) || given.access.Client != client || oauth2.S256ChallengeFromVerifier(verifier) != given.challenge ||
		time.Since(given.access.Issued) > codeLifetime {
		return "", false
	}
	token = rand.Text()
	a.tokens.Add(token, given.access)
	return token, true
}

func (a *authority) issue(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, maxOAuthBody)
	token, ok := a.redeem(r.PostFormValue("client_id"), r.PostFormValue("code"), r.PostFormValue("code_verifier"))
	if !ok {
		sendJSON(w, http.StatusBadRequest, oauthError{"invalid_grant", "The code is used, too old or another client's. Sign in again."})
		return
	}
	sendJSON(w, http.StatusOK, struct {
		Token   string `json:"access_token"`
		Type    string `json:"token_type"`
		Seconds int    `json:"expires_in"`
	}{token, "Bearer", int(tokenLifetime.Seconds())})
}
