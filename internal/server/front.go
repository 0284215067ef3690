package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/netip"
	"net/url"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"go.opentelemetry.io/otel/trace"

	"github.com/handfast/handfast/internal/evidence"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/store"
	"github.com/handfast/handfast/internal/web/console"
	"github.com/handfast/handfast/internal/wire"
)

// exchange is one request's response, with what the server needs to know of it.
type exchange struct {
	http.ResponseWriter
	client     netip.Addr
	operator   evidence.Operator // zero unless it is verified
	span       trace.Span
	status     int
	retryAfter atomic.Int64 // in seconds, once a rate has been passed
}

const usualRetryAfter = 30

type exchangeKey struct{}

func (x *exchange) WriteHeader(status int) {
	if status == http.StatusTooManyRequests {
		x.Header().Set("Retry-After", strconv.FormatInt(cmp.Or(x.retryAfter.Load(), usualRetryAfter), 10))
	}
	x.status = status
	x.ResponseWriter.WriteHeader(status)
}

// Flush is for doors that stream.
func (x *exchange) Flush() { _ = http.NewResponseController(x.ResponseWriter).Flush() }

func (x *exchange) Unwrap() http.ResponseWriter { return x.ResponseWriter }

// front does what every door needs done first.
func (s *Server) front(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == "/healthz" {
		fmt.Fprintln(w, "ok")
		return
	}
	x := &exchange{ResponseWriter: w, client: s.limits.clientOf(r), status: http.StatusOK}
	ctx, span := beginCall(r)
	x.span, r = span, r.WithContext(context.WithValue(gate.Accepting(ctx, r.Header.Get("Accept-Language")), exchangeKey{}, x))
	t := s.tenantAt(r.Host)
	began := time.Now()
	if t != nil {
		r = t.identifyAgent(x, r)
	}
	defer s.finish(t, x, r, began)
	switch {
	case r.URL.Path == "/readyz":
		r.Pattern = "/readyz"
		s.ready(x, r)
	case t == nil:
		sendProblem(x, http.StatusMisdirectedRequest, "This server is not configured for that host name. Use its base_url, or list the name under other_names.", "")
	case !s.limits.allow(t, x, r):
		t.refuse(x, r, tooOften)
	default:
		if refused := s.bodies.serve(x, r, t.routes); refused != nil {
			t.refuse(x, r, refused)
		}
	}
	s.limits.warnOfProxy(s.Log, x, r)
}

var tooOften = &refusal{http.StatusTooManyRequests, "There have been too many requests from your address. Try later."}

// refuse answers a program with a problem, and a browser with a page.
func (t *tenant) refuse(x *exchange, r *http.Request, why *refusal) {
	if !isPage(r) {
		sendProblem(x, why.status, string(why.detail), t.gate.Policy().HumanRoute)
		return
	}
	kit := t.pages
	if strings.HasPrefix(r.URL.Path, console.Prefix) {
		kit = kit.InEnglish()
	}
	kind := refuse.Invalid
	if why.status == http.StatusTooManyRequests {
		kind = refuse.TooMany
	}
	kit.Protect(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		kit.Fail(w, r, kit.Frame(r), kind.Tell(why.detail))
	})).ServeHTTP(x, r)
}

func isPage(r *http.Request) bool {
	first, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	return !slices.Contains([]string{"v1", "mcp", "proxy", "a2a", ".well-known", "openapi.json", "webhooks"}, first)
}

// tenantAt finds the tenant that a Host header names. Any other name could be a hostile page's own, rebound to
// our address. An IP address or localhost cannot, so a lone tenant answers to those too.
func (s *Server) tenantAt(header string) *tenant {
	host := strings.ToLower((&url.URL{Host: header}).Hostname())
	for _, t := range s.tenants {
		if t.Host == host && host != "" || slices.Contains(t.Gate.OtherNames, host) {
			return t
		}
	}
	if _, err := netip.ParseAddr(host); len(s.tenants) == 1 && (err == nil || host == "localhost") {
		return s.tenants[0]
	}
	return nil
}

func (s *Server) ready(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), 2*time.Second)
	defer cancel()
	if err := s.tenants[0].gate.Ready(ctx); err != nil { // the tenants share one database
		s.Log.Error("the database takes no writes", "error", err)
		problem := "The database takes no writes."
		if errors.Is(err, store.ErrNewerFormat) {
			problem = "A newer release has converted the database. Replace this server with that release."
		}
		sendProblem(w, http.StatusServiceUnavailable, problem, "")
		return
	}
	fmt.Fprintln(w, "ready")
}

// finish measures and logs a request by its route's pattern: a path, a query or an address could name someone.
func (s *Server) finish(t *tenant, x *exchange, r *http.Request, began time.Time) {
	name, took := "", time.Since(began)
	if t != nil {
		name = t.Name
	}
	fault := recover()
	if fault != nil {
		x.status = http.StatusInternalServerError
		s.Log.Error("a request panicked", "route", r.Pattern, "panic", fault, "stack", string(debug.Stack()))
	}
	endCall(x.span, name, r, x.status)
	s.metrics.request(name, r.Pattern, x.status, took)
	level := slog.LevelDebug
	if x.status >= http.StatusInternalServerError {
		level = slog.LevelWarn
	}
	s.Log.LogAttrs(r.Context(), level, "request", slog.String("tenant", name), slog.String("route", r.Pattern),
		slog.Int("status", x.status), slog.Duration("took", took))
	if fault != nil {
		panic(http.ErrAbortHandler) // ends the connection, without net/http logging the client's address
	}
}

// sendProblem answers with an RFC 9457 problem.
func sendProblem(w http.ResponseWriter, status int, detail, humanRoute string) {
	wire.Problem{Status: status, Title: http.StatusText(status), Detail: detail, HumanRoute: humanRoute}.Send(w)
}
