package demo

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"net/http"
	"strings"
	"time"

	"github.com/handfast/handfast/internal/evidence"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/staff"
	"github.com/handfast/handfast/internal/web"
	"github.com/handfast/handfast/internal/web/page"
)

// passcode stands for what a real sign-in has and an agent lacks. It has 60 bits, and is never stored.
type passcode string

func newPasscode() passcode { return passcode(rand.Text()[:12]) }

func (p passcode) matches(typed string) bool {
	return subtle.ConstantTimeCompare([]byte(p), []byte(strings.ToUpper(strings.TrimSpace(typed)))) == 1
}

var errPasscode = refuse.Unauthorised.Because("That is not the passcode. It is in the terminal where the demo is running.")

// signIn is the simulated sign-in.
type signIn struct {
	gate     *gate.Gate
	passcode passcode
	given    *page.Cookie[string] // in a browser that has shown the passcode
}

// known returns the passcode to a browser that came with it, and "" to any other.
func (s signIn) known(r *http.Request) string {
	if given, _ := s.given.Get(r); s.passcode.matches(given) {
		return string(s.passcode)
	}
	return ""
}

var signInPage = parse("signin")

// signInForm is what that page shows. Assistant is set if signing in connects one.
type signInForm struct{ Action, Next, Assistant, Passcode, Holder, Other string }

func (s signIn) Start(w http.ResponseWriter, r *http.Request, kit *page.Kit, next string) error {
	s.show(w, r, kit, signInForm{Action: web.CallbackPath, Next: next})
	return nil
}

func (s signIn) show(w http.ResponseWriter, r *http.Request, kit *page.Kit, form signInForm) {
	form.Passcode, form.Holder, form.Other = s.known(r), holder, otherHolder
	kit.Render(w, r, signInPage, page.View{Title: "Simulated sign-in", Banner: web.SimulatedBanner, CSRF: kit.Token(kit.Guest(w, r)), Data: form})
}

func (s signIn) Finish(w http.ResponseWriter, r *http.Request, kit *page.Kit) (evidence.Person, string, error) {
	form, err := kit.Form(w, r, kit.Guest(w, r))
	if err != nil {
		return evidence.Person{}, "", err
	}
	account, next := form.Get("account"), form.Get("next")
	if !s.passcode.matches(form.Get("passcode")) {
		return evidence.Person{}, next, errPasscode
	}
	if account != holder && account != otherHolder {
		return evidence.Person{}, next, refuse.Invalid.Because("Choose one of the shop's accounts.")
	}
	person := simulated(account, s.gate.Now())
	if form.Has("password_only") {
		person.Assurance = evidence.SimulatedPassword
	}
	return person, next, nil
}

func (signIn) Simulated() bool { return true }

func simulated(subject string, now time.Time) evidence.Person {
	return evidence.Person{Subject: subject, Issuer: "simulated", AuthTime: now, Simulated: true}
}

// teamLead signs in the simulated member of staff, who holds every role.
func teamLead(ctx context.Context, g *gate.Gate) (staff.Member, error) {
	person := simulated("team-lead", g.Now())
	person.Name, person.Roles = "Simulated Team Lead", g.Staff().Roles()
	return g.Staff().FromProvider(ctx, person)
}
