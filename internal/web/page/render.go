package page

import (
	"bytes"
	"cmp"
	"embed"
	"html/template"
	"io/fs"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/handfast/handfast/internal/lang"
	"github.com/handfast/handfast/internal/say"
	"github.com/handfast/handfast/sh"
)

//go:embed templates
var templates embed.FS

// View is what a page's template is given. The page's own values are in Data.
type View struct {
	Title   string
	Status  int    // 200 if zero
	Area    string // beside the company's name, such as "Console"
	Home    string // where the company's name leads; "/" if empty
	Nav     []Anchor
	Who     string // who is signed in
	SignOut string // the path that the sign-out button posts to; no button if empty
	Banner  string // a warning across the top
	Wide    bool   // for tables and columns; otherwise a column for reading
	CSRF    string // from Kit.Token; every form holds {{template "csrf" $.CSRF}}

	// Language is nil for English. Render translates Title, Banner, Notice, Error and the text of Nav, if they are messages.
	Language  *lang.Language
	Languages []Choice // that the reader can change to

	Stylesheet string // the path of one more stylesheet, after the shared one

	Notice  string // good news; Render fills it after Redirect
	Error   string
	Faults  sh.Faults
	refusal say.Phrase

	Company    string // Render fills these three
	HumanRoute string
	Look       look

	Data any
}

// Anchor is an item of navigation.
type Anchor struct {
	Text, Href string
	Current    bool
}

// Template is one page inside the layout.
type Template struct {
	set    *template.Template // never executed, so that it can be cloned
	more   template.FuncMap
	clones *sync.Map // of *clone, by cloneKey
}

// cloneKey has the tag and not the language, so that reloading a language replaces its clone.
type cloneKey struct {
	zone, tag string
	english   bool
}

type clone struct {
	*template.Template
	language *lang.Language
}

// in returns the page with functions that write for one reader.
func (t Template) in(w writer) *template.Template {
	key := cloneKey{w.zone.String(), w.Tag(), w.Language == lang.English}
	if kept, ok := t.clones.Load(key); ok && kept.(*clone).language == w.Language {
		return kept.(*clone).Template
	}
	set := template.Must(t.set.Clone()).Funcs(funcs(w)).Funcs(template.FuncMap{"aloud": t.aloud(w.zone)}).Funcs(t.more)
	t.clones.Store(key, &clone{set, w.Language})
	return set
}

// aloud returns the function "aloud LANGUAGE PART DATA", with which a page for staff holds a part in the customer's language.
func (t Template) aloud(zone *time.Location) func(*lang.Language, string, any) (template.HTML, error) {
	return func(l *lang.Language, part string, data any) (template.HTML, error) {
		var out strings.Builder
		err := t.in(writer{l, zone}).ExecuteTemplate(&out, part, data)
		return template.HTML(`<div lang="` + l.Tag() + `" dir="` + l.Direction() + `">` + out.String() + `</div>`), err
	}
}

// MustParse builds a page from the files that match the patterns, one of which defines "main". The page has the
// functions of funcs, those in more, and the parts in this package's templates.
func MustParse(fsys fs.FS, more template.FuncMap, patterns ...string) Template {
	set := template.New("").Funcs(funcs(writer{})).Funcs(template.FuncMap{"aloud": Template{}.aloud(nil)}).Funcs(more)
	template.Must(set.ParseFS(templates, "templates/layout.html", "templates/parts.html", "templates/terms.html",
		"templates/intake.html"))
	return Template{template.Must(set.ParseFS(fsys, patterns...)), more, new(sync.Map)}
}

var failurePage = MustParse(templates, nil, "templates/failure.html")

// Render writes a whole page, or else none of it.
func (k *Kit) Render(w http.ResponseWriter, r *http.Request, t Template, v View) {
	p := k.gate.Policy()
	v.Company, v.HumanRoute, v.Home = p.CompanyName, p.HumanRoute, cmp.Or(v.Home, "/")
	// A page that a script fetches is not read, so it leaves the notice for the next that is.
	if notice, ok := k.notice.Get(r); ok && r.Header.Get("Sec-Fetch-Dest") != "empty" {
		v.Notice = cmp.Or(v.Notice, notice)
		k.notice.Clear(w)
	}
	v.Look = k.look
	v.translate()
	var body bytes.Buffer
	if err := t.in(writer{v.Language, p.TimeZone}).ExecuteTemplate(&body, "layout", v); err != nil {
		k.log.ErrorContext(r.Context(), "a page could not be rendered", "route", r.Pattern, "error", err)
		http.Error(w, "This page could not be shown.", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(cmp.Or(v.Status, http.StatusOK))
	_, _ = body.WriteTo(w) // the browser has gone
}

func (v *View) translate() {
	if v.Language == nil {
		v.Language = lang.English
		return
	}
	l := v.Language
	v.Title, v.Banner, v.Notice = l.Text(say.Message(v.Title)), l.Text(say.Message(v.Banner)), l.Text(say.Message(v.Notice))
	if v.HumanRoute = l.Own(v.HumanRoute); v.refusal.Message != "" {
		v.Error = l.Write(v.refusal)
	}
	for i, item := range v.Nav {
		v.Nav[i].Text = l.Text(say.Message(item.Text))
	}
}

const noticeLifetime = time.Minute

// Redirect ends a form by sending the browser to a path on this site. The next page shows the notice, if there is one.
func (k *Kit) Redirect(w http.ResponseWriter, r *http.Request, path, notice string) {
	if notice != "" {
		k.notice.Set(w, notice)
	}
	http.Redirect(w, r, LocalPath(path, "/"), http.StatusSeeOther)
}
