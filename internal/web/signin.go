package web

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/handfast/handfast/internal/evidence"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/web/page"
)

// CallbackPath is where a sign-in ends, by GET or by POST.
const CallbackPath = "/signin/callback"

// SignIn is a way for account holders to show who they are. A method that returns an error has written nothing, and
// the error is shown if it is a refusal.
type SignIn interface {
	// Start answers GET /signin with a redirect or a form, which leads to CallbackPath. next is a local path.
	Start(w http.ResponseWriter, r *http.Request, kit *page.Kit, next string) error
	// Finish reads the request to CallbackPath, and returns who signed in and the next that Start was given.
	Finish(w http.ResponseWriter, r *http.Request, kit *page.Kit) (p evidence.Person, next string, err error)
	// Simulated reports whether it proves nothing, which every page then says.
	Simulated() bool
}

// OIDC signs people in at an OpenID Connect provider, where CallbackPath must be registered. With none it returns nil.
func OIDC(provider *evidence.SignIn) SignIn {
	if provider == nil {
		return nil
	}
	return oidc{provider}
}

type oidc struct{ provider *evidence.SignIn }

func (o oidc) trip(kit *page.Kit) *page.OIDC {
	return kit.OIDC(o.provider, "person_attempt", CallbackPath)
}

func (o oidc) Start(w http.ResponseWriter, r *http.Request, kit *page.Kit, next string) error {
	return o.trip(kit).Start(w, r, next)
}

func (o oidc) Finish(w http.ResponseWriter, r *http.Request, kit *page.Kit) (evidence.Person, string, error) {
	return o.trip(kit).Finish(w, r)
}

func (oidc) Simulated() bool { return false }

// sessionLifetime is how long one sign-in lets a person read pages. The gate wants a fresher sign-in before they commit to anything.
const sessionLifetime = time.Hour

type session struct {
	ID      string          `json:"id"`
	Person  evidence.Person `json:"person"`
	ByAgent bool            `json:"by_agent,omitzero"` // an agent's browser signed in, so the cookie is the agent's wherever it is used
}

func (s session) name() string { return cmp.Or(s.Person.Name, s.Person.Subject) }

// session returns the browser's session, if it has one that has not been ended. A session that cannot be checked counts as none.
func (s *site) session(r *http.Request) (session, bool) {
	current, ok := s.sessions.Get(r)
	if !ok || s.signIn == nil || !s.gate.SessionStands(r.Context(), current.ID) {
		return session{}, false
	}
	return current, true
}

// beginSession keeps the ID of a session that the same person already has in this browser. The forms in their other
// tabs then still work, and signing out ends every cookie that the browser has held. Any other session there ends now.
func (s *site) beginSession(w http.ResponseWriter, r *http.Request, person evidence.Person) (err error) {
	fresh := session{Person: person, ByAgent: gate.IsFromAgent(r.Context())}
	earlier, ok := s.session(r)
	if ok && earlier.Person.Subject == person.Subject && earlier.ByAgent == fresh.ByAgent {
		fresh.ID = earlier.ID
	} else {
		fresh.ID, err = s.gate.NewSession(r.Context())
		if ok && err == nil {
			err = s.gate.EndSession(r.Context(), earlier.ID, sessionLifetime)
		}
	}
	if err == nil {
		s.sessions.Set(w, fresh)
	}
	return err
}

func (s *site) startSignIn(w http.ResponseWriter, r *http.Request) {
	next := page.LocalPath(r.URL.Query().Get("next"), accountPath)
	if err := s.signIn.Start(w, r, s.kit, next); err != nil {
		s.askToSignIn(w, r, next, err)
	}
}

func (s *site) finishSignIn(w http.ResponseWriter, r *http.Request) {
	person, next, err := s.signIn.Finish(w, r, s.kit)
	if next = page.LocalPath(next, accountPath); err != nil {
		s.askToSignIn(w, r, next, err)
		return
	}
	person.Roles, person.Name = nil, fmt.Sprintf("%.80s", person.Name) // a cookie is small
	if err := s.beginSession(w, r, person); err != nil {
		s.askToSignIn(w, r, next, err)
		return
	}
	s.redirect(w, r, next, "")
}

func (s *site) signOut(w http.ResponseWriter, r *http.Request) {
	if current, ok := s.sessions.Get(r); ok {
		_, err := s.kit.Form(w, r, current.ID)
		if err == nil {
			err = s.gate.EndSession(r.Context(), current.ID, sessionLifetime)
		}
		if err != nil {
			s.kit.Fail(w, r, s.frame(r), err)
			return
		}
	}
	s.sessions.Clear(w)
	s.redirect(w, r, "/", "You have signed out.")
}

var (
	signInPage  = parse("signin")
	byStaffPage = parse("by_staff")

	errSignInAgain = refuse.SignInAgain.Tell("It is a while since you signed in, so nothing was changed. " +
		"Sign in again, and we will bring you back.")
)

// askToSignIn does not ask the gate, so it is the same for a real approval URL and an invented one.
func (s *site) askToSignIn(w http.ResponseWriter, r *http.Request, next string, why error) {
	if s.signIn == nil {
		s.render(w, r, byStaffPage, "Our staff will take your approval", r.PathValue("case"), nil)
		return
	}
	s.render(w, r, signInPage, "Sign in to continue", next, why)
}

// visit is one request from a person who has signed in.
type visit struct {
	w      http.ResponseWriter
	r      *http.Request
	caller gate.Caller
	form   url.Values // of a POST, whose token has been checked

	refusal error // of that form, to show above the page
}

// private serves a page only to a person who has signed in, and takes forms only from their own session.
func (s *site) private(handle func(visit) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		current, ok := s.session(r)
		if current.ByAgent {
			r = r.WithContext(gate.FromAgent(r.Context(), evidence.Operator{}))
		}
		v := visit{w: w, r: r, caller: gate.AsPerson(current.Person)}
		var err error
		switch posted := r.Method == http.MethodPost; {
		case !ok && !posted:
			s.askToSignIn(w, r, r.URL.EscapedPath(), nil)
			return
		case !ok:
			err = errSignInAgain
		case posted:
			v.form, err = s.kit.Form(w, r, current.ID)
			v.caller = v.caller.Showing(v.form.Get("ownership")).WithPasskey(v.form.Get("passkey"))
		}
		if err == nil {
			err = handle(v)
		}
		if refuse.KindOf(err) == refuse.SignInAgain {
			s.askToSignIn(w, r, r.URL.EscapedPath(), errSignInAgain)
		} else if err != nil && !prompt(v, err) {
			s.kit.Fail(w, r, s.frame(r), err)
		}
	}
}

// Visitor returns the account holder who is signed in, or "". It reads only their cookie.
func Visitor(kit *page.Kit, r *http.Request) string {
	current, _ := sessionCookie(kit).Get(r)
	return current.Person.Subject
}

func sessionCookie(kit *page.Kit) *page.Cookie[session] {
	return page.NewCookie[session](kit, "person", sessionLifetime)
}
