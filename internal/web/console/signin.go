package console

import (
	"fmt"
	"net/url"

	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/staff"
	"github.com/handfast/handfast/internal/web/page"
)

// enterPage is for signing in, or for choosing a password.
type enterPage struct {
	Form   *form
	Others []page.Anchor // other ways in
}

// destination is the page that the visitor was on their way to.
func (v *visit) destination() string { return page.LocalPath(v.r.URL.Query().Get("next"), homePath) }

func (v *visit) startSession(s staff.Member, err error) error {
	if err == nil {
		SignInAs(v.w, v.gate, s)
	}
	return err
}

func (v *visit) signInScreen() (screen, error) {
	v.then = v.destination()
	p := enterPage{Form: v.add(form{
		ID: "signin", Button: "Sign in",
		Fields: []field{
			{Kind: textKind, Name: "username", Label: "User name", Autocomplete: "username"},
			{Kind: passwordKind, Name: "password", Label: "Password", Autocomplete: "current-password",
				Hint: "If you have forgotten it, an administrator can give you a new link."},
		},
		submit: func(in url.Values) error {
			return v.startSession(v.gate.Staff().SignIn(v.ctx, in.Get("username"), in.Get("password")))
		},
	})}
	if v.provider != nil {
		p.Others = append(p.Others, page.Anchor{Text: "Sign in with your work account",
			Href: "/console/signin/provider?next=" + url.QueryEscape(v.then)})
	}
	if other := v.config.OtherSignIn; other.Href != "" {
		p.Others = append(p.Others, other)
	}
	return screen{"enter", "Staff sign-in", p}, nil
}

func (v *visit) leaveForProvider() error { return v.provider.Start(v.w, v.r, v.destination()) }

func (v *visit) returnFromProvider() error {
	person, next, err := v.provider.Finish(v.w, v.r)
	if err != nil {
		return err
	}
	if err := v.startSession(v.gate.Staff().FromProvider(v.ctx, person)); err != nil {
		return err
	}
	v.kit.Redirect(v.w, v.r, next, "")
	return nil
}

func (v *visit) enrolScreen() (screen, error) {
	token := v.r.URL.Query().Get("token")
	username, name, err := v.gate.Staff().Invitation(v.ctx, token)
	if err != nil {
		return screen{}, err
	}
	v.then = homePath
	return screen{"enter", "Set up your staff account", enterPage{Form: v.add(form{
		ID: "enrol", Button: "Save and sign in", done: "Your account is ready. Your user name is " + username + ".",
		Intro: "Your user name is “" + username + "”. This link stops working once you have chosen a password.",
		Fields: []field{
			{Kind: textKind, Name: "name", Label: "Your name", Hint: "It is recorded beside each step that you take.",
				Values: []string{name}, Autocomplete: "name"},
			{Kind: passwordKind, Name: "password", Label: "Password", Autocomplete: "new-password",
				Hint: fmt.Sprintf("At least %d characters.", staff.MinPassword)},
			{Kind: passwordKind, Name: "again", Label: "The same password again", Autocomplete: "new-password"},
		},
		submit: func(in url.Values) error {
			if in.Get("password") != in.Get("again") {
				return refuse.Invalid.Because("The two passwords differ. Type them again.")
			}
			return v.startSession(v.gate.Staff().Enrol(v.ctx, token, in.Get("name"), in.Get("password")))
		},
	})}}, nil
}
