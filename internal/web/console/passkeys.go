package console

import (
	"net/url"

	"github.com/handfast/handfast/internal/evidence/passkey"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/staff"
)

// passkeyCard is an account's passkeys, with the forms that allow and remove them.
type passkeyCard struct {
	Keys  []passkeyRow
	Allow *form
}

type passkeyRow struct {
	*passkey.Key
	Remove *form
}

// passkeyCard returns nil if there is no account, or passkeys cannot be used here.
func (v *visit) passkeyCard(account string) (*passkeyCard, error) {
	if account == "" {
		return nil, nil
	}
	keys, err := v.gate.Passkeys(v.ctx, v.caller, account)
	if err != nil || !keys.Possible {
		return nil, err
	}
	card := &passkeyCard{Allow: v.allowPasskeyForm(account, keys.State)}
	for _, key := range keys.Keys {
		card.Keys = append(card.Keys, passkeyRow{key, v.add(form{
			ID: key.ID, Title: "Remove this passkey", Button: "Remove it now", Danger: true, Blocked: v.without(staff.Care),
			Intro: "It can approve nothing more. What it has approved already stands.", done: "The passkey is removed.",
			submit: func(url.Values) error { return v.gate.RemovePasskey(v.ctx, v.caller, account, key.ID) },
		})})
	}
	return card, nil
}

func (v *visit) allowPasskeyForm(account, state string) *form {
	return v.add(form{
		ID: "allow-passkey", State: state, Title: "Allow a passkey", Button: "Get a code", Blocked: v.without(staff.Care),
		Intro: "Whoever gets the code can approve for this account from now on. Read it out, and never send it by mail or text.",
		Fields: []field{
			sworn("Tick this only if it is true", option{"holder", "I am speaking to the account holder themselves, and not to an agent"}),
			note("How you checked who they are", "Such as ringing back on the number that we hold."),
		},
		submit: func(in url.Values) error {
			if !swore(in, "holder") {
				return refuse.Invalid.Because("A passkey can be allowed only to the account holder themselves.")
			}
			code, err := v.gate.AllowPasskey(v.ctx, v.caller, account, in.Get("note"))
			v.notice = "Read out this code: " + code + ". They have 30 minutes to sign in and enter it at " + v.gate.BaseURL() + "/passkeys"
			return err
		},
	})
}
