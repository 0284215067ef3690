// Package server assembles the tenants' gates and doors behind one listener, and runs them until told to stop.
package server

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"sync"
	"time"

	sdk "go.opentelemetry.io/otel/sdk/trace"
	"golang.org/x/sync/errgroup"

	"github.com/handfast/handfast/internal/audit"
	"github.com/handfast/handfast/internal/config"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/store"
	"github.com/handfast/handfast/internal/tracing"
	"github.com/handfast/handfast/internal/web"
	"github.com/handfast/handfast/internal/web/console"
)

// grace is how long requests in progress have to finish once the server is stopping.
const grace = 25 * time.Second

// Options are what a program gives the server beside its configuration.
type Options struct {
	Log    *slog.Logger
	Reload <-chan os.Signal // each one has the policies read again

	// Pages, if set, makes a tenant's pages in place of the function of that name.
	Pages func(web.Config, console.Config) http.Handler
}

// Server has its database open and its addresses bound.
type Server struct {
	Options
	config  *config.Config
	db      *store.DB
	tenants []*tenant
	limits  *limits
	bodies  *bodies
	metrics *metrics
	traces  *sdk.TracerProvider // these two are nil unless traces are exported
	tracer  *tracing.Tracer

	public, private net.Listener    // private serves metrics, and may be nil
	stopping        context.Context // ends once the server is stopping, and with it every long poll
	endWaits        context.CancelFunc
}

// Open binds the addresses, opens the database and makes each tenant's gate. The caller must Close the server.
func Open(ctx context.Context, cfg *config.Config, options Options) (*Server, error) {
	if options.Pages == nil {
		options.Pages = Pages
	}
	s := &Server{Options: options, config: cfg, limits: newLimits(cfg), bodies: newBodies(), metrics: newMetrics()}
	s.Log = s.metrics.countErrors(s.Log)
	s.stopping, s.endWaits = context.WithCancel(context.WithoutCancel(ctx))
	if err := s.open(ctx, cfg); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Server) open(ctx context.Context, cfg *config.Config) (err error) {
	if s.public, err = net.Listen("tcp", cfg.Listen); err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	if cfg.TLS != nil {
		s.public = tls.NewListener(s.public, cfg.TLS)
	}
	if cfg.Metrics != "" {
		if s.private, err = net.Listen("tcp", cfg.Metrics); err != nil {
			return fmt.Errorf("metrics: %w", err)
		}
	}
	if err := s.openTraces(ctx); err != nil {
		return err
	}
	if err := s.openDatabase(ctx); err != nil {
		return err
	}
	for _, configured := range cfg.Tenants {
		t, err := s.openTenant(ctx, configured)
		if err != nil {
			return fmt.Errorf("tenant %s: %w", configured.Name, err)
		}
		s.tenants = append(s.tenants, t)
	}
	return nil
}

func (s *Server) openDatabase(ctx context.Context) (err error) {
	var converted store.Conversion
	if s.db, converted, err = s.config.Storage.Convert(ctx); err != nil || converted.From == 0 {
		return err
	}
	s.Log.Warn("converted the database, which earlier releases can no longer use", "from_format", converted.From, "to_format", store.Format)
	if converted.Copy != "" {
		s.Log.Warn("kept a copy of the database as it was; nothing in it is ever erased, so delete it once you will not go back", "file", converted.Copy)
	}
	return nil
}

// URL returns where the server listens.
func (s *Server) URL() string { return s.config.Scheme() + "://" + s.public.Addr().String() }

// MetricsURL returns where metrics are served, or "".
func (s *Server) MetricsURL() string {
	if s.private == nil {
		return ""
	}
	return "http://" + s.private.Addr().String() + "/metrics"
}

// Gates returns each tenant's gate, in the configuration's order.
func (s *Server) Gates() (gates []*gate.Gate) {
	for _, t := range s.tenants {
		gates = append(gates, t.gate)
	}
	return gates
}

// Serve answers requests and runs the gates until ctx ends. It returns once requests have finished and every
// call to an executor has its outcome recorded.
func (s *Server) Serve(ctx context.Context) error {
	tuneRuntime()
	group, ctx := errgroup.WithContext(s.tracer.In(ctx))
	group.Go(func() error { return s.listen(ctx, s.public, http.HandlerFunc(s.front)) })
	if s.private != nil {
		group.Go(func() error { return s.listen(ctx, s.private, s.metrics.handler()) })
	}
	var background sync.WaitGroup
	for _, t := range s.tenants {
		lastCheckpoint := audit.FolderOf(s.config.Storage.Data, t.Name).Keep(ctx, t.store, s.Log)
		defer lastCheckpoint()
		background.Go(func() { t.gate.Run(ctx) })
	}
	background.Go(func() { s.watchPolicies(ctx) })
	<-ctx.Done()
	s.Log.Info("stopping")
	s.endWaits()
	err := group.Wait()
	background.Wait()
	for _, t := range s.tenants {
		t.gate.Drain()
		if t.Gate.Proxy != nil {
			t.Gate.Proxy.Server.Close()
		}
	}
	return err
}

func (s *Server) listen(ctx context.Context, listener net.Listener, handler http.Handler) error {
	srv := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       30 * time.Second,
		WriteTimeout:      gate.MaxWait + 90*time.Second,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		BaseContext:       func(net.Listener) context.Context { return s.tracer.In(context.Background()) },
		ErrorLog:          slog.NewLogLogger(s.Log.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- srv.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	deadline, cancel := context.WithTimeout(context.WithoutCancel(ctx), grace)
	defer cancel()
	if srv.Shutdown(deadline) != nil {
		s.Log.Warn("ending requests that did not finish in time")
	}
	return srv.Close()
}

// Close releases the addresses and the database. Serve, if it was called, must have returned.
func (s *Server) Close() error {
	for _, listener := range []net.Listener{s.public, s.private} {
		if listener != nil {
			_ = listener.Close() // Serve has usually closed it
		}
	}
	s.closeTraces()
	if s.db == nil {
		return nil
	}
	return s.db.Close()
}
