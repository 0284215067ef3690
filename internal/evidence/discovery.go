package evidence

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"
)

// provider is what we use of an OpenID Connect discovery document.
type provider struct {
	Issuer           string `json:"issuer"`
	AuthorizationURL string `json:"authorization_endpoint"`
	TokenURL         string `json:"token_endpoint"`
	JWKSURL          string `json:"jwks_uri"`
	UserInfoURL      string `json:"userinfo_endpoint"`
	NamesItself      bool   `json:"authorization_response_iss_parameter_supported"` // RFC 9207
}

func (s *SignIn) discover(ctx context.Context, _ time.Time) (provider, error) {
	var p provider
	at := strings.TrimSuffix(s.config.Issuer, "/") + "/.well-known/openid-configuration"
	if err := get(ctx, s.client, at, "the discovery document", &p); err != nil {
		return provider{}, err
	}
	if p.Issuer != s.config.Issuer {
		return provider{}, unavailable(fmt.Errorf(
			"the provider calls itself %.200q, not %q; issuer must match exactly", p.Issuer, s.config.Issuer))
	}
	var authorizationErr, tokenErr, keysErr error
	p.AuthorizationURL, authorizationErr = chooseURL(p.Issuer, "authorization_url", s.config.AuthorizationURL, p.AuthorizationURL)
	p.TokenURL, tokenErr = chooseURL(p.Issuer, "token_url", s.config.TokenURL, p.TokenURL)
	p.JWKSURL, keysErr = chooseURL(p.Issuer, "jwks_url", s.config.JWKSURL, p.JWKSURL)
	// Most sign-ins do without UserInfo, and the error of one that cannot names the setting.
	p.UserInfoURL, _ = chooseURL(p.Issuer, "userinfo_url", s.config.UserInfoURL, p.UserInfoURL)
	return p, errors.Join(authorizationErr, tokenErr, keysErr)
}

// chooseURL prefers the URL that a field configures, and accepts an advertised one only on the issuer's own origin.
func chooseURL(issuer, field, configured, advertised string) (string, error) {
	if configured == "" && !sameOrigin(advertised, issuer) {
		return "", unavailable(fmt.Errorf("the provider advertises %.200q, which is off the issuer's origin; if it is right, set %s", advertised, field))
	}
	return cmp.Or(configured, advertised), nil
}

func sameOrigin(a, b string) bool {
	x, errX := url.Parse(a)
	y, errY := url.Parse(b)
	return errX == nil && errY == nil && x.Scheme == y.Scheme && strings.EqualFold(x.Host, y.Host)
}

func (s *SignIn) fetchKeys(ctx context.Context, now time.Time) (keySet, error) {
	p, err := s.provider.get(ctx, now)
	if err != nil {
		return nil, err
	}
	return fetchKeys(ctx, s.client, p.JWKSURL)
}
