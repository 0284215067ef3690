// Package signed reaches a back office that speaks Handfast's own protocol: three calls (facts, execute and
// lookup) posted to one URL under Standard Webhooks signatures. [Handler] is the back office's side.
package signed

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/internal/connect"
	"github.com/handfast/handfast/internal/connect/outbound"
)

// Config describes one back office.
type Config struct {
	URL         string          `yaml:"url"`
	Secret      string          `yaml:"secret"`
	Timeout     time.Duration   `yaml:"timeout"`      // for each call; 10s by default
	KeyLifetime time.Duration   `yaml:"key_lifetime"` // 0, the default, never trusts a repeated key
	Reversible  time.Duration   `yaml:"reversible"`
	Access      outbound.Access `yaml:",inline"`
}

// Connector is a [connect.FactSource] and a [connect.Executor].
type Connector struct {
	url      *url.URL
	client   *http.Client
	signer   outbound.Signer
	promises connect.Promises
}

// The call's name is inside the signed body, so that a captured look-up cannot be replayed as an execution.
const (
	factsCall   = "facts"
	executeCall = "execute"
	lookupCall  = "lookup"
)

type message[T any] struct {
	Type string `json:"type"`
	Data T      `json:"data"`
}

// New checks the configuration. It makes no call.
func New(cfg Config) (*Connector, error) {
	endpoint, client, openErr := cfg.Access.Open(cfg.URL, cfg.Timeout)
	signer, secretErr := outbound.NewSigner(cfg.Secret)
	promises := connect.Promises{KeyLifetime: cfg.KeyLifetime, Reversible: cfg.Reversible}
	if err := errors.Join(openErr, secretErr, promises.Check()); err != nil {
		return nil, err
	}
	client = outbound.Watchable(client, func(*http.Request) string { return http.MethodPost })
	return &Connector{endpoint, client, signer, promises}, nil
}

// NewSecret returns a random secret for both sides to share.
func NewSecret() string {
	key := make([]byte, 32)
	rand.Read(key)
	return "whsec_" + base64.StdEncoding.EncodeToString(key)
}

// Promises returns what the configuration says that the back office guarantees.
func (c *Connector) Promises() connect.Promises { return c.promises }

// Facts asks about a resource. A 404 is an error like any other, since it may mean a wrong URL.
func (c *Connector) Facts(ctx context.Context, q connect.Query) (jsontext.Value, error) {
	facts, err := c.call(outbound.ReadOnly(ctx), factsCall, q)
	if err != nil {
		return nil, err
	}
	if !facts.IsValid() || facts.Kind() != '{' {
		return nil, errors.New("the facts are not one JSON object with unique names")
	}
	if err := checkReference(q, facts); err != nil {
		return nil, err
	}
	return facts, nil
}

// checkReference requires the facts about an account's own resource to say what the back office calls it.
// Somebody else's must fare as an invented one does, so it is not checked.
func checkReference(q connect.Query, facts jsontext.Value) error {
	var named struct {
		Owner any `json:"owner"`
		Ref   any `json:"resource_ref"`
	}
	if err := json.Unmarshal(facts, &named); err != nil {
		return errors.New("the facts have an owner or resource_ref that is not text")
	}
	if ref, _ := named.Ref.(string); q.Creates || named.Owner != q.Account || strings.TrimSpace(ref) != "" {
		return nil
	}
	return &connect.IncompleteError{Owner: q.Account, Cause: errors.New(`the facts lack "resource_ref": ` +
		"have the back office add its own reference for the record that it found, as text: " + connect.WhyCanonical)}
}

// Execute sends an order once. Only a 2xx answer that says "failed" is a failure.
func (c *Connector) Execute(ctx context.Context, o connect.Order) (connect.Outcome, error) {
	return c.outcome(ctx, executeCall, o, connect.Outcome.CheckExecuted)
}

// Preview implements connect.Previewer.
func (c *Connector) Preview(_ context.Context, o connect.Order) (connect.Preview, error) {
	body, err := json.Marshal(message[connect.Order]{executeCall, o}, json.Deterministic(true))
	return connect.Preview{Calls: []connect.Call{{Target: http.MethodPost, Body: body}}}, err
}

// Lookup asks what became of an order's key.
func (c *Connector) Lookup(ctx context.Context, o connect.Order) (connect.Outcome, error) {
	return c.outcome(outbound.ReadOnly(ctx), lookupCall, o, connect.Outcome.Check)
}

func (c *Connector) outcome(
	ctx context.Context, call string, o connect.Order, check func(connect.Outcome) error,
) (connect.Outcome, error) {
	body, err := c.call(ctx, call, o)
	if err != nil {
		return connect.Outcome{}, err
	}
	var outcome connect.Outcome
	if json.Unmarshal(body, &outcome) != nil {
		return connect.Outcome{}, errors.New(`the answer is not a JSON object such as {"status": "pending"}`)
	}
	if err := check(outcome); err != nil {
		return connect.Outcome{}, err
	}
	return outcome, nil
}

func (c *Connector) call(ctx context.Context, call string, data any) (jsontext.Value, error) {
	body, err := json.Marshal(message[any]{call, data}, json.Deterministic(true))
	if err != nil {
		return nil, outbound.NotSent(err)
	}
	answer, err := c.signer.Post(ctx, c.client, c.url, "msg_"+rand.Text(), body)
	if err != nil {
		return nil, err
	}
	return answer.Body, answer.Err()
}
