// Package outbound is the one way that Handfast calls another system over HTTP.
package outbound

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/handfast/handfast/internal/connect"
)

// MaxBody is the size of the largest answer that a Client reads.
const MaxBody = 4 << 20

// Client returns a client that gives each exchange, body included, at most timeout. It follows no redirect,
// refuses plain HTTP except to loopback, and never repeats a request that may change something.
// An error from before the first byte was written wraps [connect.ErrNotSent].
// net/http adds the URL to every error: use [Do], or pass errors through [Scrub].
func Client(timeout time.Duration) *http.Client { return PlainHosts(nil).client(timeout, nil) }

func (h PlainHosts) client(timeout time.Duration, tlsConfig *tls.Config) *http.Client {
	pooled := &http.Transport{
		TLSClientConfig:        tlsConfig.Clone(),
		ForceAttemptHTTP2:      true,
		Proxy:                  http.ProxyFromEnvironment,
		MaxIdleConnsPerHost:    64,
		IdleConnTimeout:        30 * time.Second,
		TLSHandshakeTimeout:    timeout,
		MaxResponseHeaderBytes: 64 << 10,
	}
	// net/http replays a POST with an Idempotency-Key when a reused connection breaks, but never on a new one.
	// A new one also cannot have gone stale, which would leave an outcome unknown for no reason.
	fresh := pooled.Clone()
	fresh.DisableKeepAlives = true
	return &http.Client{
		Transport:     &transport{pooled: pooled, fresh: fresh, timeout: timeout, plain: h},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

type readOnlyKey struct{}

// ReadOnly marks requests made under the context as changing nothing, whatever their method,
// so that they may share connections.
func ReadOnly(ctx context.Context) context.Context {
	return context.WithValue(ctx, readOnlyKey{}, true)
}

type limitKey struct{}

// UpTo lets the answers to requests made under the context have so many bytes, in place of MaxBody.
func UpTo(ctx context.Context, bytes int64) context.Context {
	return context.WithValue(ctx, limitKey{}, bytes)
}

type transport struct {
	pooled, fresh *http.Transport
	timeout       time.Duration
	plain         PlainHosts
}

func (t *transport) RoundTrip(req *http.Request) (*http.Response, error) {
	if err := t.plain.check(req.URL); err != nil {
		return withhold(req, err)
	}
	via := t.fresh
	if req.Method == http.MethodGet || req.Context().Value(readOnlyKey{}) != nil {
		via = t.pooled
	}
	var connected atomic.Bool
	ctx, cancel := context.WithTimeout(req.Context(), t.timeout)
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn: func(httptrace.GotConnInfo) { connected.Store(true) },
	})
	resp, err := via.RoundTrip(req.WithContext(ctx))
	if err != nil {
		cancel()
		if !connected.Load() {
			return nil, NotSent(err)
		}
		return nil, err
	}
	limit, _ := ctx.Value(limitKey{}).(int64)
	resp.Body = &body{http.MaxBytesReader(nil, resp.Body, cmp.Or(limit, MaxBody)), cancel}
	return resp, nil
}

// CloseIdleConnections is what [http.Client.CloseIdleConnections] calls.
func (t *transport) CloseIdleConnections() { t.pooled.CloseIdleConnections() }

// body keeps an exchange's deadline running until its answer has been read.
type body struct {
	io.ReadCloser
	cancel context.CancelFunc
}

func (b *body) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if over, ok := errors.AsType[*http.MaxBytesError](err); ok {
		err = fmt.Errorf("the answer is too large: the most is %d MiB", over.Limit>>20)
	}
	return n, err
}

func (b *body) Close() error {
	defer b.cancel()
	return b.ReadCloser.Close()
}

// NotSent marks err as having come before anything that could take effect.
func NotSent(err error) error {
	if errors.Is(err, connect.ErrNotSent) {
		return err
	}
	return fmt.Errorf("%w: %w", connect.ErrNotSent, err)
}

// Scrub drops the URL from a client's error, since a path or query can hold a secret or personal data.
func Scrub(err error) error {
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		return Scrub(withURL.Err)
	}
	return err
}
