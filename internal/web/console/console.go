// Package console is the door for care staff: the queue, each case with its next step, accounts, staff, operations
// and measures. It turns forms into calls on the gate, which holds every rule.
package console

import (
	"embed"
	"log/slog"
	"net/http"

	"github.com/handfast/handfast/internal/evidence"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/web/page"
)

// Config is what a console is made from. Only Gate is required.
type Config struct {
	Gate   *gate.Gate
	Log    *slog.Logger
	SignIn *evidence.SignIn // the staff identity provider, offered beside passwords

	Banner      string      // a warning across every page
	OtherSignIn page.Anchor // a link on the sign-in page, to a route of the caller's that uses SignInAs
}

type console struct {
	config   Config
	gate     *gate.Gate
	kit      *page.Kit
	sessions *page.Cookie[session]
	provider *page.OIDC // nil if there is none
}

// Prefix is the path under which New answers.
const Prefix = "/console/"

const (
	homePath     = Prefix
	signInPath   = "/console/signin"
	callbackPath = "/console/signin/callback"
	signOutPath  = "/console/signout"
	enrolPath    = "/console/enrol"
)

// New returns the handler for /console/ and all below it. It also serves /static/, so it works alone.
func New(config Config) http.Handler {
	kit := page.New(config.Gate, config.Log).InEnglish()
	c := &console{config: config, gate: config.Gate, kit: kit, sessions: sessionCookie(kit)}
	mux := http.NewServeMux()
	route := func(path string, checkAccess func(func(*visit) error) http.HandlerFunc, build builder) {
		mux.Handle("GET "+path, checkAccess(build.show))
		mux.Handle("POST "+path, checkAccess(build.submit))
	}
	route(signInPath, c.anyone, (*visit).signInScreen)
	route(enrolPath, c.anyone, (*visit).enrolScreen)
	route("/console/{$}", c.staffOnly, (*visit).queueScreen)
	route(callPath, c.staffOnly, (*visit).callScreen)
	route("/console/cases", c.staffOnly, (*visit).casesScreen)
	route("/console/cases/{case}", c.staffOnly, (*visit).caseScreen)
	route("/console/account", c.staffOnly, (*visit).accountScreen)
	route("/console/measures", c.staffOnly, (*visit).measuresScreen)
	route("/console/operations", c.staffOnly, (*visit).operationsScreen)
	route(observedPath, c.staffOnly, (*visit).observedScreen)
	route("/console/staff", c.staffOnly, (*visit).staffScreen)
	mux.Handle("GET /console/find", c.staffOnly((*visit).find))
	mux.Handle("GET /console/cases/{case}/assessments", c.staffOnly((*visit).downloadAssessments))
	mux.Handle("POST "+signOutPath, c.staffOnly((*visit).signOut))
	mux.Handle("GET "+stylesheet.Path, stylesheet)
	mux.Handle("GET "+queueScript.Path, queueScript)
	mux.Handle(homePath, c.staffOnly(func(*visit) error {
		return refuse.NotFound.Because("The console has no such page.")
	}))
	if config.SignIn != nil {
		c.provider = kit.OIDC(config.SignIn, "staff_signin", callbackPath)
		mux.Handle("GET /console/signin/provider", c.anyone((*visit).leaveForProvider))
		mux.Handle("GET "+callbackPath, c.anyone((*visit).returnFromProvider))
	}
	return kit.Protect(mux)
}

var (
	//go:embed templates
	templateFiles embed.FS
	//go:embed console.css
	css []byte
	//go:embed queue.js
	js []byte

	stylesheet  = page.NewAsset("/console/console.css", page.CSS, css)
	queueScript = page.NewAsset("/console/queue.js", page.JavaScript, js)
	templates   = parseTemplates("enter", "ended", "call", "found", "queue", "cases", "case", "account", "measures", "operations", "observed", "staff")
)

func parseTemplates(names ...string) map[string]page.Template {
	parsed := map[string]page.Template{}
	for _, name := range names {
		parsed[name] = page.MustParse(templateFiles, funcs, "templates/parts/*.html", "templates/"+name+".html")
	}
	return parsed
}
