// Package rest reaches an existing REST or GraphQL API, unchanged, through a configured mapping.
package rest

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/handfast/handfast/internal/connect/mapping"
	"github.com/handfast/handfast/internal/connect/outbound"
)

// Config describes one API.
type Config struct {
	URL       string               `yaml:"url"`        // every call's path is added to it
	Headers   map[string]string    `yaml:"headers"`    // fixed text, such as credentials
	KeyHeader string               `yaml:"key_header"` // carries an execution's key; Idempotency-Key by default
	Timeout   time.Duration        `yaml:"timeout"`    // for each call; 10s by default
	Access    outbound.Access      `yaml:",inline"`
	Mapping   mapping.Config[Call] `yaml:",inline"`
}

// Call is one request. The values of its maps are expressions.
type Call struct {
	Call    string            `yaml:"call"` // such as GET /orders/{resource_ref}
	Query   map[string]string `yaml:"query"`
	Headers map[string]string `yaml:"headers"`
	Body    map[string]string `yaml:"body"` // sent as a JSON object
	Form    map[string]string `yaml:"form"` // sent URL-encoded, instead of Body

	GraphQL   string            `yaml:"graphql"` // one operation as plain text, posted to the API's URL unless Call adds a path
	Variables map[string]string `yaml:"variables"`
}

type api struct {
	base      *url.URL
	client    *http.Client
	header    http.Header
	keyHeader string
}

// New checks the configuration and compiles its expressions. It makes no call.
func New(cfg Config) (*mapping.Connector, error) {
	base, client, openErr := cfg.Access.Open(cfg.URL, cfg.Timeout)
	header, headerErr := outbound.Headers(cfg.Headers)
	a := api{base, client, header, cmp.Or(cfg.KeyHeader, "Idempotency-Key")}
	keyErr := outbound.CheckHeaderName(a.keyHeader)
	if keyErr != nil {
		keyErr = fmt.Errorf("key_header: %w", keyErr)
	}
	mapped, mappingErr := mapping.New(cfg.Mapping, a.compile)
	if err := errors.Join(openErr, headerErr, keyErr, mappingErr); err != nil {
		return nil, err
	}
	return mapped, nil
}
