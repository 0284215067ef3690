// Package doortest serves the doors for agents on loopback, before the test shop, and has a real client for each.
package doortest

import (
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/handfast/handfast/internal/a2a"
	"github.com/handfast/handfast/internal/api"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/gate/gatetest"
	"github.com/handfast/handfast/internal/mcp"
	"github.com/handfast/handfast/internal/wire"
)

// Server is a gate behind its three doors.
type Server struct {
	*gatetest.Env
	URL    string
	Routes *http.ServeMux // to which a test may add
}

// Serve starts a server whose base URL is its own address, unless an option says otherwise.
func Serve(t testing.TB, options ...func(*gate.Config)) *Server {
	t.Helper()
	mux := http.NewServeMux()
	listener := httptest.NewUnstartedServer(mux)
	s := &Server{URL: "http://" + listener.Listener.Addr().String(), Routes: mux}
	s.Env = gatetest.New(t, append([]func(*gate.Config){func(c *gate.Config) { c.BaseURL = s.URL }}, options...)...)
	log := slog.New(slog.NewTextHandler(t.Output(), nil))
	agents := a2a.New(s.Gate, log)
	mux.Handle("/v1/", api.New(s.Gate, log))
	mux.Handle("/mcp", mcp.New(s.Gate, log))
	mux.Handle(wire.MetadataPath+"/", wire.Metadata(s.Gate))
	mux.Handle("/a2a", agents)
	mux.Handle("/.well-known/agent-card.json", agents)
	listener.Start()
	t.Cleanup(listener.Close)
	return s
}

// Args are a step's arguments, loose so that a test can get them wrong.
type Args = map[string]any

// Door takes one step in the case of a token. It gives the result's JSON, or else the problem.
type Door func(token, step string, args Args) ([]byte, *wire.Problem)

// Take takes a step that must succeed, and reads its result.
func Take[T any](t testing.TB, door Door, token, step string, args Args) T {
	t.Helper()
	result, problem := door(token, step, args)
	if problem != nil {
		t.Fatalf("%s: %+v", step, *problem)
	}
	return Read[T](t, result)
}

// Read decodes JSON.
func Read[T any](t testing.TB, data []byte) (v T) {
	t.Helper()
	if err := json.Unmarshal(data, &v); err != nil {
		t.Fatalf("%v in %s", err, data)
	}
	return v
}

// JSON encodes a value.
func JSON(t testing.TB, v any) []byte {
	t.Helper()
	data, err := json.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// Send makes one HTTP request to the server, with headers given as names and values in turn.
func (s *Server) Send(method, path, body string, headers ...string) (status int, answer string) {
	s.T.Helper()
	req, err := http.NewRequestWithContext(s.T.Context(), method, s.URL+path, strings.NewReader(body))
	s.Must(err)
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Accept", "application/json, text/event-stream")
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	req.Host = req.Header.Get("Host")
	res, err := http.DefaultClient.Do(req)
	s.Must(err)
	defer res.Body.Close()
	data, err := io.ReadAll(res.Body)
	s.Must(err)
	return res.StatusCode, string(data)
}
