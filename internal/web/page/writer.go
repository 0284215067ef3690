package page

import (
	"cmp"
	"html/template"
	"regexp"
	"strings"
	"time"

	"github.com/handfast/handfast/internal/lang"
	"github.com/handfast/handfast/internal/next"
	"github.com/handfast/handfast/internal/say"
	"github.com/handfast/handfast/internal/view"
	"github.com/handfast/handfast/sh"
)

// writer writes for one reader: in their language, and with times in the company's zone.
type writer struct {
	*lang.Language
	zone *time.Location
}

var stressed = regexp.MustCompile(`\*\*(.+?)\*\*`)

// html writes a message into a page. The marks in its wording become tags before any argument is put in,
// and an argument that is not HTML already is escaped.
func (w writer) html(m say.Message, args ...any) template.HTML {
	p := m.With(args...)
	wording := inert(w.Wording(p))
	if strings.Contains(wording, "**") {
		wording = stressed.ReplaceAllString(wording, "<strong>$1</strong>")
	}
	if p.Arg("href") != nil {
		wording = say.Anchor.ReplaceAllString(wording, `<a href="{href}">$1</a>`)
	}
	return template.HTML(p.Fill(wording, func(value any) string {
		if markup, ok := value.(template.HTML); ok {
			return string(markup)
		}
		return inert(w.Write(value))
	}))
}

func (w writer) titles(all []string) string {
	own := make([]string, len(all))
	for i, title := range all {
		own[i] = w.Own(title)
	}
	return strings.Join(own, ", ")
}

func (w writer) allTheirs(texts []string) (all template.HTML) {
	for i, text := range texts {
		if i > 0 {
			all += " "
		}
		all += theirs(w.Named(text))
	}
	return all
}

// action names what a request asks for. One that the company does not offer has only the agent's name for it.
func (w writer) action(r view.RequestSummary) template.HTML {
	if r.Title == "" {
		return theirs(r.ActionType)
	}
	return template.HTML(inert(w.Own(r.Title)))
}

func (w writer) subject(r view.RequestSummary) template.HTML { return w.about(w.action(r), r) }

// about adds a request's resource to some words for its action.
func (w writer) about(what template.HTML, r view.RequestSummary) template.HTML {
	if !exists(r.ResourceRef) {
		return what
	}
	resource := theirs(r.ResourceRef)
	if r.Checked {
		resource = isolate(cmp.Or(r.Resource, r.ResourceRef))
	}
	return w.html("{what} for {resource}", "what", what, "resource", resource)
}

func (w writer) withAmount(what template.HTML, f *sh.Financial) template.HTML {
	if f == nil {
		return what
	}
	return w.html(next.WithAmount, "what", what, "amount", isolate(w.Money(*f)))
}

var periods = []struct {
	seconds int64
	message say.Message
}{{86400, "every {count} days"}, {3600, "every {count} hours"}, {60, "every {count} minutes"}, {1, "every {count} seconds"}}

func (w writer) repeats(f *sh.Financial) string {
	if f == nil || f.Recurrence == nil {
		return ""
	}
	interval, period := f.Recurrence.IntervalSeconds, periods[0]
	for _, period = range periods {
		if interval%period.seconds == 0 {
			break
		}
	}
	return w.Say("{often}, up to {count} times", "often", period.message.With("count", interval/period.seconds), "count", f.Recurrence.MaxOccurrences)
}
