package outbound

import (
	"context"
	"encoding/base64"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// Signer makes and checks Standard Webhooks signatures.
type Signer struct{ hook *webhooks.Webhook }

// NewSigner reads a connector's secret field.
func NewSigner(secret string) (Signer, error) {
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(strings.TrimSpace(secret), "whsec_"))
	if err != nil || len(key) < 24 || len(key) > 64 {
		return Signer{}, errors.New(`secret: want 24 to 64 random bytes in base64, with or without "whsec_" in front; ` +
			"make one with: openssl rand -base64 32")
	}
	hook, err := webhooks.NewWebhookRaw(key)
	return Signer{hook}, err
}

// Post sends JSON, signed as of now.
func (s Signer) Post(ctx context.Context, client *http.Client, to *url.URL, id string, body []byte) (Answer, error) {
	now := time.Now()
	signature, err := s.hook.Sign(id, now, body)
	if err != nil {
		return Answer{}, NotSent(err)
	}
	return PostJSON(ctx, client, to, body, map[string]string{
		webhooks.HeaderWebhookID:        id,
		webhooks.HeaderWebhookTimestamp: strconv.FormatInt(now.Unix(), 10),
		webhooks.HeaderWebhookSignature: signature,
	})
}

// Verify checks a message's signature, and that it was made within five minutes of now.
func (s Signer) Verify(body []byte, header http.Header) error { return s.hook.Verify(body, header) }
