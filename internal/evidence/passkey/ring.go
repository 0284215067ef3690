package passkey

import (
	"crypto/rand"
	"crypto/sha256"
	"slices"
	"strings"
	"time"

	"github.com/go-webauthn/webauthn/protocol"
	"github.com/go-webauthn/webauthn/webauthn"

	"github.com/handfast/handfast/internal/due"
	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/values"
)

// Ring is the stored record of one account's passkeys.
type Ring struct {
	Keys       []*Key               `json:"keys,omitzero"`
	Invitation *Invitation          `json:"invitation,omitzero"`
	Spent      map[string]time.Time `json:"spent,omitzero"` // challenges, until each would have ended
}

// Key is one passkey.
type Key struct {
	Enrolled
	Credential     []byte    `json:"credential"`
	PublicKey      []byte    `json:"public_key"`
	Transports     []string  `json:"transports,omitzero"`
	BackupEligible bool      `json:"backup_eligible,omitzero"`
	Count          uint32    `json:"count,omitzero"`
	UsedAt         time.Time `json:"used_at,omitzero"`
	Restore        string    `json:"restore,omitzero"`
}

// Enrolled names a key and says why it is trusted. The log keeps it with each use.
type Enrolled struct {
	ID        string    `json:"passkey"`
	At        time.Time `json:"enrolled_at"`
	Staff     string    `json:"checked_by,omitzero"` // empty after a strong sign-in
	Basis     string    `json:"basis"`               // their check, or that sign-in
	Simulated bool      `json:"simulated,omitzero"`
}

// Invitation lets a person whom staff have checked enrol one key. Its code keeps an agent that has their password
// from getting there first.
type Invitation struct {
	CodeDigest string    `json:"code_digest"`
	Staff      string    `json:"staff"`
	Basis      string    `json:"basis"`
	Until      time.Time `json:"until"`
	Restore    string    `json:"restore,omitzero"`
}

// Tidy drops what has outlived its purpose, and says when to look again and whether anything is left.
func (r *Ring) Tidy(now time.Time) (next time.Time, keep bool) {
	if r.Invitation != nil && due.Reached(now, r.Invitation.Until) {
		r.Invitation = nil
	}
	next = due.Earliest(due.DropExpired(r.Spent, now), values.OrZero(r.Invitation).Until)
	return next, len(r.Keys) > 0 || !next.IsZero()
}

// Account is one account's ring, at one moment.
type Account struct {
	*Ring
	Party Party
	ID    string
	Now   time.Time
	// Restore names the latest restore from a backup, if any. The backup may have held a key that was later removed,
	// so a key or an invitation counts only if it was made since.
	Restore string
}

// Usable returns the keys that count.
func (a Account) Usable() []*Key {
	return values.Filter(a.Keys, func(k *Key) bool { return k.Restore == a.Restore })
}

// invitationLifetime is long enough for a telephone call.
const invitationLifetime = 30 * time.Minute

// Invite records that a member of staff has checked the account holder, and returns a code for them to read out.
func (a Account) Invite(staff, basis string) (code string, err error) {
	if _, err := a.Party.ceremonies(); err != nil {
		return "", err
	}
	if err := refuse.UnlessText("How you checked who they are", basis); err != nil {
		return "", err
	}
	code = rand.Text()[:12]
	a.Invitation = &Invitation{ident.Digest([]byte(code)), staff, basis, a.Now.Add(invitationLifetime), a.Restore}
	return code[:4] + "-" + code[4:8] + "-" + code[8:], nil
}

// misheard mends what people do to a code that they hear. Its alphabet has no 0, 1 or 8.
var misheard = strings.NewReplacer("-", "", " ", "", "0", "O", "1", "I", "8", "B")

// Invited returns the grounds for an enrolment, if a code is the invitation's.
func (a Account) Invited(code string) (Enrolled, error) {
	i := a.Invitation
	if i == nil || due.Reached(a.Now, i.Until) || i.Restore != a.Restore || !ident.Matches(misheard.Replace(strings.ToUpper(code)), i.CodeDigest) {
		return Enrolled{}, refuse.Forbidden.Tell("That is not a current code for this account. Check it, or ask our staff for a new one.")
	}
	return Enrolled{Staff: i.Staff, Basis: i.Basis}, nil
}

// Remove ends a key at once.
func (a Account) Remove(id string) (Enrolled, error) {
	i := slices.IndexFunc(a.Keys, func(k *Key) bool { return k.ID == id })
	if i < 0 {
		return Enrolled{}, refuse.NotFound.Tell("This account has no such passkey.")
	}
	removed := a.Keys[i].Enrolled
	a.Keys = slices.Delete(a.Keys, i, i+1)
	return removed, nil
}

// user is an Account as the library wants it.
type user struct {
	Account
	synced bool // what the key that is signing now says of itself
}

func (u user) WebAuthnID() []byte {
	handle := sha256.Sum256([]byte(u.ID))
	return handle[:]
}

func (u user) WebAuthnName() string        { return u.ID }
func (u user) WebAuthnDisplayName() string { return u.ID }

func (u user) WebAuthnCredentials() (all []webauthn.Credential) {
	for _, k := range u.Usable() {
		c := webauthn.Credential{ID: k.Credential, PublicKey: k.PublicKey, Authenticator: webauthn.Authenticator{SignCount: k.Count},
			Flags: webauthn.CredentialFlags{UserPresent: true, UserVerified: true, BackupEligible: u.synced}}
		for _, transport := range k.Transports {
			c.Transport = append(c.Transport, protocol.AuthenticatorTransport(transport))
		}
		all = append(all, c)
	}
	return all
}
