package server

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/handfast/handfast/internal/say"
	"golang.org/x/sync/semaphore"
)

// Parsing a body can take a hundred times its size in memory. So its cost is estimated from its bytes and JSON values, and
// the request waits its turn: until that much of a pool is free. A body of up to ordinaryCost does not wait. Those of up to
// middlingCost have a pool of their own, so that they never wait behind the largest.
const (
	smallBody   = 16 << 10 // can be read without a turn
	largestBody = 1 << 20  // no door takes more
	maxValues   = 10_000   // in one JSON body

	costPerByte  = 8
	costPerValue = 700
	ordinaryCost = 48 << 10
	middlingCost = 512 << 10
	poolSize     = 8 << 20

	longestTurn = 5 * time.Second // then its share of the pool is freed: a call that takes longer is no longer parsing
)

// bodies bounds the memory that the bodies of all requests in progress can take, whichever door they are for.
type bodies struct {
	held            *semaphore.Weighted // for the bytes of bodies that are not small
	middling, heavy *semaphore.Weighted // for the cost of parsing
	patience        time.Duration
}

func newBodies() *bodies {
	pool := func() *semaphore.Weighted { return semaphore.NewWeighted(poolSize) }
	return &bodies{held: pool(), middling: pool(), heavy: pool(), patience: 10 * time.Second}
}

// refusal is the server's own answer to a request that it gives to no door.
type refusal struct {
	status int
	detail say.Message
}

var (
	tooBusy    = &refusal{http.StatusTooManyRequests, "Too many large requests are in progress. Nothing was changed: try later."}
	cutShort   = &refusal{http.StatusBadRequest, "The body did not arrive whole. Send it again."}
	tooComplex = &refusal{http.StatusRequestEntityTooLarge, say.Message(fmt.Sprintf("The body has more than %d JSON values. Shorten it.", maxValues))}
)

// serve reads a request's body, and calls next when it is that body's turn. Each door has its own limit on size.
func (b *bodies) serve(x *exchange, r *http.Request, next http.Handler) *refusal {
	if r.ContentLength == 0 {
		next.ServeHTTP(x, r)
		return nil
	}
	size := r.ContentLength
	if size < 0 || size > largestBody {
		size = largestBody + 1
	}
	body, err := readUpTo(r.Body, nil, min(size, smallBody))
	if err == nil && len(body) == smallBody && size > smallBody {
		if !b.await(r.Context(), b.held, size) {
			return tooBusy
		}
		defer b.held.Release(size)
		body, err = readUpTo(r.Body, body, size)
	}
	if err != nil {
		return cutShort
	}
	marks := countMarks(body)
	if marks > maxValues && hasTooManyValues(body) {
		return tooComplex
	}
	if cost := min(costPerByte*int64(len(body))+costPerValue*marks, poolSize); cost > ordinaryCost {
		pool := b.middling
		if cost > middlingCost {
			pool = b.heavy
		}
		if !b.await(r.Context(), pool, cost) {
			return tooBusy
		}
		release := sync.OnceFunc(func() { pool.Release(cost) })
		defer time.AfterFunc(longestTurn, release).Stop()
		defer release()
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	next.ServeHTTP(x, r)
	return nil
}

func (b *bodies) await(ctx context.Context, pool *semaphore.Weighted, n int64) bool {
	ctx, cancel := context.WithTimeout(ctx, b.patience)
	defer cancel()
	return pool.Acquire(ctx, n) == nil
}

// readUpTo adds to what has been read until there are size bytes, or no more.
func readUpTo(from io.Reader, read []byte, size int64) ([]byte, error) {
	body := bytes.NewBuffer(append(make([]byte, 0, size+bytes.MinRead), read...))
	_, err := body.ReadFrom(io.LimitReader(from, size-int64(len(read))))
	return body.Bytes(), err
}

// countMarks is at least the number of JSON values in a body, even of those in a document that is quoted inside it.
func countMarks(body []byte) (n int64) {
	for _, mark := range []string{",", "{", "[", `\u00`} {
		n += int64(bytes.Count(body, []byte(mark)))
	}
	return n
}

func hasTooManyValues(body []byte) bool {
	in := jsontext.NewDecoder(bytes.NewBuffer(body), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for values := 0; values <= maxValues; {
		within, read := in.StackIndex(in.StackDepth())
		token, err := in.ReadToken()
		if err != nil {
			return false // its door will say what is wrong
		}
		if isName := within == '{' && read%2 == 0; !isName && token.Kind() != ']' {
			values++
		}
	}
	return true
}
