package evidence

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/handfast/handfast/internal/connect/outbound"
	"github.com/handfast/handfast/internal/evidence/botauth"
)

// OperatorConfig names a company that runs agents and signs their requests, or an issuer of KYA tokens that vouches for some.
type OperatorConfig struct {
	Name      string `yaml:"name"`                 // as people will see it
	Origin    string `yaml:"origin,omitempty"`     // as in Signature-Agent
	KYAIssuer string `yaml:"kya_issuer,omitempty"` // the iss claim, exactly
	JWKSURL   string `yaml:"jwks_url,omitempty"`   // if the keys are not at the usual URL

	// A KYA token must be for this audience and service if the issuer gave you them, and otherwise for this domain.
	Audience    string `yaml:"audience,omitempty"`
	Service     string `yaml:"service,omitempty"`
	Domain      string `yaml:"domain,omitempty"`      // base_url's host by default
	Environment string `yaml:"environment,omitempty"` // production by default
}

func (c OperatorConfig) source() string { return cmp.Or(c.Origin, c.KYAIssuer) }

func (c *OperatorConfig) check() (found faults) {
	trim(&c.Name, &c.Origin, &c.KYAIssuer, &c.JWKSURL, &c.Audience, &c.Service, &c.Domain, &c.Environment)
	c.Origin = strings.ToLower(c.Origin) // an issuer is compared exactly, but an origin has no letter case
	found.require("name", c.Name)
	found.optionalURL("jwks_url", c.JWKSURL)
	field, keys := "origin", "/.well-known/http-message-signatures-directory"
	if c.Origin == "" {
		field, keys = "kya_issuer", "/.well-known/jwks.json"
	}
	switch u, err := outbound.CheckURL(c.source()); {
	case (c.Origin == "") == (c.KYAIssuer == ""):
		found.add("origin", "give either origin, for an operator that signs its requests, or kya_issuer")
	case err != nil || c.source() != u.Scheme+"://"+u.Host:
		found.add(field, "give an https origin with no path or final slash, such as https://agents.example.com")
	case c.Origin != "" && c.Audience+c.Service+c.Domain+c.Environment != "":
		found.add(field, "audience, service, domain and environment are only for a kya_issuer; remove them")
	case (c.Audience == "") != (c.Service == "") || c.Audience != "" && c.Domain != "":
		found.add("audience", "give both audience and service, as the issuer assigned them, or else only domain")
	}
	c.JWKSURL = cmp.Or(c.JWKSURL, c.source()+keys)
	return found
}

// Operator is who runs the agent that sent a request. It says nothing of whom the agent acts for, or what it may do.
type Operator struct {
	Name    string
	Source  string // the origin whose key signed the request, or the issuer of the token
	Voucher string // the name of that issuer; empty where the operator signed for itself
}

// Operators identifies the agents of the operators and issuers that are configured. A nil *Operators knows none.
type Operators struct{ signers, issuers []keyHolder }

type keyHolder struct {
	OperatorConfig
	keys *cache[keySet]
}

// NewOperators checks the configuration and calls nobody. Errors name the field, as in "operators[0].origin".
func NewOperators(configs []OperatorConfig) (*Operators, error) {
	known, listed, client := &Operators{}, map[string]bool{}, outbound.Client(callTimeout)
	var errs []error
	for i, config := range configs {
		found := config.check()
		if listed[config.source()] {
			found.add("name", "%q is listed twice; keep one entry", config.source())
		}
		listed[config.source()] = true
		errs = append(errs, found.join(fmt.Sprintf("operators[%d].", i)))
		holder := keyHolder{config, keysAt(client, config.JWKSURL)}
		if config.Origin != "" {
			known.signers = append(known.signers, holder)
		} else {
			known.issuers = append(known.issuers, holder)
		}
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	return known, nil
}

// FromAgent reports whether a request carries an agent's signature or token, genuine or not.
func FromAgent(header http.Header) bool {
	return botauth.Present(header) || header.Get(kyaHeader) != ""
}

// Identify returns who runs the agent that sent a request to the service at base. An error means only that this is not known.
func (o *Operators) Identify(ctx context.Context, r *http.Request, base *url.URL, now time.Time) (Operator, error) {
	if o == nil {
		return Operator{}, errors.New("no operators are configured")
	}
	operator, signatureErr := o.bySignature(ctx, r, base, now)
	if signatureErr == nil {
		return operator, nil
	}
	operator, tokenErr := o.byToken(ctx, r, base, now)
	if tokenErr == nil {
		return operator, nil
	}
	return Operator{}, fmt.Errorf("signature: %w; KYA token: %w", signatureErr, tokenErr)
}
