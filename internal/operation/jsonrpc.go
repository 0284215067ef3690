package operation

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/wire"
	"github.com/handfast/handfast/sh"
)

// MaxBody is the size of the largest call: the largest arguments, and room for their envelope.
const MaxBody = sh.MaxDocumentBytes + 16<<10

// ReadRPC makes the checks that come before a JSON-RPC call is read. If ok is false it has answered.
// Otherwise it returns the bearer token, if any, and the body, which can be read from r again.
func ReadRPC(g *gate.Gate, w http.ResponseWriter, r *http.Request) (bearer string, body []byte, ok bool) {
	w.Header().Set("Cache-Control", "no-store")
	refuse := func(status int, detail string) (string, []byte, bool) {
		wire.NewProblem(g, status, detail).Send(w)
		return "", nil, false
	}
	if foreign(g, r) {
		return refuse(http.StatusForbidden, "The Host or Origin is not this server's. Connect to "+g.BaseURL()+".")
	}
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		return refuse(http.StatusMethodNotAllowed, "Send JSON-RPC by POST.")
	}
	bearer, wellFormed := wire.Bearer(r)
	if !wellFormed {
		return refuse(http.StatusUnauthorized, wire.BearerForm)
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, MaxBody))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return refuse(http.StatusRequestEntityTooLarge, fmt.Sprintf("A call may have at most %d bytes.", MaxBody))
	} else if err != nil {
		return refuse(http.StatusBadRequest, "The body could not be read. Send it again.")
	}
	// Rate limits count HTTP requests, so one must not carry many calls.
	if jsontext.Value(body).Kind() == '[' {
		return refuse(http.StatusBadRequest, "Batches are not accepted. Send one call at a time.")
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	return bearer, body, true
}

// foreign reports whether another site's page made the call, directly or by rebinding its name to loopback.
// A reverse proxy on the same machine also arrives on loopback, but under the gate's own name.
func foreign(g *gate.Gate, r *http.Request) bool {
	own, host := hostname(g.BaseURL()), hostname("//"+r.Host)
	local, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	if local != nil && local.IP.IsLoopback() && host != own && !slices.Contains(g.OtherNames(), host) && host != "localhost" && !net.ParseIP(host).IsLoopback() {
		return true
	}
	origin := r.Header.Get("Origin")
	return origin != "" && !strings.EqualFold(origin, g.BaseURL()) && !strings.EqualFold(origin, "http://"+r.Host)
}

func hostname(rawURL string) string {
	u, err := url.Parse(rawURL)
	if err != nil {
		return ""
	}
	return strings.ToLower(u.Hostname())
}

// Admit is gate.Admit for a JSON-RPC door. If ok is false it has answered, with the HTTP status on which OAuth clients act.
func Admit(g *gate.Gate, log *slog.Logger, w http.ResponseWriter, r *http.Request, given string) (ctx context.Context, bearer string, ok bool) {
	ctx, bearer, err := g.Admit(r.Context(), given, false)
	if err != nil {
		wire.ProblemOf(g, log, err).At(r.URL.Path).Send(w)
	}
	return ctx, bearer, err == nil
}
