package server

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"

	"github.com/handfast/handfast/internal/a2a"
	"github.com/handfast/handfast/internal/api"
	"github.com/handfast/handfast/internal/config"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/mcp"
	"github.com/handfast/handfast/internal/proxy"
	"github.com/handfast/handfast/internal/store"
	"github.com/handfast/handfast/internal/web"
	"github.com/handfast/handfast/internal/web/chat"
	"github.com/handfast/handfast/internal/web/console"
	"github.com/handfast/handfast/internal/web/page"
	"github.com/handfast/handfast/internal/wire"
)

type tenant struct {
	*config.Tenant
	gate   *gate.Gate
	store  *store.Store
	log    *slog.Logger
	pages  *page.Kit
	routes http.Handler
	watch  policyWatch
}

func (s *Server) openTenant(ctx context.Context, configured *config.Tenant) (t *tenant, err error) {
	t = &tenant{Tenant: configured, log: s.Log.With("tenant", configured.Name)}
	cfg := configured.Gate
	if cfg.Store, err = s.db.Tenant(ctx, t.Name); err != nil {
		return nil, err
	}
	t.store = cfg.Store
	cfg.BaseURL = cmp.Or(cfg.BaseURL, s.URL())
	cfg.PolicyAuthor = loadedBy("at start-up")
	cfg.Log, cfg.Observe, cfg.Ration, cfg.Stopping = s.Log, s.metrics.observer(t.Name), s.limits.admit, s.stopping
	cfg.Origin = origin
	cfg.Monitor = s.metrics.monitor(t.Name)
	if t.gate, err = gate.New(ctx, cfg); err != nil {
		return nil, err
	}
	t.logWarnings()
	s.metrics.of(t.Name).MustRegister(gauges{t})
	t.routes, t.pages = s.doors(t), page.New(t.gate, t.log)
	return t, nil
}

func (s *Server) doors(t *tenant) http.Handler {
	routes := http.NewServeMux()
	mount := func(door http.Handler, patterns ...string) {
		for _, pattern := range patterns {
			routes.Handle(pattern, door)
		}
	}
	mount(api.New(t.gate, t.log), "/v1/", "/.well-known/handfast.json", "/openapi.json")
	mount(wire.Metadata(t.gate), wire.MetadataPath, wire.MetadataPath+"/")
	mount(mcp.New(t.gate, t.log), "/mcp")
	mount(proxy.New(t.gate, t.log), proxy.Path, proxy.Path+"/{$}")
	mount(a2a.New(t.gate, t.log), "/a2a", "/.well-known/agent-card.json")
	mount(chat.New(t.gate, t.log), chat.Prefix)
	mount(s.Pages(web.Config{Gate: t.gate, Log: t.log, SignIn: web.OIDC(t.SignIn)},
		console.Config{Gate: t.gate, Log: t.log, SignIn: t.StaffSignIn}), "/")
	if t.Stripe != nil {
		mount(t.Stripe.WebhookHandler(t.gate.Recheck), "POST /webhooks/stripe")
	}
	return routes
}

// Pages serves the console, and at every other path the account holder's pages.
func Pages(public web.Config, staff console.Config) http.Handler {
	routes := http.NewServeMux()
	routes.Handle("/console/", console.New(staff))
	routes.Handle("/", web.New(public))
	return routes
}
