// Package stripe makes refunds at Stripe, and tells what is left to refund.
package stripe

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	sdk "github.com/stripe/stripe-go/v85"

	"github.com/handfast/handfast/internal/connect"
	"github.com/handfast/handfast/internal/connect/outbound"
)

// Config describes one Stripe account.
type Config struct {
	APIKey        string        `yaml:"api_key"`
	WebhookSecret string        `yaml:"webhook_secret"` // without one, later changes are found by polling alone
	PaymentFact   string        `yaml:"payment_fact"`   // names the payment; by default the resource is one
	OwnerMetadata string        `yaml:"owner_metadata"` // holds a payment's account; by default its customer
	URL           string        `yaml:"url"`            // https://api.stripe.com by default
	Timeout       time.Duration `yaml:"timeout"`        // for each call; 10s by default
}

// Connector is a [connect.Executor] for refunds, and a [connect.FactSource] about payments.
type Connector struct {
	api           *sdk.Client
	webhookSecret string
	paymentFact   string
	ownerMetadata string
}

var apiKey = regexp.MustCompile(`^[sr]k_\w+$`)

// New checks the configuration. It makes no call.
func New(cfg Config) (*Connector, error) {
	key, webhookSecret := strings.TrimSpace(cfg.APIKey), strings.TrimSpace(cfg.WebhookSecret)
	endpoint, client, err := outbound.Access{}.Open(cmp.Or(cfg.URL, sdk.APIURL), cfg.Timeout)
	faults := []error{err}
	if !apiKey.MatchString(key) {
		faults = append(faults, errors.New("api_key: want a restricted key (rk_...) or a secret key (sk_...)"))
	}
	if webhookSecret != "" && !strings.HasPrefix(webhookSecret, "whsec_") {
		faults = append(faults, errors.New("webhook_secret: want the endpoint's signing secret (whsec_...)"))
	}
	if cfg.PaymentFact != "" && cfg.OwnerMetadata != "" {
		faults = append(faults, errors.New("owner_metadata: unused with payment_fact, where your own facts name the owner"))
	}
	if err := errors.Join(faults...); err != nil {
		return nil, err
	}
	backends := sdk.NewBackendsWithConfig(&sdk.BackendConfig{
		URL:               new(endpoint.String()),
		HTTPClient:        outbound.Watchable(client, func(r *http.Request) string { return r.Method + " " + r.URL.RequestURI() }),
		EnableTelemetry:   new(false),
		MaxNetworkRetries: new(int64(0)),
		LeveledLogger:     &sdk.LeveledLogger{Level: sdk.LevelNull},
	})
	return &Connector{sdk.NewClient(key, sdk.WithBackends(backends)), webhookSecret, cfg.PaymentFact, cfg.OwnerMetadata}, nil
}

// Promises keeps an hour clear of the 24 after which Stripe may forget a key.
// A bank can return a refund for 30 days.
func (c *Connector) Promises() connect.Promises {
	return connect.Promises{KeyLifetime: 23 * time.Hour, Reversible: 30 * 24 * time.Hour}
}

// barred reports whether Stripe turned the API key away, which it does before it acts.
func barred(refusal *sdk.Error) bool {
	return refusal.HTTPStatusCode == http.StatusUnauthorized || refusal.HTTPStatusCode == http.StatusForbidden
}

// explain replaces an SDK error, which can quote an identifier, part of the API key or a whole answer.
func explain(err error) error {
	if refusal, ok := errors.AsType[*sdk.Error](err); ok && refusal.LastResponse != nil {
		answer := outbound.Answer{Status: refusal.HTTPStatusCode, Header: refusal.LastResponse.Header}
		remedy := ""
		if barred(refusal) {
			remedy = "; check that api_key is current, and may read payments and write refunds"
		}
		return fmt.Errorf("stripe: %w (%s)%s", answer.Err(), cmp.Or(string(refusal.Code), string(refusal.Type)), remedy)
	}
	if _, ok := errors.AsType[*url.Error](err); ok || errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("stripe: %w", outbound.Scrub(err))
	}
	return errors.New("stripe: the answer could not be read")
}
