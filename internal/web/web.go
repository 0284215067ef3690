// Package web serves the account holder's pages, and the public ones that say what the service is.
package web

import (
	"embed"
	"log/slog"
	"net/http"

	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/lang"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/say"
	"github.com/handfast/handfast/internal/view"
	"github.com/handfast/handfast/internal/web/page"
)

// Config is what one tenant's pages are made from.
type Config struct {
	Gate   *gate.Gate
	Log    *slog.Logger
	SignIn SignIn // nil if account holders have no online sign-in

	Nav []page.Anchor // more navigation, on every page
}

type site struct {
	gate     *gate.Gate
	kit      *page.Kit
	signIn   SignIn
	sessions *page.Cookie[session]
	nav      []page.Anchor
}

// New returns the pages. It answers every path, with a page that says so if there is nothing there.
func New(cfg Config) http.Handler {
	kit := page.New(cfg.Gate, cfg.Log)
	s := &site{cfg.Gate, kit, cfg.SignIn, sessionCookie(kit), cfg.Nav}
	mux := http.NewServeMux()
	mux.HandleFunc("/", s.notFound)
	mux.HandleFunc("GET /{$}", s.public(homePage, "Requests from AI agents"))
	mux.HandleFunc("GET /conformance", s.public(conformancePage, "Conformance statement"))
	mux.HandleFunc("GET /account", s.private(s.showAccount))
	mux.HandleFunc("POST /account", s.private(s.changeAccess))
	mux.HandleFunc("GET /share/{case}", s.private(s.showShare))
	mux.HandleFunc("POST /share/{case}", s.private(s.share))
	mux.HandleFunc("GET /passkeys", s.private(s.showPasskeys))
	mux.HandleFunc("POST /passkeys", s.private(s.changePasskeys))
	mux.HandleFunc("POST /passkeys/failed", s.private(s.notePasskeyFailure))
	mux.HandleFunc("GET /passkey.js", servePasskeyScript)
	for _, target := range []string{"/{case}", "/{case}/{request}"} {
		mux.HandleFunc("GET /approve"+target, s.private(s.inCase(s.showCase)))
		mux.HandleFunc("POST /approve"+target, s.private(s.act))
		mux.HandleFunc("GET /answers"+target, s.private(s.inCase(s.showAnswers)))
		mux.HandleFunc("POST /answers"+target, s.private(s.orAct(s.inCase(s.answer))))
		mux.HandleFunc("GET /mandate"+target, s.private(s.inCase(s.showMandate)))
		mux.HandleFunc("POST /mandate"+target, s.private(s.orAct(s.inCase(s.grantMandate))))
	}
	if s.signIn != nil {
		mux.HandleFunc("GET /signin", s.startSignIn)
		mux.HandleFunc("GET "+CallbackPath, s.finishSignIn)
		mux.HandleFunc("POST "+CallbackPath, s.finishSignIn)
		mux.HandleFunc("POST /signout", s.signOut)
	}
	return kit.Choosing(kit.Protect(mux))
}

//go:embed templates
var templates embed.FS

func parse(names ...string) page.Template {
	files := []string{"templates/parts.html"}
	for _, name := range names {
		files = append(files, "templates/"+name+".html")
	}
	return page.MustParse(templates, nil, files...)
}

var (
	homePage        = parse("home")
	conformancePage = parse("conformance")
)

// SimulatedBanner is across the top of every page while sign-in is simulated.
const SimulatedBanner = string(simulated)

const simulated say.Message = "This is a demonstration. Sign-in is simulated, and proves nothing about anybody."

const yourRequests say.Message = "Your requests"

// frame returns what is round every page.
func (s *site) frame(r *http.Request) page.View {
	v := s.kit.Frame(r)
	if s.signIn != nil && s.signIn.Simulated() {
		v.Banner = SimulatedBanner
	}
	if current, ok := s.session(r); ok {
		v.Who, v.SignOut, v.CSRF = current.name(), "/signout", s.kit.Token(current.ID)
		v.Nav = []page.Anchor{{Text: string(yourRequests), Href: accountPath, Current: r.URL.Path == accountPath}}
	}
	v.Nav = append(v.Nav, s.nav...)
	v.Languages = s.kit.Choices(r, v.Language)
	return v
}

// inLanguage is a page's data that the gate has already put into a language, which the rest of the page then follows.
type inLanguage interface{ language() *lang.Language }

// render shows a page, and above it the error if there is one.
func (s *site) render(w http.ResponseWriter, r *http.Request, t page.Template, title say.Message, data any, err error) {
	v := s.frame(r)
	v.Title, v.Data = string(title), data
	if d, ok := data.(inLanguage); ok && d.language() != nil {
		v.Language, v.Languages = d.language(), s.kit.Choices(r, d.language())
	}
	if err != nil {
		v = s.kit.Explain(r, v, err)
	}
	s.kit.Render(w, r, t, v)
}

// redirect ends a form. The next page shows the notice, if there is one.
func (s *site) redirect(w http.ResponseWriter, r *http.Request, path string, notice say.Message) {
	s.kit.Redirect(w, r, path, string(notice))
}

func (s *site) public(t page.Template, title say.Message) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		d := s.gate.Discovery().In(s.kit.Frame(r).Language, s.gate.Policy())
		s.render(w, r, t, title, struct {
			view.Discovery
			BaseURL   string
			HasSignIn bool
		}{d, s.gate.BaseURL(), s.signIn != nil}, nil)
	}
}

func (s *site) notFound(w http.ResponseWriter, r *http.Request) {
	s.kit.Fail(w, r, s.frame(r), refuse.NotFound.Tell("There is no page at this address. Check that the link is whole."))
}
