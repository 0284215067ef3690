package evidence

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	"golang.org/x/sync/singleflight"
	"golang.org/x/time/rate"

	"github.com/handfast/handfast/internal/connect/outbound"
)

// ErrUnavailable is wrapped by every error that means a verifier could not answer, as against a bad proof.
// Such an error may name internal addresses: log it, and tell the requester only to try again.
var ErrUnavailable = errors.New("verifier unavailable")

const (
	callTimeout = 5 * time.Second
	cacheLife   = 5 * time.Minute // how long a withdrawn key may still be trusted
	fetchEvery  = 10 * time.Second
	fetchBurst  = 5
)

func unavailable(err error) error { return fmt.Errorf("%w: %w", ErrUnavailable, err) }

// oauthError is an answer that is not a success, with any code of RFC 6749 §5.2.
type oauthError struct {
	Code   string `json:"error"`
	status error
}

func (e oauthError) Error() string { return e.status.Error() }

// call asks a configured URL for something, which what names in an error, and decodes the answer. Any failure is ErrUnavailable.
func call(client *http.Client, req *http.Request, what string, out any) error {
	req.Header.Set("Accept", "application/json, */*;q=0.1")
	answer, err := outbound.Do(client, req)
	if err == nil && answer.Err() != nil {
		failure := oauthError{status: answer.Err()}
		_ = json.Unmarshal(answer.Body, &failure) // an answer that is not OAuth's has no code
		err = failure
	}
	if err == nil {
		err = json.Unmarshal(answer.Body, out)
	}
	if err != nil {
		return unavailable(fmt.Errorf("fetching %s: %w", what, err))
	}
	return nil
}

func get(ctx context.Context, client *http.Client, url, what string, out any) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return unavailable(outbound.Scrub(err))
	}
	return call(client, req, what, out)
}

// cache holds a document fetched on first use. Strangers can cause fetches, so their rate is bounded.
type cache[T any] struct {
	fetch   func(context.Context, time.Time) (T, error)
	limit   *rate.Limiter
	flight  singleflight.Group
	held    atomic.Pointer[fetched[T]]
	lastErr error // touched only inside flight
}

type fetched[T any] struct {
	value T
	at    time.Time
}

func newCache[T any](fetch func(context.Context, time.Time) (T, error)) *cache[T] {
	return &cache[T]{fetch: fetch, limit: rate.NewLimiter(rate.Every(fetchEvery), fetchBurst)}
}

// current returns the held value unless it is too old. A failed fetch neither drops it nor extends its life.
func (c *cache[T]) current(now time.Time) (value T, ok bool) {
	if held := c.held.Load(); held != nil && now.Sub(held.at).Abs() < cacheLife {
		return held.value, true
	}
	return value, false
}

func (c *cache[T]) get(ctx context.Context, now time.Time) (T, error) {
	if value, ok := c.current(now); ok {
		return value, nil
	}
	return c.refresh(ctx, now)
}

// refresh fetches again or, past the rate limit, repeats the latest outcome.
func (c *cache[T]) refresh(ctx context.Context, now time.Time) (value T, err error) {
	done := c.flight.DoChan("", func() (any, error) {
		if c.limit.AllowN(now, 1) {
			// Others share this fetch, so one caller's giving up must not end it.
			var got T
			if got, c.lastErr = c.fetch(context.WithoutCancel(ctx), now); c.lastErr == nil {
				c.held.Store(&fetched[T]{got, now})
			}
		}
		return nil, c.lastErr
	})
	select {
	case <-ctx.Done():
		return value, unavailable(ctx.Err())
	case result := <-done:
		if result.Err != nil {
			return value, result.Err
		}
	}
	value, ok := c.current(now)
	if !ok {
		return value, unavailable(errors.New("asked too often; try again shortly"))
	}
	return value, nil
}
