package console

import (
	"cmp"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/web/page"
)

var (
	errStale  = refuse.Conflict.Because("That step no longer applies: something changed after the page was loaded. Nothing was done. This is how things stand now.")
	errResent = refuse.Conflict.Because("You are signed in again, and this is what you had typed. It has not been sent yet: check it, and send it.")
)

const (
	unchanged = "Nothing changed: that was on record already, or nothing new was given."
	// resentField marks what was typed in a session that has ended.
	resentField = "_resent"
)

// submit sends a form to the gate. Every form posts to its own page, so a refusal can show it again as it was typed.
func (b builder) submit(v *visit) error {
	typed, refusal := v.kit.Form(v.w, v.r, v.session)
	// A form from an earlier session is never applied, and is shown again to be sent from this one.
	earlier := errors.Is(refusal, page.ErrForged)
	switch {
	case earlier:
		if typed = v.r.PostForm; typed.Has(resentField) {
			refusal = errResent
		}
	case refusal != nil:
		return refusal
	default:
		if refusal = b.apply(v, typed); refusal == nil {
			return nil
		}
	}
	// A refused step can still have changed the case, so the page is built again.
	s, err := b.build(v)
	if err != nil {
		return err
	}
	view := v.kit.Explain(v.r, v.frame(), refusal)
	if f := v.forms[typed.Get("_form")]; f == nil {
		view.Error += recap(typed)
	} else if f.refill(typed, view.Error); earlier {
		f.State = typed.Get(page.StateField) // they have not been told of anything that changed meanwhile
	}
	v.render(s, view)
	return nil
}

// apply makes a form's call and, if it succeeds, answers with a notice that is true.
func (b builder) apply(v *visit, typed url.Values) error {
	if _, err := b.build(v); err != nil {
		return err
	}
	f := v.forms[typed.Get("_form")]
	if f == nil {
		return errStale
	}
	if err := f.submit(typed); err != nil {
		return err
	}
	notice := cmp.Or(v.notice, f.done)
	if notice != "" && !f.looksOnly && !page.Changed(v.r) {
		notice = unchanged
	}
	v.kit.Redirect(v.w, v.r, cmp.Or(v.then, v.r.URL.RequestURI()), notice)
	return nil
}

// untyped are the fields that staff do not type, besides those whose names start with "_".
var untyped = []string{"csrf", "shown", "sha256", "proposal", "grounds", "from", "sworn", "asked", "password", "again"}

// recap returns what was typed into a form that is no longer on the page, so that staff do not lose it.
func recap(typed url.Values) string {
	var said []string
	for _, name := range slices.Sorted(maps.Keys(typed)) {
		if text := strings.TrimSpace(strings.Join(typed[name], ", ")); text != "" && !strings.HasPrefix(name, "_") && !slices.Contains(untyped, name) {
			said = append(said, "“"+text+"”")
		}
	}
	if said == nil {
		return ""
	}
	return " You had typed: " + strings.Join(said, ", ") + "."
}

// holdForSignIn answers a form that was sent with no session. The page itself keeps what was typed, so nothing is stored for a stranger.
func (v *visit) holdForSignIn() error {
	if _, err := v.kit.Form(v.w, v.r, ""); !errors.Is(err, page.ErrForged) {
		return err
	}
	typed := maps.Clone(v.r.PostForm)
	typed.Del("csrf")
	typed.Set(resentField, "1")
	view := v.frame()
	view.Status = http.StatusUnauthorized
	v.render(screen{"ended", "Your session has ended", typed}, view)
	return nil
}
