package console

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/handfast/handfast/internal/intake"
	"github.com/handfast/handfast/internal/lang"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/values"
	"github.com/handfast/handfast/internal/view"
	"github.com/handfast/handfast/internal/web/page"
)

// form is one thing that staff can do: what to show, and the call on the gate that it makes.
type form struct {
	ID     string // unique on its page
	Title  string
	Intro  string
	Button string
	Danger bool
	// Plainly, if set, labels a second button, which does only the first half of what Button does.
	Plainly string
	// Otherwise, if set, labels a button that gives another answer, for which the browser insists on none of the fields.
	Otherwise string
	// State is what the form was built on. The gate refuses it once somebody else has changed that.
	State string
	// Blocked says why this reader cannot use the form, and is shown in its place.
	Blocked string

	// These come before the fields, to be read out.
	Language  *lang.Language // the customer's
	Languages []page.Choice
	Script    []string // our own words
	Changes   *view.Revision
	Fallback  []string // the customer's, in their order
	Proposal  *view.StaffRequest
	Summary   []intake.Line
	Quotes    []string
	Kept      []view.Kept
	Intake    []page.Field
	Fields    []field
	Unclear   *view.Terms

	CSRF  string
	Open  bool
	Error string

	done      string // the notice afterwards
	looksOnly bool   // the notice is shown even if the form changed nothing
	submit    func(url.Values) error
}

// Tucked returns the fields that are hidden until somebody wants them.
func (f *form) Tucked() []field {
	return values.Filter(f.Fields, func(f field) bool { return f.Tucked })
}

// plainly reports whether the form was sent by its second button.
func plainly(in url.Values) bool { return in.Has("_plainly") }

// add puts a form on the screen.
func (v *visit) add(f form) *form {
	f.CSRF = v.kit.Token(v.session)
	if f.Script != nil || f.Changes != nil || f.Proposal != nil || f.Summary != nil || f.Intake != nil {
		f.Language, f.Languages = v.language, v.kit.Choices(v.r, v.language)
	}
	for i := range f.Fields {
		f.Fields[i].ID = fmt.Sprintf("%s-%d", f.ID, i)
	}
	v.forms[f.ID] = &f
	return &f
}

// refill opens a refused form with what was typed. The case may have changed meanwhile, so hidden fields take
// their new values, and every box by which staff vouch for something must be ticked again.
func (f *form) refill(typed url.Values, why string) {
	f.Open, f.Error = true, why
	for i := range f.Fields {
		if field := &f.Fields[i]; field.Kind != hiddenKind && field.Kind != swornKind && field.Kind != passwordKind {
			field.Values = typed[field.Name]
		}
	}
	for i := range f.Intake {
		question := &f.Intake[i]
		question.Text, question.None = typed.Get(question.Name), typed.Has(question.Name+"_none")
		for j, o := range question.Options {
			question.Options[j].Chosen = slices.Contains(typed[question.Name], o.Value)
		}
	}
}

// either reads a choice of two, for which there is no safe default.
func either(in url.Values, yes, no string) (bool, error) {
	choice := in.Get("choice")
	if choice != yes && choice != no {
		return false, refuse.Invalid.Because("Choose one of the two answers.")
	}
	return choice == yes, nil
}

func choice(label string, options ...option) field {
	return field{Kind: radioKind, Name: "choice", Label: label, Options: options}
}

// endOfDay reads a date field as the last second of that day, in the company's zone.
func (v *visit) endOfDay(label, text string) (time.Time, error) {
	day, err := time.ParseInLocation(time.DateOnly, strings.TrimSpace(text), v.gate.Policy().TimeZone)
	if err != nil {
		return day, refuse.Invalid.Because("%s must be a date, such as 2027-01-31.", label)
	}
	return day.AddDate(0, 0, 1).Add(-time.Second).UTC(), nil
}

// errorOf is for calls whose view the next page reads afresh.
func errorOf[T any](_ T, err error) error { return err }
