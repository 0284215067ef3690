package console

import (
	"crypto/rand"
	"net/http"
	"net/url"
	"time"

	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/staff"
	"github.com/handfast/handfast/internal/web/page"
)

// sessionLifetime covers a shift.
const sessionLifetime = 12 * time.Hour

// session holds no roles: they are looked up on each request, so a change applies at once.
type session struct {
	Staff   string `json:"staff"`
	Session string `json:"session"`
	Browser string `json:"browser"` // what its forms are tied to
}

func sessionCookie(kit *page.Kit) *page.Cookie[session] {
	return page.NewCookie[session](kit, "staff", sessionLifetime)
}

// SignInAs signs a browser in to a gate's console as a member of staff whom that gate returned. It checks nothing:
// the caller must have. Outside the console, only the demo uses it.
func SignInAs(w http.ResponseWriter, g *gate.Gate, s staff.Member) {
	sessionCookie(page.New(g, nil)).Set(w, session{Staff: s.ID, Session: s.Session, Browser: rand.Text()})
}

func (c *console) newVisit(w http.ResponseWriter, r *http.Request) *visit {
	return &visit{console: c, w: w, r: r, ctx: r.Context()}
}

func (v *visit) failWith(err error) {
	if err != nil {
		v.kit.Fail(v.w, v.r, v.frame(), err)
	}
}

// anyone serves a page without asking the visitor to sign in.
func (c *console) anyone(handle func(*visit) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		v := c.newVisit(w, r)
		v.session = c.kit.Guest(w, r)
		v.failWith(handle(v))
	}
}

// staffOnly sends anyone else to sign in, and then back.
func (c *console) staffOnly(handle func(*visit) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		v := c.newVisit(w, r)
		s, _ := c.sessions.Get(r) // with no cookie, the gate finds nobody
		staff, err := c.gate.Staff().Session(v.ctx, s.Staff, s.Session)
		if refuse.KindOf(err) == refuse.Unauthorised {
			v.askToSignIn()
			return
		}
		if err == nil {
			v.staff, v.caller, v.session = staff, gate.AsStaff(staff), s.Browser
			err = handle(v)
		}
		v.failWith(err)
	}
}

func (v *visit) askToSignIn() {
	switch {
	case v.r.URL.Path == signOutPath:
		v.kit.Redirect(v.w, v.r, signInPath, "")
	case v.r.Method == http.MethodPost:
		v.failWith(v.holdForSignIn())
	default:
		v.kit.Redirect(v.w, v.r, signInPath+"?next="+url.QueryEscape(v.r.URL.RequestURI()), "")
	}
}

func (v *visit) signOut() error {
	if _, err := v.kit.Form(v.w, v.r, v.session); err != nil {
		return err
	}
	if err := v.gate.Staff().SignOut(v.ctx, v.staff); err != nil {
		return err
	}
	v.sessions.Clear(v.w)
	v.kit.Redirect(v.w, v.r, signInPath, "You are signed out, on every device.")
	return nil
}

// Visitor returns the member of staff whose cookie a browser holds, or "". It does not check that the session stands.
func Visitor(kit *page.Kit, r *http.Request) string {
	current, _ := sessionCookie(kit).Get(r)
	return current.Staff
}
