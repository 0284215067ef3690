package console

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/lang"
	"github.com/handfast/handfast/internal/staff"
	"github.com/handfast/handfast/internal/web/page"
)

// visit is one request to the console.
type visit struct {
	*console
	w   http.ResponseWriter
	r   *http.Request
	ctx context.Context

	staff   staff.Member // zero before sign-in
	caller  gate.Caller
	session string // what the CSRF token is tied to

	language *lang.Language // the customer's, in which scripts are read out

	forms map[string]*form // those on the screen, by ID
	// A form's submit may set these, in place of the same page and the form's own notice.
	then, notice string
}

// screen is a page that is ready to be shown.
type screen struct {
	template, title string
	data            any
}

// builder reads what a page shows, and adds its forms to the visit. It changes nothing.
type builder func(*visit) (screen, error)

func (b builder) build(v *visit) (screen, error) {
	v.forms = map[string]*form{}
	v.ctx, _ = gate.Choosing(v.ctx, v.r.URL.Query().Get("language")) // one that is no tag is no choice
	v.language = v.gate.Languages().Choose(gate.WishOf(v.ctx).Chosen)
	return b(v)
}

func (b builder) show(v *visit) error {
	s, err := b.build(v)
	if err == nil {
		v.render(s, v.frame())
	}
	return err
}

func (v *visit) render(s screen, view page.View) {
	view.Title, view.Data = s.title, s.data
	v.kit.Render(v.w, v.r, templates[s.template], view)
}

var sections = []page.Anchor{
	{Text: "Queue", Href: homePath},
	{Text: "Cases", Href: "/console/cases"},
	{Text: "Measures", Href: "/console/measures"},
	{Text: "Operations", Href: "/console/operations"},
	{Text: "Staff", Href: "/console/staff"},
}

// frame is what surrounds every page.
func (v *visit) frame() page.View {
	view := page.View{Area: "Console", Home: homePath, Banner: v.config.Banner, Stylesheet: stylesheet.URL,
		CSRF: v.kit.Token(v.session)}
	if v.staff.ID == "" {
		return view
	}
	view.Wide, view.Who, view.SignOut = true, v.staff.Name, signOutPath
	anchors := sections
	if p := v.gate.Policy(); len(p.ProxiedTools()) > 0 {
		anchor := page.Anchor{Text: "Tools", Href: observedPath}
		if n := len(p.ObservedTools()); n > 0 {
			anchor.Text = fmt.Sprintf("Tools (%d only observed)", n)
		}
		anchors = append(slices.Clip(anchors), anchor)
	}
	for _, anchor := range anchors {
		anchor.Current = v.r.URL.Path == anchor.Href
		view.Nav = append(view.Nav, anchor)
	}
	// The error is dropped: if the pause switch cannot be read, the page's own reads fail too and report it.
	health, _ := v.gate.Health(v.ctx)
	if health.Recovering {
		view.Banner = strings.TrimSpace("What a restore lost is not all recorded yet: see Operations. " + view.Banner)
	}
	if health.Paused {
		view.Banner = strings.TrimSpace("Execution is paused: nothing is carried out until an administrator resumes it. " + view.Banner)
	}
	return view
}

// without says why the reader cannot use a form that needs a role, or nothing if they hold it. The gate decides.
func (v *visit) without(role string) string {
	if v.staff.Has(role) {
		return ""
	}
	return "This needs the role “" + role + "”, which you do not hold. Ask a colleague who does."
}

// withoutCareOrAdmin is without, for taking access away, which either role may do.
func (v *visit) withoutCareOrAdmin() string {
	if v.staff.Has(staff.Admin) {
		return ""
	}
	return v.without(staff.Care)
}

func casePath(id string) string { return "/console/cases/" + url.PathEscape(id) }

func accountPath(id string) string { return "/console/account?id=" + url.QueryEscape(id) }
