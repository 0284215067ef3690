package evidence

import (
	"context"
	"crypto"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/internal/evidence/botauth"
	"github.com/handfast/handfast/internal/evidence/jws"
	"github.com/handfast/handfast/internal/evidence/proof"
)

const maxKeys = 100

type keySet []publishedKey

type publishedKey struct {
	jose.JSONWebKey
	thumbprint string // RFC 7638
	span       keySpan
}

// keySpan is when a key may be used. Only the directories of Web Bot Auth give one.
type keySpan struct {
	NotBefore float64 `json:"nbf"`
	Expiry    float64 `json:"exp"`
}

func (s keySpan) includes(now time.Time) bool {
	at := func(n float64) time.Time {
		if n > 1e11 { // some directories count in milliseconds
			return time.UnixMilli(int64(n))
		}
		return time.Unix(int64(n), 0)
	}
	return !now.Before(at(s.NotBefore)) && (s.Expiry == 0 || now.Before(at(s.Expiry)))
}

// keysAt returns a cache of the keys at a configured URL.
func keysAt(client *http.Client, url string) *cache[keySet] {
	return newCache(func(ctx context.Context, _ time.Time) (keySet, error) { return fetchKeys(ctx, client, url) })
}

// fetchKeys reads a JWKS, leaving out keys that are not fit for checking signatures (RFC 7517 §5).
func fetchKeys(ctx context.Context, client *http.Client, url string) (keySet, error) {
	var document struct {
		Keys []jsontext.Value `json:"keys"`
	}
	if err := get(ctx, client, url, "the signing keys", &document); err != nil {
		return nil, err
	}
	if len(document.Keys) > maxKeys {
		return nil, unavailable(fmt.Errorf("the JWKS lists %d keys; the limit is %d", len(document.Keys), maxKeys))
	}
	var keys keySet
	for _, raw := range document.Keys {
		var key publishedKey
		if key.UnmarshalJSON(raw) != nil || json.Unmarshal(raw, &key.span) != nil || key.Use != "" && key.Use != "sig" {
			continue
		}
		var err error
		if key.thumbprint, err = proof.Thumbprint(key.Key); err == nil { // it refuses a private or weak key
			keys = append(keys, key)
		}
	}
	if len(keys) == 0 {
		return nil, unavailable(errors.New("the JWKS lists no usable signing key"))
	}
	return keys, nil
}

// namedBy returns the current key that a signature names, or nil. A thumbprint names a key anywhere.
// A short ID, such as Google uses, means something only in the directory that the signature points to.
func (keys keySet) namedBy(s botauth.Signature, now time.Time) crypto.PublicKey {
	for _, key := range keys {
		if (key.thumbprint == s.KeyID || s.Agent != "" && key.KeyID == s.KeyID) && key.span.includes(now) {
			return key.Key
		}
	}
	return nil
}

// signed reports whether one of the keys made the signature. Keys and URLs in the token play no part.
func (keys keySet) signed(token *jose.JSONWebSignature) bool {
	header := token.Signatures[0].Protected
	for _, key := range keys {
		if header.KeyID != "" && header.KeyID != key.KeyID || key.Algorithm != "" && !jws.SameAlgorithm(key.Algorithm, header.Algorithm) {
			continue
		}
		if _, err := jws.Verify(token, key.Key); err == nil {
			return true
		}
	}
	return false
}

// checkSignature tries the held keys, and then fresh ones in case the issuer has rotated them.
func checkSignature(ctx context.Context, keys *cache[keySet], token *jose.JSONWebSignature, now time.Time) error {
	if held, ok := keys.current(now); ok && held.signed(token) {
		return nil
	}
	fresh, err := keys.refresh(ctx, now)
	if err != nil {
		return err
	}
	if !fresh.signed(token) {
		return errors.New("it is not signed by any key that its issuer publishes")
	}
	return nil
}
