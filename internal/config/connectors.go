package config

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/handfast/handfast/internal/connect"
	"github.com/handfast/handfast/internal/connect/mcp"
	"github.com/handfast/handfast/internal/connect/rest"
	"github.com/handfast/handfast/internal/connect/signed"
	"github.com/handfast/handfast/internal/connect/stripe"
	"github.com/handfast/handfast/internal/connect/webhook"
	"github.com/handfast/handfast/internal/connect/zendesk"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/yamldoc"
)

const refund = "refund"

type connector interface {
	connect.FactSource
	connect.Executor
}

func (l *loader) connectors(t *Tenant, f tenantFile) {
	t.Gate.Executors = map[string]connect.Executor{}
	for _, entry := range f.Connectors {
		if entry.Key == gate.ByHand {
			l.Add(entry.Line, "%q means carried out by hand: give this connector another name", gate.ByHand)
		}
		c := l.connector(t, entry) // nil after a fault, and still listed, so that the fault is reported once
		t.Gate.Executors[entry.Key] = c
		if entry.Key == f.Facts.V {
			t.Gate.Facts = c
		}
	}
	if _, known := t.Gate.Executors[f.Facts.V]; f.Facts.V != "" && !known {
		l.Add(f.Facts.Line, "facts: there is no connector called %q: add it to connectors", f.Facts.V)
	}
	for _, entry := range f.Connectors {
		if c, ok := t.Gate.Executors[entry.Key].(*stripe.Connector); ok {
			l.stripe(t, c, entry, f.Facts.V)
		}
	}
}

func (l *loader) connector(t *Tenant, entry yamldoc.Entry[connectorFile]) connector {
	var made []connector
	add := func(kind string, c connector, err error) {
		if !l.blame(entry.Line, "connectors."+entry.Key+"."+kind+".", err) {
			c = nil
		}
		made = append(made, c)
	}
	if cfg := entry.V.REST; cfg != nil {
		l.access(t, &cfg.Access)
		c, err := rest.New(*cfg)
		add("rest", c, err)
	}
	if cfg := entry.V.MCP; cfg != nil {
		l.access(t, &cfg.Server.Access)
		c, err := mcp.New(*cfg)
		add("mcp", c, err)
	}
	if cfg := entry.V.Signed; cfg != nil {
		l.access(t, &cfg.Access)
		c, err := signed.New(*cfg)
		add("signed", c, err)
	}
	if cfg := entry.V.Stripe; cfg != nil {
		c, err := stripe.New(*cfg)
		add("stripe", c, err)
	}
	if len(made) != 1 {
		l.Add(entry.Line, "the connector %q must have exactly one of rest, mcp, signed and stripe", entry.Key)
		return nil
	}
	return made[0]
}

// stripe has Stripe say what is left to refund, whichever connector gives the other facts.
func (l *loader) stripe(t *Tenant, c *stripe.Connector, entry yamldoc.Entry[connectorFile], facts string) {
	var source connect.FactSource = c
	switch {
	case t.Stripe != nil:
		l.Add(entry.Line, "a tenant has at most one stripe connector: remove %q, or give it a tenant of its own", entry.Key)
	case entry.V.Stripe.PaymentFact == "":
	case facts == "" || facts == entry.Key:
		l.Add(entry.Line, "connectors.%s.stripe.payment_fact: set facts to the connector that knows each order's payment", entry.Key)
	default:
		source = c.Wrap(t.Gate.Facts)
		if mapped, ok := t.Gate.Facts.(interface{ FactNames(string) []string }); ok {
			if names, fact := mapped.FactNames(refund), entry.V.Stripe.PaymentFact; !slices.Contains(names, fact) {
				l.blame(entry.Line, "connectors."+entry.Key+".stripe.", fmt.Errorf(
					"payment_fact: the connector %q maps no fact %q for refunds: add it under result, or use one of %q", facts, fact, names))
			}
		}
	}
	t.Stripe, t.Gate.FactsFor = c, map[string]connect.FactSource{refund: source}
}

func (l *loader) notices(t *Tenant, f tenantFile) {
	if f.Zendesk.Line != 0 {
		desk, err := zendesk.New(f.Zendesk.V)
		l.blame(f.Zendesk.Line, "zendesk.", err)
		t.Gate.HelpDesk = desk
	}
	t.Gate.Subscribers = map[string]connect.Subscriber{}
	if f.Slack.Line != 0 {
		channel, err := webhook.NewSlack(f.Slack.V)
		l.blame(f.Slack.Line, "slack.", err)
		t.Gate.Subscribers["slack"] = channel
	}
	for _, hook := range f.Webhooks {
		hook.V.Plain = t.plain
		subscriber, err := webhook.New(hook.V)
		// Queued notices carry this name, so it must not depend on the list's order, nor show a secret URL.
		name := fmt.Sprintf("webhook-%.4x", sha256.Sum256([]byte(hook.V.URL)))
		if l.blame(hook.Line, "webhooks.", err) && t.Gate.Subscribers[name] != nil {
			l.Add(hook.Line, "webhooks.url: an earlier webhook has this address: list all its events there")
		}
		t.Gate.Subscribers[name] = subscriber
	}
}

// checkFilters refuses a misspelt action, whose notices would never come.
func (l *loader) checkFilters(t *Tenant, hooks []yamldoc.At[webhook.Config]) {
	p := t.Gate.Policy
	if p == nil {
		return
	}
	for _, hook := range hooks {
		for _, name := range hook.V.Actions {
			if tool := p.ProxiedTool(name); tool != nil && tool.Type != name {
				l.Add(hook.Line, "webhooks.actions: the tool %s has the action type %q: write that", name, tool.Type)
			} else if p.Actions[name] == nil {
				l.Add(hook.Line, "webhooks.actions: the policy has no action %q; it has %s", name, strings.Join(slices.Sorted(maps.Keys(p.Actions)), ", "))
			}
		}
	}
}
