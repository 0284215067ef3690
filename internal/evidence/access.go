package evidence

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4/jwt"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/internal/connect/outbound"
	"github.com/handfast/handfast/internal/evidence/jws"
	"github.com/handfast/handfast/internal/standing"
)

// AccessTokens checks the OAuth access tokens that customers have given their assistants.
type AccessTokens struct {
	config AccessConfig
	client *http.Client
	server *cache[authorizationServer]
	keys   *cache[keySet]
}

// NewAccessTokens checks the configuration and calls nobody. Each line of an error begins with the field's name.
func NewAccessTokens(config AccessConfig) (*AccessTokens, error) {
	if found := config.check(); len(found) > 0 {
		return nil, found.join("")
	}
	a := &AccessTokens{config: config, client: outbound.Client(callTimeout)}
	a.server = newCache(a.discover)
	a.keys = newCache(func(ctx context.Context, now time.Time) (keySet, error) {
		endpoint, err := a.endpoint(ctx, now, "jwks_url", config.JWKSURL, func(s authorizationServer) string { return s.JWKSURL })
		if err != nil {
			return nil, err
		}
		return fetchKeys(ctx, a.client, endpoint)
	})
	return a, nil
}

// Issuer names the authorization server.
func (a *AccessTokens) Issuer() string { return a.config.Issuer }

// Scopes are those that an assistant should ask it for.
func (a *AccessTokens) Scopes() standing.Scopes { return a.config.Scopes }

// Verify returns what a token says, if it is the issuer's, meant for one of the resources, current and not known to be
// revoked. The caller must still check its Reach. An error's text repeats nothing of the token.
func (a *AccessTokens) Verify(ctx context.Context, token string, resources []string, now time.Time) (standing.Access, error) {
	claims, err := a.claimsOf(ctx, token, now)
	if err != nil {
		return standing.Access{}, err
	}
	return a.read(claims, resources, now)
}

// claimsOf checks a JWT's signature before the issuer is asked about it, so that forgeries cost the issuer nothing.
func (a *AccessTokens) claimsOf(ctx context.Context, token string, now time.Time) ([]byte, error) {
	canAsk := a.config.ClientID != ""
	signed, err := jws.Parse(token)
	switch {
	case err != nil && !canAsk:
		return nil, errors.New("it is not a signed JWT, and this server accepts no other kind")
	case err != nil:
		return a.introspect(ctx, token, now)
	}
	if err := checkSignature(ctx, a.keys, signed, now); err != nil {
		return nil, err
	}
	claims := signed.UnsafePayloadWithoutVerification() // checked just above
	var issuer string
	if namedClaim(claims, "iss", &issuer) != nil || issuer != a.config.Issuer {
		return nil, errOtherIssuer
	}
	// An issuer that cannot introspect its JWTs cannot revoke them either, so its signature is all that it has to say.
	if canAsk {
		if _, err := a.introspect(ctx, token, now); err != nil && !errors.Is(err, errNoIntrospection) {
			return nil, err
		}
	}
	return claims, nil
}

var errOtherIssuer = errors.New("it is from another issuer")

// introspect returns the issuer's description of an active token. Nothing is cached, so a revocation counts at once.
func (a *AccessTokens) introspect(ctx context.Context, token string, now time.Time) ([]byte, error) {
	endpoint, err := a.endpoint(ctx, now, "introspection_url", a.config.IntrospectionURL, func(s authorizationServer) string { return s.IntrospectionURL })
	if err != nil {
		return nil, err
	}
	claims, active, err := introspection{a.client, endpoint, a.config.ClientID, a.config.ClientSecret}.ask(ctx, token)
	if err == nil && !active {
		err = errors.New("its issuer says that it is not active")
	}
	return claims, err
}

// accessClaims are those of RFC 9068 and RFC 7662, with the names that Okta, Entra and Auth0 use instead.
type accessClaims struct {
	Issuer    string          `json:"iss"`
	Subject   jsontext.Value  `json:"sub"`
	Audience  jwt.Audience    `json:"aud"`
	IssuedAt  jwt.NumericDate `json:"iat"`
	NotBefore jwt.NumericDate `json:"nbf"`
	Expiry    jwt.NumericDate `json:"exp"`
	Type      string          `json:"token_type"`
	Binding   jsontext.Value  `json:"cnf"`

	Scope textList `json:"scope"`
	SCP   textList `json:"scp"`

	ClientID string `json:"client_id"`
	Party    string `json:"azp"`
	CID      string `json:"cid"`
	AppID    string `json:"appid"`
}

func (a *AccessTokens) read(payload []byte, resources []string, now time.Time) (standing.Access, error) {
	var c accessClaims
	if json.Unmarshal(payload, &c) != nil {
		return standing.Access{}, errors.New("its claims cannot be read")
	}
	client := cmp.Or(c.ClientID, c.Party, c.CID, c.AppID)
	account, accountErr := accountIn(payload, a.config.AccountClaim)
	if err := cmp.Or(a.check(c, resources, now), checkIdentifier("client_id", client), accountErr); err != nil {
		return standing.Access{}, err
	}
	if subject := strings.Trim(string(c.Subject), `"`); account == client || subject == client || subject == client+"@clients" {
		return standing.Access{}, errors.New("it was given to a program for itself, and by no account holder")
	}
	access := standing.Access{Issuer: a.config.Issuer, Account: account, Client: client, ClientName: a.nameOf(client), Expires: instant(c.Expiry),
		Reach: a.config.Scopes.ReachOf(strings.Fields(strings.Join(slices.Concat(c.Scope, c.SCP), " ")))}
	if c.IssuedAt > 0 {
		access.Issued = instant(c.IssuedAt)
	}
	return access, nil
}

func (a *AccessTokens) check(c accessClaims, resources []string, now time.Time) error {
	ours := func(audience string) bool {
		return audience != "" && audience == a.config.Audience || slices.Contains(resources, strings.TrimSuffix(audience, "/"))
	}
	switch {
	case c.Issuer != "" && c.Issuer != a.config.Issuer: // an introspection answer need not repeat it
		return errOtherIssuer
	case !slices.ContainsFunc(c.Audience, ours):
		return fmt.Errorf("it is for another audience: its aud must include %s", cmp.Or(a.config.Audience, resources[0]))
	case c.Expiry == 0:
		return errors.New("it has no exp")
	case !now.Before(instant(c.Expiry)):
		return errors.New("it has expired")
	case instant(max(c.IssuedAt, c.NotBefore)).After(now.Add(jws.Skew)):
		return errors.New("it is not valid yet")
	case c.Binding != nil:
		return errors.New("it is bound to a key or a certificate, which this server cannot check")
	case !slices.Contains([]string{"", "bearer", "access_token"}, strings.ToLower(c.Type)):
		return errors.New("it is not a bearer access token")
	}
	return nil
}

// nameOf never takes a client's own word for its name. A client ID that is a URL has been fetched by the issuer, so its host is known.
func (a *AccessTokens) nameOf(client string) string {
	if u, err := url.Parse(client); a.config.Clients[client] == "" && err == nil && u.Scheme == "https" && u.Hostname() != "" {
		return u.Hostname()
	}
	return strings.TrimSpace(a.config.Clients[client])
}
