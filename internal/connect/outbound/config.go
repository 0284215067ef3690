package outbound

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// CheckURL parses a configured URL. Its errors do not repeat the URL, which can hold a secret.
func CheckURL(raw string) (*url.URL, error) { return PlainHosts(nil).checkURL(raw) }

func (h PlainHosts) checkURL(raw string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(raw))
	switch {
	case err != nil || u.Hostname() == "":
		return nil, errors.New("want an absolute URL, such as https://api.example.com/v1")
	case u.User != nil:
		return nil, errors.New("want a URL without a user name or password")
	case u.Fragment != "":
		return nil, errors.New("want a URL without a #fragment")
	}
	if err := h.check(u); err != nil {
		return nil, err
	}
	return u, nil
}

// Open checks a connector's url and timeout fields, and returns its URL and a client.
// A zero timeout means ten seconds.
func Open(rawURL string, timeout time.Duration) (*url.URL, *http.Client, error) {
	return PlainHosts(nil).Open(rawURL, timeout)
}

// Open is the package's [Open], for a URL that may be plain HTTP to one of the hosts.
func (h PlainHosts) Open(rawURL string, timeout time.Duration) (*url.URL, *http.Client, error) {
	u, timeout, err := h.checkEndpoint(rawURL, timeout)
	if err != nil {
		return nil, nil, err
	}
	return u, h.client(timeout, nil), nil
}

func (h PlainHosts) checkEndpoint(rawURL string, timeout time.Duration) (*url.URL, time.Duration, error) {
	u, err := h.checkURL(rawURL)
	if err != nil {
		return nil, 0, fmt.Errorf("url: %w", err)
	}
	if timeout == 0 {
		timeout = 10 * time.Second
	}
	if timeout < 10*time.Millisecond || timeout > time.Minute {
		return nil, 0, fmt.Errorf("timeout: %s is out of range; want 10ms to 1m", timeout)
	}
	return u, timeout, nil
}
