// Package page is what every HTML page shares: the layout and stylesheet, security headers, sealed cookies, forms,
// sign-in at a provider, and the parts that show terms and declarations. No page needs JavaScript.
package page

import (
	"errors"
	"log/slog"
	"net/http"
	"strings"

	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/say"
	"github.com/handfast/handfast/internal/wire"
)

// Kit serves the pages of one tenant.
type Kit struct {
	gate    *gate.Gate
	log     *slog.Logger
	secure  bool
	english bool
	look    look
	notice  *Cookie[string]
	guest   *Cookie[string]
	choice  *Cookie[string] // of a language
}

// New returns the kit for a gate. log may be nil.
func New(g *gate.Gate, log *slog.Logger) *Kit {
	if log == nil {
		log = slog.New(slog.DiscardHandler)
	}
	k := &Kit{gate: g, log: log, secure: strings.HasPrefix(g.BaseURL(), "https:"), look: lookOf(g.Brand())}
	k.notice = NewCookie[string](k, "notice", noticeLifetime)
	k.guest = NewCookie[string](k, "guest", guestLifetime)
	k.choice = NewCookie[string](k, "language", choiceLifetime)
	return k
}

// Log is where the pages log.
func (k *Kit) Log() *slog.Logger { return k.log }

// Browsers apply form-action to the redirects that follow a form too, so sign-in at a provider starts from a link.
const contentPolicy = "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; " +
	"base-uri 'none'; frame-ancestors 'none'"

// Protect wraps a handler of pages. It sets the security headers, refuses forms from other origins,
// applies each form once and serves /static/.
func (k *Kit) Protect(next http.Handler) http.Handler {
	origins := http.NewCrossOriginProtection()
	origins.SetDenyHandler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		k.Fail(w, r, k.Frame(r), ErrForged)
	}))
	next = origins.Handler(k.once(next))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", contentPolicy)
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("X-Frame-Options", "DENY")
		h.Set("Cross-Origin-Opener-Policy", "same-origin")
		// Under no-referrer a browser would send our own forms with "Origin: null".
		h.Set("Referrer-Policy", "same-origin")
		h.Set("Cache-Control", "no-store")
		k.look.handler(r.URL.Path, next).ServeHTTP(w, r)
	})
}

// AllowScript lets a protected page load scripts from this site, and lets those call it.
func AllowScript(w http.ResponseWriter) {
	w.Header().Set("Content-Security-Policy", contentPolicy+"; script-src 'self'; connect-src 'self'")
}

const (
	ourFault   say.Message = "Something went wrong on our side. Go back and reload the page to see where things stand."
	didNotWork say.Message = "That did not work"
	notFound   say.Message = "Not found"
)

// Explain returns v with the status and message for an error. Anything but a refusal is logged, and not shown.
func (k *Kit) Explain(r *http.Request, v View, err error) View {
	refusal, ok := errors.AsType[*refuse.Error](err)
	if !ok {
		k.log.ErrorContext(r.Context(), "a page failed", "route", r.Pattern, "error", err)
		v.Status, v.Error, v.refusal = http.StatusInternalServerError, string(ourFault), ourFault.With()
		return v
	}
	v.Status, v.Error, v.Faults = wire.StatusOf(refusal.Kind), refusal.Message, refusal.Faults
	v.refusal = refusal.Phrase
	return v
}

// Fail answers with a page that holds only the error, inside v's navigation and banner.
func (k *Kit) Fail(w http.ResponseWriter, r *http.Request, v View, err error) {
	v = k.Explain(r, v, err)
	v.Title = string(didNotWork)
	if v.Status == http.StatusNotFound {
		v.Title = string(notFound)
	}
	k.Render(w, r, failurePage, v)
}
