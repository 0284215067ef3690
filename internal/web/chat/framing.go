package chat

import (
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"golang.org/x/time/rate"
)

// framing tells the company why a browser will not show its card, which the card itself cannot: it is blocked, or has no script.
// Anybody can send these requests, so each warning is given once a minute at most.
type framing struct {
	log                       *slog.Logger
	parent, ancestor, sandbox rate.Sometimes
}

func newFraming(log *slog.Logger) *framing {
	f := &framing{log: log}
	f.parent.Interval, f.ancestor.Interval, f.sandbox.Interval = time.Minute, time.Minute, time.Minute
	return f
}

// checkParent names the site whose frame is loading the card, if that is not among the origins.
func (f *framing) checkParent(r *http.Request, origins []string) {
	from, err := url.Parse(r.Referer())
	if err != nil || from.Host == "" || r.Header.Get("Sec-Fetch-Dest") != "iframe" || r.Header.Get("Sec-Fetch-Site") == "same-origin" {
		return
	}
	if site := from.Scheme + "://" + from.Host; !slices.Contains(origins, site) {
		f.parent.Do(func() {
			f.log.Warn("the card cannot be shown on this site: add it to the company_app credential's origins", "site", site, "origins", origins)
		})
	}
}

// checkSandbox takes the request for the card's own stylesheet, which comes from another site only if a sandbox has
// taken the card's origin away.
func (f *framing) checkSandbox(r *http.Request) {
	if r.Header.Get("Sec-Fetch-Dest") == "style" && r.Header.Get("Sec-Fetch-Site") == "cross-site" {
		f.sandbox.Do(func() {
			f.log.Warn("the card is in a sandboxed frame, where it cannot work: its sandbox, and any round it, needs " +
				"allow-scripts allow-same-origin allow-popups allow-popups-to-escape-sandbox")
		})
	}
}

// blocked takes a browser's report that it has not shown the card. The report does not say which frame was in the way.
func (s site) blocked(w http.ResponseWriter, r *http.Request) {
	var report struct {
		Violation struct {
			Directive string `json:"effective-directive"`
		} `json:"csp-report"`
	}
	defer w.WriteHeader(http.StatusNoContent)
	if json.UnmarshalRead(io.LimitReader(r.Body, maxReport), &report) != nil || report.Violation.Directive != "frame-ancestors" {
		return
	}
	if window, err := s.gate.ChatWindow(r.Context(), r.PathValue("window")); err == nil {
		s.framing.ancestor.Do(func() {
			s.framing.log.Warn("a browser refused to frame the card: the company_app credential's origins must list the site of "+
				"every frame round it, and of the top page", "origins", window.Origins)
		})
	}
}

const maxReport = 16 << 10
