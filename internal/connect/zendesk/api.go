package zendesk

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/handfast/handfast/internal/connect/outbound"
)

var errNotFound = errors.New("zendesk: not found")

type api struct {
	base   *url.URL
	client *http.Client
}

type request struct {
	method, path   string
	query          url.Values
	body           any
	idempotencyKey string
	quotable       bool // it holds nothing of a case, so that a refusal of it may be quoted
}

// call reads the answer into result.
func (a *api) call(ctx context.Context, r request, result any) error {
	answer, err := a.send(ctx, r)
	if err != nil {
		return fmt.Errorf("zendesk: %w", err)
	}
	if answer.Status == http.StatusNotFound {
		return errNotFound
	}
	if r.quotable && answer.Status == http.StatusUnprocessableEntity {
		return fmt.Errorf("zendesk: %w: %.500q", answer.Err(), reasons(answer.Body))
	}
	if err := read(answer, result); err != nil {
		return fmt.Errorf("zendesk: %w", err)
	}
	return nil
}

// reasons reads why a record is invalid, such as "Assignee: is required when solving a ticket".
func reasons(body []byte) string {
	var refusal struct {
		Details map[string][]struct {
			Description string `json:"description"`
		} `json:"details"`
	}
	_ = json.Unmarshal(body, &refusal) // the status is reported with or without them
	var all []string
	for _, problems := range refusal.Details {
		for _, problem := range problems {
			all = append(all, problem.Description)
		}
	}
	slices.Sort(all)
	return strings.Join(all, "; ")
}

// grant gets tokens under the client credentials grant, which Zendesk takes as JSON and not as a form.
func (a *api) grant(clientID, clientSecret, scope string) outbound.Grant {
	const lifetime = time.Hour
	asked := request{method: http.MethodPost, path: "/oauth/tokens", body: struct {
		GrantType    string  `json:"grant_type"`
		ClientID     string  `json:"client_id"`
		ClientSecret string  `json:"client_secret"`
		Scope        string  `json:"scope"`
		ExpiresIn    float64 `json:"expires_in"`
	}{"client_credentials", clientID, clientSecret, scope, lifetime.Seconds()}}
	return func(ctx context.Context) (string, time.Duration, error) {
		answer, err := a.send(ctx, asked)
		if err != nil {
			return "", 0, err
		}
		var granted struct {
			AccessToken string `json:"access_token"`
		}
		err = read(answer, &granted)
		return granted.AccessToken, lifetime, err
	}
}

func (a *api) send(ctx context.Context, r request) (answer outbound.Answer, err error) {
	var body []byte
	if r.body != nil {
		if body, err = json.Marshal(r.body); err != nil {
			return answer, err
		}
	}
	endpoint := url.URL{Scheme: a.base.Scheme, Host: a.base.Host, Path: r.path, RawQuery: r.query.Encode()}
	req, err := http.NewRequestWithContext(ctx, r.method, endpoint.String(), bytes.NewReader(body))
	if err != nil {
		return answer, outbound.Scrub(err)
	}
	req.Header.Set("Accept", "application/json")
	req.Header.Set("Content-Type", "application/json")
	if r.idempotencyKey != "" {
		req.Header.Set("Idempotency-Key", r.idempotencyKey)
	}
	return outbound.Do(a.client, req)
}

func read(answer outbound.Answer, result any) error {
	if err := answer.Err(); err != nil {
		return err
	}
	if json.Unmarshal(answer.Body, result) != nil {
		return errors.New("the answer is not the JSON that was expected")
	}
	return nil
}
