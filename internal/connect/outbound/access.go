package outbound

import (
	"errors"
	"net/http"
	"net/url"
	"time"

	"github.com/handfast/handfast/internal/tracing"
)

// Access is how a connector gets into a back office, beside any fixed headers. Its configuration has these fields inline.
type Access struct {
	OAuth *OAuth `yaml:"oauth"`
	Basic *Basic `yaml:"basic"`
	TLS   *TLS   `yaml:"tls"`

	Plain PlainHosts `yaml:"-"`
}

// Locate turns the paths of files, as they were written, into paths that can be opened.
func (a Access) Locate(find func(path string) string) {
	if a.TLS == nil {
		return
	}
	for _, path := range []*string{&a.TLS.CA, &a.TLS.Certificate, &a.TLS.Key} {
		if *path != "" {
			*path = find(*path)
		}
	}
}

// Open is the package's [Open] for a back office. The client also presents the credentials and the certificate,
// and calls nothing for as long as a Retry-After asks.
func (a Access) Open(rawURL string, timeout time.Duration) (*url.URL, *http.Client, error) {
	endpoint, timeout, openErr := a.Plain.checkEndpoint(rawURL, timeout)
	tlsConfig, tlsErr := a.TLS.load()
	if openErr == nil && a.TLS != nil && endpoint.Scheme != "https" {
		openErr = errors.New("tls: the url must then begin with https")
	}
	if err := errors.Join(openErr, tlsErr, a.OAuth.check(a.Plain), a.Basic.check()); err != nil {
		return nil, nil, err
	}
	client := layer{patient(a.Plain.client(timeout, tlsConfig)), passTrace}.client()
	if a.Basic != nil {
		client = layer{client, a.Basic.roundTrip}.client()
	}
	if a.OAuth != nil {
		client = WithToken(client, a.OAuth.Header, a.OAuth.grant(patient(a.Plain.client(timeout, tlsConfig))))
	}
	return endpoint, client, nil
}

// passTrace tells the company's own system which trace a call belongs to. No other party is told.
func passTrace(req *http.Request, next http.RoundTripper) (*http.Response, error) {
	if parent := tracing.Parent(req.Context()); parent != "" {
		req = req.Clone(req.Context())
		req.Header.Set(tracing.Header, parent)
	}
	return next.RoundTrip(req)
}

// layer is a transport that adds something to another.
type layer struct {
	next      *http.Client
	roundTrip func(req *http.Request, next http.RoundTripper) (*http.Response, error)
}

func (l layer) RoundTrip(req *http.Request) (*http.Response, error) {
	return l.roundTrip(req, l.next.Transport)
}

// CloseIdleConnections is what [http.Client.CloseIdleConnections] calls.
func (l layer) CloseIdleConnections() { l.next.CloseIdleConnections() }

func (l layer) client() *http.Client {
	return &http.Client{Transport: l, CheckRedirect: l.next.CheckRedirect}
}

// withhold ends a round trip before it began.
func withhold(req *http.Request, why error) (*http.Response, error) {
	if req.Body != nil {
		req.Body.Close()
	}
	return nil, NotSent(why)
}
