// Package passkey enrols account holders' passkeys, and checks that one has signed for exactly what was asked.
// Software can pass for an authenticator, so a key is only as good as its enrolment.
package passkey

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/go-webauthn/webauthn/protocol"
	"github.com/go-webauthn/webauthn/webauthn"

	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/values"
)

// Possible reports whether browsers will make passkeys for a base URL. It needs a name, and HTTPS unless that is localhost.
func Possible(baseURL string) bool {
	u, err := url.Parse(baseURL)
	if err != nil {
		return false
	}
	_, notAnAddress := netip.ParseAddr(u.Hostname())
	return notAnAddress != nil && protocol.ValidateRPID(u.Hostname()) == nil &&
		(u.Scheme == "https" || strings.HasSuffix("."+u.Hostname(), ".localhost"))
}

// AtLocalhost returns a base URL with that name in place of the address that it stands for.
func AtLocalhost(baseURL string) string {
	return strings.NewReplacer("//127.0.0.1:", "//localhost:", "//[::1]:", "//localhost:").Replace(baseURL)
}

// Party is the relying party: one tenant's site.
type Party struct {
	BaseURL, Name string
	Secret        []byte // signs challenges, so that none is stored until it is used
	Log           *slog.Logger
}

func (p Party) ceremonies() (*webauthn.WebAuthn, error) {
	if !Possible(p.BaseURL) {
		return nil, refuse.Conflict.Tell("Passkeys cannot be used at this address.")
	}
	u, _ := url.Parse(p.BaseURL) // Possible has parsed it
	return webauthn.New(&webauthn.Config{RPID: u.Hostname(), RPDisplayName: p.Name, RPOrigins: []string{u.Scheme + "://" + u.Host},
		// Safari reports on extensions that nobody asked for. We read none of them.
		ExtensionsUnsolicitedOutputPolicy: protocol.UnsolicitedOutputPolicyIgnore,
		AuthenticatorSelection: protocol.AuthenticatorSelection{UserVerification: protocol.VerificationRequired,
			ResidentKey: protocol.ResidentKeyRequirementPreferred}})
}

const (
	challengeLifetime = 5 * time.Minute
	nonceSize         = 32
	headSize          = nonceSize + 8 // with the time at which it ends
)

// challenge is random bytes, its end, and a signature over those, the account and what the key is to agree to.
func (a Account) challenge(about any) []byte {
	head := make([]byte, nonceSize, headSize)
	rand.Read(head)
	return a.signed(binary.BigEndian.AppendUint64(head, uint64(a.Now.Add(challengeLifetime).Unix())), about) //nolint:gosec // after 1970
}

func (a Account) signed(head []byte, about any) []byte {
	mac := hmac.New(sha256.New, a.Party.Secret)
	mac.Write(ident.Encode([]any{head, a.ID, about}))
	return mac.Sum(slices.Clone(head))
}

// spend takes a challenge once, if it is ours, is current and was made for the same thing.
func (a Account) spend(encoded string, about any) ([]byte, error) {
	challenge, err := base64.RawURLEncoding.DecodeString(encoded)
	if err != nil || len(challenge) < headSize || !hmac.Equal(challenge, a.signed(challenge[:headSize], about)) {
		return nil, a.Party.refuse(errors.New("its challenge was made for other terms, or not by us"))
	}
	ends, name := time.Unix(int64(binary.BigEndian.Uint64(challenge[nonceSize:])), 0), ident.Digest(challenge)[:32] //nolint:gosec // we wrote it
	if !a.Now.Before(ends) || !a.Spent[name].IsZero() {
		return nil, a.Party.refuse(errors.New("its challenge has been used, or is more than five minutes old"))
	}
	values.Set(&a.Spent, name, ends)
	return challenge, nil
}

// refuse tells the operator why a passkey failed. The person could do nothing with that, and a forger could.
func (p Party) refuse(cause error) error {
	if detailed, ok := errors.AsType[*protocol.Error](cause); ok && detailed.DevInfo != "" {
		cause = fmt.Errorf("%w: %s", cause, detailed.DevInfo)
	}
	p.Log.Warn("a passkey was not accepted", "cause", fmt.Sprintf("%.300s", cause))
	return refuse.Forbidden.Tell("We could not accept that passkey for this, so nothing was changed. Try again.")
}

// Prompt is the refusal of a step that a passkey would allow. It holds what a browser needs in order to ask for one.
type Prompt struct {
	Create *protocol.PublicKeyCredentialCreationOptions `json:"create,omitempty"`
	Get    *protocol.PublicKeyCredentialRequestOptions  `json:"get,omitempty"`
}

func (p *Prompt) Error() string { return p.Unwrap().Error() }

// Unwrap gives the refusal for a caller that cannot use a passkey.
func (*Prompt) Unwrap() error {
	return refuse.Forbidden.Tell("This needs your passkey, so nothing was changed. Open the page again, in a browser that runs JavaScript.")
}
