package evidence

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/handfast/handfast/internal/connect/outbound"
)

const (
	defaultLifetimeDays = 30
	maxLifetimeDays     = 366
)

// IssuerConfig names an authorisation server that may sign mandates.
type IssuerConfig struct {
	Issuer           string   `yaml:"issuer"` // the iss claim, exactly
	JWKSURL          string   `yaml:"jwks_url"`
	IntrospectionURL string   `yaml:"introspection_url"`
	ClientID         string   `yaml:"client_id"` // our credentials for introspection
	ClientSecret     string   `yaml:"client_secret"`
	Actions          []string `yaml:"actions"`                     // the action types that it may grant
	MaxLifetimeDays  int      `yaml:"max_lifetime_days,omitempty"` // 30 by default
	AccountClaim     string   `yaml:"account_claim,omitempty"`     // sub by default
}

func (c IssuerConfig) lifetimeDays() int { return cmp.Or(c.MaxLifetimeDays, defaultLifetimeDays) }

// check, like that of each configuration here, also trims its values.
func (c *IssuerConfig) check() (found faults) {
	trim(&c.Issuer, &c.JWKSURL, &c.IntrospectionURL, &c.ClientID, &c.ClientSecret, &c.AccountClaim)
	found.require("issuer", c.Issuer)
	found.requireURL("jwks_url", c.JWKSURL)
	found.requireURL("introspection_url", c.IntrospectionURL)
	found.require("client_id", c.ClientID)
	found.require("client_secret", c.ClientSecret)
	found.words("actions", c.Actions)
	if len(c.Actions) == 0 {
		found.add("actions", "list the action types that this issuer may grant, such as [refund]")
	}
	if days := c.lifetimeDays(); days < 1 || days > maxLifetimeDays {
		found.add("max_lifetime_days", "is %d; use 1 to %d", days, maxLifetimeDays)
	}
	return found
}

// SignInConfig names an OpenID Connect provider, and any kind of sign-in there that an agent cannot perform.
type SignInConfig struct {
	Issuer       string `yaml:"issuer"`
	ClientID     string `yaml:"client_id"`
	ClientSecret string `yaml:"client_secret"`
	ClientAuth   string `yaml:"client_auth,omitempty"` // client_secret_basic (the default) or client_secret_post

	// A strong sign-in matches one value in each list that is given. With neither list, none is strong.
	ACR []string `yaml:"acr,omitempty"`
	AMR []string `yaml:"amr,omitempty"`
	// ACRClaim is where the provider reports ACR's values, if not in acr.
	ACRClaim string `yaml:"acr_claim,omitempty"`
	// NeedsPerson says, for each of those values that Handfast does not know, what the person must do to get it.
	NeedsPerson map[string]string `yaml:"needs_person,omitempty"`

	Scopes       []string `yaml:"scopes,omitempty"`        // asked for beside openid
	AccountClaim string   `yaml:"account_claim,omitempty"` // sub by default
	RolesClaim   string   `yaml:"roles_claim,omitempty"`   // for staff

	// Parameters are added to the authorisation request.
	Parameters map[string]string `yaml:"parameters,omitempty"`

	// These replace what the provider advertises, and are needed where that is off the issuer's origin.
	AuthorizationURL string `yaml:"authorization_url,omitempty"`
	TokenURL         string `yaml:"token_url,omitempty"`
	JWKSURL          string `yaml:"jwks_url,omitempty"`
	UserInfoURL      string `yaml:"userinfo_url,omitempty"`
}

const (
	secretBasic = "client_secret_basic"
	secretPost  = "client_secret_post"
)

func (c *SignInConfig) check() (found faults) {
	trim(&c.Issuer, &c.ClientID, &c.ClientSecret, &c.ClientAuth, &c.AccountClaim, &c.RolesClaim,
		&c.ACRClaim, &c.AuthorizationURL, &c.TokenURL, &c.JWKSURL, &c.UserInfoURL)
	found.requireURL("issuer", c.Issuer)
	found.require("client_id", c.ClientID)
	found.require("client_secret", c.ClientSecret)
	if !slices.Contains([]string{"", secretBasic, secretPost}, c.ClientAuth) {
		found.add("client_auth", "is %q; use %s or %s", c.ClientAuth, secretBasic, secretPost)
	}
	c.checkAssurance(&found)
	found.words("scopes", c.Scopes)
	found.optionalURL("authorization_url", c.AuthorizationURL)
	found.optionalURL("token_url", c.TokenURL)
	found.optionalURL("jwks_url", c.JWKSURL)
	found.optionalURL("userinfo_url", c.UserInfoURL)
	for _, name := range ownParameters {
		if _, given := c.Parameters[name]; given {
			found.add("parameters", "%s is Handfast's to set; remove it", name)
		}
	}
	return found
}

// ownParameters are those on which the flow's safety rests, and those that would replace them.
var ownParameters = strings.Fields(`client_id client_secret code_challenge code_challenge_method nonce redirect_uri
	request request_uri response_mode response_type scope state`)

// trim drops the line ending or space that a value brings with it from a file or the environment.
func trim(values ...*string) {
	for _, value := range values {
		*value = strings.TrimSpace(*value)
	}
}

// faults collects what is wrong with a configuration, so that it is all reported together.
type faults []string

func (f *faults) add(field, format string, args ...any) {
	*f = append(*f, field+": "+fmt.Sprintf(format, args...))
}

func (f *faults) require(field, value string) {
	if value == "" {
		f.add(field, "is required")
	}
}

func (f *faults) requireURL(field, value string) {
	if value == "" {
		f.add(field, "is required; give an https address")
	}
	f.optionalURL(field, value)
}

func (f *faults) optionalURL(field, value string) {
	if _, err := outbound.CheckURL(value); value != "" && err != nil {
		f.add(field, "%v", err)
	}
}

func (f *faults) words(field string, values []string) {
	for _, value := range values {
		if !isWord(value) {
			f.add(field, "%q is empty or has a space in it; give each value as an item of its own", value)
		}
	}
}

func isWord(value string) bool { return value != "" && !strings.ContainsFunc(value, unicode.IsSpace) }

func (f *faults) join(prefix string) error {
	var errs []error
	for _, fault := range *f {
		errs = append(errs, errors.New(prefix+fault))
	}
	return errors.Join(errs...)
}
