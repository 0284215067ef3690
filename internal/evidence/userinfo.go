package evidence

import (
	"context"
	"errors"
	"net/http"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/internal/connect/outbound"
)

// profile is the claims about somebody who has signed in. Many providers put only sub in the ID token,
// and the rest at their UserInfo endpoint, which is asked only for a claim that is needed and missing.
type profile struct {
	idToken  []byte
	userInfo func() ([]byte, error)
}

// holding returns the claims in which to look for a name.
func (p profile) holding(name string) ([]byte, error) {
	var value jsontext.Value
	if err := namedClaim(p.idToken, name, &value); name == "" || err != nil || value != nil {
		return p.idToken, nil //nolint:nilerr // reading the claim reports what is wrong with it
	}
	return p.userInfo()
}

// userInfo gives no claims where the provider has no such endpoint (OpenID Connect Core §5.3).
func (s *SignIn) userInfo(ctx context.Context, url, accessToken string, subject identifier) ([]byte, error) {
	if url == "" {
		return []byte("{}"), nil
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, unavailable(outbound.Scrub(err))
	}
	req.Header.Set("Authorization", "Bearer "+accessToken)
	var claims jsontext.Value
	if err := call(s.client, req, "UserInfo", &claims); err != nil {
		return nil, err
	}
	var about identifier
	if namedClaim(claims, "sub", &about) != nil || about != subject {
		return nil, errors.New("its sub is not the one that UserInfo describes")
	}
	return claims, nil
}
