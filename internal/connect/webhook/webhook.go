// Package webhook delivers notices to a URL: signed, as Standard Webhooks, or as messages in a Slack channel.
package webhook

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/handfast/handfast/internal/connect"
	"github.com/handfast/handfast/internal/connect/outbound"
)

var noticeTypes = []string{
	"handover.opened", "handover.closed",
	"execution.completed", "execution.failed", "execution.unknown", "execution.reversed", "execution.unanswered",
	"request.denied", "case.closed",
}

// Config describes one receiver.
type Config struct {
	URL     string        `yaml:"url"`
	Secret  string        `yaml:"secret"`
	Events  []string      `yaml:"events"`  // notice types; all of them by default
	Actions []string      `yaml:"actions"` // action types; a notice about a request for any other is left out
	Reads   bool          `yaml:"reads"`   // also notices about actions that change nothing
	Timeout time.Duration `yaml:"timeout"` // 10s by default

	Plain outbound.PlainHosts `yaml:"-"`
}

// Subscriber is a [connect.Subscriber].
type Subscriber struct {
	url             *url.URL
	client          *http.Client
	signer          outbound.Signer
	events, actions []string
	reads           bool
}

// New checks the configuration. It makes no call.
func New(cfg Config) (*Subscriber, error) {
	endpoint, client, openErr := cfg.Plain.Open(cfg.URL, cfg.Timeout)
	signer, secretErr := outbound.NewSigner(cfg.Secret)
	faults := []error{openErr, secretErr}
	for _, event := range cfg.Events {
		if !slices.Contains(noticeTypes, event) {
			faults = append(faults, fmt.Errorf("events: %q is not one of %s", event, strings.Join(noticeTypes, ", ")))
		}
	}
	if cfg.Events != nil && len(cfg.Events) == 0 {
		faults = append(faults, errors.New("events: name at least one, or leave the field out to get them all"))
	}
	if cfg.Actions != nil && len(cfg.Actions) == 0 {
		faults = append(faults, errors.New("actions: name at least one, or leave the field out to get them all"))
	}
	if err := errors.Join(faults...); err != nil {
		return nil, err
	}
	return &Subscriber{endpoint, client, signer, cfg.Events, cfg.Actions, cfg.Reads}, nil
}

// Wants reports whether the receiver asked for such a notice. Naming a read in actions is asking for it.
func (s *Subscriber) Wants(n connect.Notice) bool {
	switch {
	case !slices.Contains(noticeTypes, n.Type), s.events != nil && !slices.Contains(s.events, n.Type):
		return false
	case s.actions != nil && n.Data.RequestID != "":
		return slices.Contains(s.actions, n.Data.ActionType)
	}
	return s.reads || !n.Data.Read
}

// Deliver makes one attempt, which succeeds on any 2xx answer.
func (s *Subscriber) Deliver(ctx context.Context, n connect.Notice) error {
	body, err := json.Marshal(n)
	if err != nil {
		return err
	}
	answer, err := s.signer.Post(ctx, s.client, s.url, n.ID, body)
	if err != nil {
		return err
	}
	return answer.Err()
}
