package evidence

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/handfast/handfast/internal/standing"
)

// AccessConfig names the company's own authorization server, at which customers connect their assistants.
type AccessConfig struct {
	Issuer string `yaml:"issuer"`
	// With these credentials of ours, the issuer is asked about each token. Without them, only JWTs are accepted.
	ClientID     string `yaml:"client_id,omitempty"`
	ClientSecret string `yaml:"client_secret,omitempty"`

	Audience     string            `yaml:"audience,omitempty"`      // for an issuer that will not put our own URL in aud
	AccountClaim string            `yaml:"account_claim,omitempty"` // sub by default
	Scopes       standing.Scopes   `yaml:"scopes,omitempty"`
	Clients      map[string]string `yaml:"clients,omitempty"` // what pages call each assistant, by its client ID

	// These replace what the issuer advertises, and are needed where that is off its origin.
	JWKSURL          string `yaml:"jwks_url,omitempty"`
	IntrospectionURL string `yaml:"introspection_url,omitempty"`
}

// scopeName is RFC 6749's scope-token, which is safe inside a quoted header value.
var scopeName = regexp.MustCompile(`^[!#-\[\]-~]+$`)

func (c *AccessConfig) check() (found faults) {
	trim(&c.Issuer, &c.ClientID, &c.ClientSecret, &c.Audience, &c.AccountClaim, &c.Scopes.Read, &c.Scopes.Request, &c.JWKSURL, &c.IntrospectionURL)
	found.requireURL("issuer", c.Issuer)
	if c.ClientID+c.ClientSecret+c.IntrospectionURL != "" {
		found.require("client_id", c.ClientID)
		found.require("client_secret", c.ClientSecret)
	}
	found.optionalURL("jwks_url", c.JWKSURL)
	found.optionalURL("introspection_url", c.IntrospectionURL)
	c.Scopes.Read, c.Scopes.Request = cmp.Or(c.Scopes.Read, standing.DefaultScopes.Read), cmp.Or(c.Scopes.Request, standing.DefaultScopes.Request)
	for _, scope := range c.Scopes.List() {
		if !scopeName.MatchString(scope) {
			found.add("scopes", "%q is not one scope; give one word for read and one for request", scope)
		}
	}
	for id, name := range c.Clients {
		if checkIdentifier("name", name) != nil {
			found.add("clients", "give %q a short name, such as Claude", id)
		}
	}
	return found
}

// authorizationServer is what we use of its metadata.
type authorizationServer struct {
	Issuer           string `json:"issuer"`
	JWKSURL          string `json:"jwks_uri"`
	IntrospectionURL string `json:"introspection_endpoint"`
}

// discover reads the issuer's metadata, which MCP lets it publish by either RFC 8414 or OpenID Connect Discovery.
func (a *AccessTokens) discover(ctx context.Context, _ time.Time) (found authorizationServer, err error) {
	issuer, err := url.Parse(strings.TrimSuffix(a.config.Issuer, "/"))
	if err != nil {
		return found, unavailable(err)
	}
	byOAuth := *issuer
	byOAuth.Path, byOAuth.RawPath = "/.well-known/oauth-authorization-server"+issuer.Path, ""
	var errs []error
	for _, at := range []string{issuer.String() + "/.well-known/openid-configuration", byOAuth.String()} {
		found = authorizationServer{}
		if err = get(ctx, a.client, at, "the authorization server's metadata", &found); err == nil && found.Issuer != a.config.Issuer {
			err = unavailable(fmt.Errorf("the authorization server calls itself %.200q, not %q; issuer must match exactly", found.Issuer, a.config.Issuer))
		}
		if errs = append(errs, err); err == nil {
			return found, nil
		}
	}
	return found, errors.Join(errs...)
}

// endpoint is chooseURL, and reads the issuer's metadata only if the URL is not configured.
func (a *AccessTokens) endpoint(ctx context.Context, now time.Time, field, configured string, advertised func(authorizationServer) string) (string, error) {
	if configured != "" {
		return configured, nil
	}
	server, err := a.server.get(ctx, now)
	if err != nil {
		return "", err
	}
	return chooseURL(a.config.Issuer, field, "", advertised(server))
}
