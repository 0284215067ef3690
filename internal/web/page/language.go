package page

import (
	"cmp"
	"net/http"
	"time"

	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/lang"
)

const choiceLifetime = 365 * 24 * time.Hour

// Choosing lets a customer choose the language of a handler's pages with ?language=de, and remembers that in their browser.
func (k *Kit) Choosing(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		chosen, _ := lang.ParseTag(r.URL.Query().Get("language")) // one that is no tag is no choice
		if chosen != "" {
			k.choice.Set(w, chosen)
		} else {
			chosen, _ = k.choice.Get(r)
		}
		ctx, _ := gate.Choosing(r.Context(), chosen)
		within := r.WithContext(ctx)
		next.ServeHTTP(w, within)
		r.Pattern = within.Pattern // for the server's metrics
	})
}

// InEnglish returns a kit whose pages are in English, whatever the browser asks for.
func (k *Kit) InEnglish() *Kit {
	english := *k
	english.english = true
	return &english
}

// Frame starts the view of a page, in the language that the browser's user has chosen or accepts.
func (k *Kit) Frame(r *http.Request) View {
	if k.english {
		return View{}
	}
	wish := gate.WishOf(r.Context())
	return View{Language: k.gate.Languages().Choose(wish.Chosen, wish.Accepts)}
}

// Choice leads to the same page in one language.
type Choice struct {
	*lang.Language
	Href    string
	Current bool
}

// Choices returns one for each enabled language, or none if there is only one. current may be nil for the first.
func (k *Kit) Choices(r *http.Request, current *lang.Language) (all []Choice) {
	enabled, query := k.gate.Languages().All, r.URL.Query()
	if len(enabled) == 1 {
		return nil
	}
	for _, l := range enabled {
		query.Set("language", l.Tag())
		all = append(all, Choice{l, "?" + query.Encode(), l.Tag() == cmp.Or(current, enabled[0]).Tag()})
	}
	return all
}
