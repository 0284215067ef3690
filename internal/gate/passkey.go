package gate

import (
	"cmp"
	"context"
	"sync"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/casefile/approver"
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/evidence/passkey"
	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/staff"
	"github.com/handfast/handfast/internal/txn"
	"github.com/handfast/handfast/internal/values"
	"github.com/handfast/handfast/internal/view"
)

const kindPasskeys = "passkeys"

// WithPasskey is the caller with their browser's answer to a passkey.Prompt.
func (c Caller) WithPasskey(response string) Caller {
	c.passkey = response
	return c
}

func (s *step) passkeys(account string) passkey.Account {
	return passkey.Account{Ring: txn.Load[passkey.Ring](s.tx, kindPasskeys, account), ID: account, Now: s.Now, Restore: s.Records.Control().Restore,
		Party: passkey.Party{BaseURL: s.gate.cfg.passkeyURL(), Name: s.Policy.CompanyName, Secret: s.gate.Key("passkey"), Log: s.gate.cfg.Log}}
}

// means says what the signed-in person can commit with now.
func (s *step) means() view.Means {
	in := s.signIn()
	switch {
	case in.Check(s.Now) == nil:
		return view.OwnSignIn
	case s.gate.cfg.hasPasskeys() && len(s.passkeys(s.Actor.ID).Usable()) > 0:
		return view.OwnPasskey
	case in.Strong:
		return view.OwnSignIn // they are asked to sign in again
	}
	return view.NoMeans
}

func (s *step) byPasskey(about []any) casefile.Way {
	return approver.Passkey{SignIn: s.signIn(), Verify: sync.OnceValues(func() (any, error) {
		keys := s.passkeys(s.Actor.ID)
		s.tx.Save(keys.Ring)
		return keys.Check([]any{s.Case.ID, about}, s.caller.passkey)
	})}
}

// passkeyState is all that staff should have seen before they give out a code.
func (s *step) passkeyState(keys passkey.Account) string {
	parts := []any{s.AccountState(keys.ID), values.OrZero(keys.Invitation).CodeDigest}
	for _, k := range keys.Keys {
		parts = append(parts, k.ID)
	}
	return ident.Fingerprint(parts)
}

// Passkeys shows staff any account's passkeys, and a signed-in person their own.
func (g *Gate) Passkeys(ctx context.Context, caller Caller, account string) (v view.Passkeys, err error) {
	err = g.read(ctx, caller, holdersWord, func(s *step) error {
		account, err := s.accountMeant(account)
		if err == nil && g.cfg.hasPasskeys() {
			v = view.Passkeys{Possible: true, Keys: s.passkeys(account).Usable(), NeedsCode: caller.person != nil && !s.signIn().Strong,
				State: s.passkeyState(s.passkeys(account))}
		}
		return err
	})
	return v, err
}

// AllowPasskey records that staff have checked who the account holder is, and returns the code with which they can enrol one key.
func (g *Gate) AllowPasskey(ctx context.Context, caller Caller, account, basis string) (code string, err error) {
	if caller.member == nil {
		return "", staff.ErrNotStaff
	}
	err = g.changePasskeys(ctx, caller, staffOnly, account, "Checked the account holder, and allowed a passkey.",
		func(s *step, keys passkey.Account) (_ passkey.Enrolled, err error) {
			if err := s.checkState(s.passkeyState(keys)); err != nil {
				return passkey.Enrolled{}, err
			}
			code, err = keys.Invite(cmp.Or(s.Actor.Name, s.Actor.ID), basis)
			return passkey.Enrolled{Staff: s.Actor.ID, Basis: basis}, err
		})
	return code, err
}

// EnrolPasskey adds a key to a person's own account, after a strong sign-in or with the code from a staff check.
func (g *Gate) EnrolPasskey(ctx context.Context, caller Caller, code string) error {
	if caller.person == nil {
		return casefile.ErrNotHolder
	}
	return g.changePasskeys(ctx, caller, personOnly, "", "Enrolled a passkey.", func(s *step, keys passkey.Account) (passkey.Enrolled, error) {
		in := s.signIn()
		grounds, err := passkey.Enrolled{Basis: "A strong sign-in at " + in.Issuer}, in.Check(s.Now)
		if code != "" {
			grounds, err = keys.Invited(code)
		}
		if err != nil {
			return grounds, err
		}
		grounds.Simulated = in.Simulated
		return keys.Enrol(grounds, caller.passkey)
	})
}

// RemovePasskey ends a key at once. The account holder or staff may.
func (g *Gate) RemovePasskey(ctx context.Context, caller Caller, account, id string) error {
	return g.changePasskeys(ctx, caller, holdersWord.toStop(), account, "Removed a passkey.",
		func(_ *step, keys passkey.Account) (passkey.Enrolled, error) { return keys.Remove(id) })
}

func (g *Gate) changePasskeys(ctx context.Context, caller Caller, a access, account, text string,
	change func(*step, passkey.Account) (passkey.Enrolled, error)) error {
	return g.onAccount(ctx, caller, a, account, func(s *step, account string) error {
		if err := caller.needRole(staff.Care); err != nil {
			return err
		}
		keys := s.passkeys(account)
		key, err := change(s, keys)
		s.tx.Save(keys.Ring)
		s.tx.Log(event.Event{Stream: kindPasskeys, Kind: event.Passkey, EraseAt: s.Now.Add(s.Policy.Retention.Executed.Period),
			Body: ident.Encode(event.Note[any]{By: s.Actor, Text: text, Quote: account, Data: key})})
		return err
	})
}
