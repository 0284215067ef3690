package page

import (
	"crypto/aes"
	"crypto/cipher"
	"encoding/base64"
	"net/http"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/values"
)

// Cookie keeps a value in a browser, which can neither read it, change it nor keep it past its lifetime.
type Cookie[T any] struct {
	kit      *Kit
	name     string
	lifetime time.Duration
}

// NewCookie returns the cookie for a purpose, which is its name and selects its key: letters, digits and "_" only.
func NewCookie[T any](k *Kit, purpose string, lifetime time.Duration) *Cookie[T] {
	name := "handfast_" + purpose
	if k.secure {
		name = "__Host-" + name // a sibling host cannot set it
	}
	return &Cookie[T]{k, name, lifetime}
}

type sealed[T any] struct {
	Value   T         `json:"value"`
	Expires time.Time `json:"expires"`
}

// Set stores a value. T must be a type that JSON can hold.
func (c *Cookie[T]) Set(w http.ResponseWriter, value T) {
	plain, err := json.Marshal(sealed[T]{value, c.kit.gate.Now().Add(c.lifetime)})
	if err != nil {
		c.kit.log.Error("a cookie could not be set", "cookie", c.name, "error", err)
		c.Clear(w)
		return
	}
	c.write(w, base64.RawURLEncoding.EncodeToString(c.cipher().Seal(nil, nil, plain, nil)), int(c.lifetime.Seconds()))
}

// Get returns the value, if the browser sent one that is ours and has not expired.
func (c *Cookie[T]) Get(r *http.Request) (value T, ok bool) {
	cookie, err := r.Cookie(c.name)
	if err != nil {
		return value, false
	}
	box, err := base64.RawURLEncoding.DecodeString(cookie.Value)
	if err != nil {
		return value, false
	}
	var s sealed[T]
	plain, err := c.cipher().Open(nil, nil, box, nil)
	if err != nil || json.Unmarshal(plain, &s) != nil || !c.kit.gate.Now().Before(s.Expires) {
		return value, false
	}
	return s.Value, true
}

// Clear has the browser forget the value.
func (c *Cookie[T]) Clear(w http.ResponseWriter) { c.write(w, "", -1) }

// member returns one of a family of cookies, so that tabs which share a browser do not overwrite each other's.
func (c *Cookie[T]) member(key string) *Cookie[T] {
	return &Cookie[T]{c.kit, c.name + "_" + ident.Digest([]byte(key))[:12], c.lifetime}
}

// makeRoom has the browser forget the oldest cookies of a family, so that it holds at most limit once another is set.
// Browsers send the oldest first.
func (c *Cookie[T]) makeRoom(w http.ResponseWriter, r *http.Request, limit int) {
	family := values.Filter(r.Cookies(), func(held *http.Cookie) bool { return strings.HasPrefix(held.Name, c.name+"_") })
	for _, old := range family[:max(len(family)+1-limit, 0)] {
		(&Cookie[T]{kit: c.kit, name: old.Name}).Clear(w)
	}
}

func (c *Cookie[T]) write(w http.ResponseWriter, value string, maxAge int) {
	// SameSite is Lax, because people arrive from other sites: by the URL that their agent gave them, and back from the provider.
	http.SetCookie(w, &http.Cookie{Name: c.name, Value: value, Path: "/", MaxAge: maxAge,
		HttpOnly: true, Secure: c.kit.secure, SameSite: http.SameSiteLaxMode})
}

func (c *Cookie[T]) cipher() cipher.AEAD { return aead(c.kit.gate.Key("cookie " + c.name)) }

func aead(key []byte) cipher.AEAD {
	// Neither call can fail with a key of 32 bytes.
	block, _ := aes.NewCipher(key)
	box, _ := cipher.NewGCMWithRandomNonce(block)
	return box
}
