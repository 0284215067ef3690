package outbound

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/handfast/handfast/internal/connect"
)

// Answer is a response that has been read to its end.
type Answer struct {
	Status int
	Header http.Header
	Body   []byte
}

// Do makes one exchange. Its errors name neither the URL nor anything that was sent.
func Do(client *http.Client, req *http.Request) (Answer, error) {
	resp, err := client.Do(req)
	if err != nil {
		return Answer{}, Scrub(err)
	}
	defer resp.Body.Close()
	content, err := io.ReadAll(resp.Body)
	if err != nil {
		return Answer{}, fmt.Errorf("reading the answer: %w", err)
	}
	// PHP sends a byte order mark if any one of a site's files has one.
	return Answer{resp.StatusCode, resp.Header, bytes.TrimLeft(content, "\uFEFF")}, nil
}

// PostJSON is [Do] for a POST of JSON, with any further headers.
func PostJSON(ctx context.Context, client *http.Client, to *url.URL, body []byte, headers map[string]string) (Answer, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, to.String(), bytes.NewReader(body))
	if err != nil {
		return Answer{}, NotSent(Scrub(err))
	}
	req.Header.Set("Content-Type", "application/json")
	for name, value := range headers {
		req.Header.Set(name, value)
	}
	return Do(client, req)
}

// Err is nil for a 2xx answer and a [connect.BusyError] for 429. It never quotes the body.
func (a Answer) Err() error {
	switch {
	case a.Status/100 == 2:
		return nil
	case a.Status == http.StatusTooManyRequests:
		return &connect.BusyError{RetryAfter: RetryAfter(a.Header.Get("Retry-After"))}
	case a.Status/100 == 3:
		return fmt.Errorf("the answer is a redirect (HTTP %d), which is never followed; configure the final URL", a.Status)
	}
	return fmt.Errorf("the answer is HTTP %d %s", a.Status, http.StatusText(a.Status))
}

// RetryAfter reads either form of the header, and keeps the wait between a second and an hour.
func RetryAfter(header string) time.Duration {
	wait := 10 * time.Second
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil {
		wait = time.Duration(seconds) * time.Second
	} else if at, err := http.ParseTime(header); err == nil {
		wait = time.Until(at)
	}
	return min(max(wait, time.Second), time.Hour)
}
