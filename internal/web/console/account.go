package console

import (
	"net/url"
	"strings"
	"time"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/expr"
	"github.com/handfast/handfast/internal/staff"
	"github.com/handfast/handfast/internal/standing"
	"github.com/handfast/handfast/internal/view"
	"github.com/handfast/handfast/internal/web/page"
	"github.com/handfast/handfast/policy"
)

type accountPage struct {
	Account    string
	Rows       []caseRow
	Holds      []holdCard
	Grants     []grantCard
	Assistants []assistantCard
	Register   []*form
	Passkeys   *passkeyCard
	Stop       []*form // to place a hold
}

type grantCard struct {
	view.GrantState
	Covers []string
	Revoke *form
}

func (v *visit) accountScreen() (screen, error) {
	view, err := v.gate.Account(v.ctx, v.caller, v.r.URL.Query().Get("id"))
	if err != nil {
		return screen{}, err
	}
	account := view.Account
	p := accountPage{Account: account, Rows: v.caseRows(view.Cases),
		Register: []*form{v.representativeForm(account), v.agreementForm(account)}}
	for _, f := range p.Register {
		f.State = view.State
	}
	for _, h := range view.Holds {
		card := v.holdCard(h, "", view.Cases...)
		card.Form = v.holdForm(h)
		p.Holds = append(p.Holds, card)
	}
	if v.staff.Has(staff.Care) {
		p.Stop = []*form{
			v.concernForm("", func(c casefile.Concern) error { return errorOf(v.gate.RaiseOnAccount(v.ctx, v.caller, account, c)) }),
			v.restrictForm("", func(r casefile.Restriction) error {
				return errorOf(v.gate.RestrictAccount(v.ctx, v.caller, account, r))
			}),
		}
	}
	for _, g := range view.Grants {
		card := grantCard{GrantState: g, Covers: v.titles(g.Scope.Actions)}
		if g.Active {
			card.Revoke = v.add(form{
				ID: g.ID, Title: "Revoke", Button: "Revoke now", Danger: true, Blocked: v.withoutCareOrAdmin(),
				Intro: "It ends at once, and cannot be restored.", done: "The grant is revoked.",
				submit: func(url.Values) error { return v.gate.Revoke(v.ctx, v.caller, account, g.ID) },
			})
		}
		p.Grants = append(p.Grants, card)
	}
	p.Assistants = v.assistantCards(account, view.Assistants)
	p.Passkeys, err = v.passkeyCard(account)
	return screen{"account", "Account", p}, err
}

// registrationForm completes f with what every registration has. read gives the rest.
func (v *visit) registrationForm(account string, f form, read func(url.Values) (casefile.Registration, error)) *form {
	f.Button, f.Blocked, f.done = "Register", v.without(staff.Admin), "It is registered."
	f.Fields = append(f.Fields,
		actionBoxes(v.gate.Policy(), "The actions that it covers", ""),
		field{Kind: dateKind, Name: "until", Label: "Last day"},
		note("The evidence that you saw", "Such as a power of attorney or a signed contract, and where it is kept."))
	f.submit = func(in url.Values) error {
		r, err := read(in)
		if err != nil {
			return err
		}
		r.Until, err = v.endOfDay("The last day", in.Get("until"))
		if err != nil {
			return err
		}
		r.Holder, r.Basis, r.Scope.Actions = in.Get("holder"), in.Get("note"), in["actions"]
		return errorOf(v.gate.Register(v.ctx, v.caller, account, r))
	}
	return v.add(f)
}

func (v *visit) representativeForm(account string) *form {
	return v.registrationForm(account, form{
		ID: "representative", Title: "Register a representative",
		Intro: "This records authority that a carer or attorney already holds. They sign in and approve as themselves.",
		Fields: []field{{Kind: textKind, Name: "holder", Label: "The representative’s own account",
			Hint: "Exactly as our own systems write it."}},
	}, func(url.Values) (casefile.Registration, error) {
		return casefile.Registration{Kind: casefile.GrantRepresentative}, nil
	})
}

func (v *visit) agreementForm(account string) *form {
	const each, total = "each_minor", "total_minor"
	amounts := valueInputs{zone: time.UTC, terms: []policy.Term{
		{Name: each, Title: "The most for one action", Type: expr.Integer, Optional: true},
		{Name: total, Title: "The most in all", Type: expr.Integer, Optional: true},
	}}
	return v.registrationForm(account, form{
		ID: "agreement", Title: "Register a pre-agreed declaration",
		Intro: "This records an agreement with the business that holds this account. Its agent can then act under that one declaration.",
		Fields: append([]field{
			{Kind: textKind, Name: "holder", Label: "The business"},
			{Kind: textKind, Name: "key", Label: "Its agent’s key", Hint: "The RFC 7638 thumbprint: 43 characters."},
			{Kind: textKind, Name: "declaration", Label: "Its declaration", Hint: "The SHA-256 of the agreed file: 64 characters."},
			{Kind: linesKind, Name: "resources", Label: "Only these references", Hint: "One to a line.", Optional: true},
		}, amounts.fields()...),
	}, func(in url.Values) (casefile.Registration, error) {
		most, err := amounts.read(in)
		scope := standing.Scope{Resources: page.Lines(in.Get("resources")), Currency: amounts.currencyOf(in)}
		scope.MaxAmountMinor, _ = most[each].Int()
		scope.MaxTotalMinor, _ = most[total].Int()
		return casefile.Registration{Kind: casefile.GrantAgreement, Scope: scope, Key: strings.TrimSpace(in.Get("key")),
			Declaration: strings.ToLower(strings.TrimSpace(in.Get("declaration")))}, err
	})
}
