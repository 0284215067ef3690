package evidence

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/handfast/handfast/internal/connect/outbound"
	"github.com/handfast/handfast/internal/evidence/jws"
	"github.com/handfast/handfast/internal/standing"
)

// Issuers checks mandates signed by those whom the company trusts. A nil *Issuers trusts nobody.
type Issuers struct{ trusted map[string]*issuer }

type issuer struct {
	config IssuerConfig
	keys   *cache[keySet]
	status introspection
}

// NewIssuers checks the configuration and calls nobody. Errors name the field, as in "issuers[0].jwks_url".
func NewIssuers(configs []IssuerConfig) (*Issuers, error) {
	trusted := make(map[string]*issuer, len(configs))
	var errs []error
	for i, config := range configs {
		found := config.check()
		if trusted[config.Issuer] != nil {
			found.add("issuer", "%q is listed twice; keep one entry", config.Issuer)
		}
		errs = append(errs, found.join(fmt.Sprintf("issuers[%d].", i)))
		client := outbound.Client(callTimeout)
		trusted[config.Issuer] = &issuer{config, keysAt(client, config.JWKSURL),
			introspection{client, config.IntrospectionURL, config.ClientID, config.ClientSecret}}
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	return &Issuers{trusted}, nil
}

// Names lists the trusted issuers, sorted, as they appear in Mandate.Issuer.
func (s *Issuers) Names() []string {
	if s == nil {
		return nil
	}
	return slices.Sorted(maps.Keys(s.trusted))
}

func (s *Issuers) named(name string) *issuer {
	if s == nil {
		return nil
	}
	return s.trusted[name]
}

// Verify returns the mandate in a token that is authentic, meant for audience, current and, its issuer says, active.
// The caller must still match its account, agent, key and scope to the request, and ask Active before executing.
func (s *Issuers) Verify(ctx context.Context, token, audience string, now time.Time) (standing.Mandate, error) {
	signed, err := jws.Parse(token)
	if err != nil {
		return standing.Mandate{}, err
	}
	// Until the signature is checked, iss only chooses among the configured issuers.
	payload := signed.UnsafePayloadWithoutVerification()
	var claimed string
	if err := namedClaim(payload, "iss", &claimed); err != nil {
		return standing.Mandate{}, fmt.Errorf("its claims cannot be read: %w", err)
	}
	from := s.named(claimed)
	if from == nil {
		return standing.Mandate{}, errors.New("its iss is not an issuer that this company trusts")
	}
	if err := checkSignature(ctx, from.keys, signed, now); err != nil {
		return standing.Mandate{}, err
	}
	mandate, err := readMandate(payload, from.config, audience, now)
	if err != nil {
		return standing.Mandate{}, err
	}
	if _, active, err := from.status.ask(ctx, token); err != nil {
		return standing.Mandate{}, err
	} else if !active {
		return standing.Mandate{}, errors.New("its issuer says that it is no longer active")
	}
	return mandate, nil
}

// Active asks the issuer, every time, whether a token that Verify accepted still stands (RFC 7662).
// The mandates of an issuer that is no longer trusted are not active. An error means that it did not say.
func (s *Issuers) Active(ctx context.Context, issuer, token string) (bool, error) {
	from := s.named(issuer)
	if from == nil {
		return false, nil
	}
	_, active, err := from.status.ask(ctx, token)
	return active, err
}
