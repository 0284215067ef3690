package page

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/txn"
)

// StateField names the hidden field in which a form carries a casefile State. The gate then refuses the form
// if somebody else has changed that since.
const StateField = "_state"

// Changed reports whether the form that is being answered has changed anything, so that a notice can be true.
func Changed(r *http.Request) bool { return txn.FormOf(r.Context()).Applied() }

// Afresh has the form that is being answered taken as new, even if the same one has been sent before.
func Afresh(r *http.Request) { txn.FormOf(r.Context()).Key = "" }

// formPatience bounds a form's work, which outlives its connection: a double click drops the first one.
const formPatience = 2 * time.Minute

// once applies each form that Kit.Form reads once. A browser shows only the answer to the last of two clicks,
// so a second sending gets the first one's answer, with its notice and cookies.
func (k *Kit) once(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost {
			next.ServeHTTP(w, r)
			return
		}
		ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), formPatience)
		defer cancel()
		ctx, form := k.gate.WithForm(ctx)
		given, within := &answer{Headers: w.Header().Clone()}, r.WithContext(ctx)
		next.ServeHTTP(given, within)
		r.Pattern = within.Pattern // for the server's metrics
		if err := k.settle(within, form, given); err != nil {
			k.Fail(w, r, k.Frame(r), err)
			return
		}
		clear(w.Header())
		maps.Copy(w.Header(), given.Headers)
		w.WriteHeader(cmp.Or(given.Status, http.StatusOK))
		_, _ = w.Write(given.Body) // the browser has gone
	})
}

// settle stores the answer if this request applied the form. If an earlier request applied the same form, it replaces
// the answer with the one that was stored then.
func (k *Kit) settle(r *http.Request, form *txn.Form, given *answer) error {
	if form.Key == "" {
		return nil
	}
	// The answer can hold cookies, so it is encrypted with a key that needs the form's own values, which are stored nowhere.
	box := aead(k.formSecret("form answer", r))
	if form.Applied() {
		if err := form.KeepAnswer(r.Context(), box.Seal(nil, nil, ident.Encode(given), nil)); err != nil {
			k.log.WarnContext(r.Context(), "a form's answer was not kept", "error", err)
		}
		return nil
	}
	kept, applied, err := form.EarlierAnswer(r.Context())
	if err != nil || !applied {
		return err
	}
	plain, err := box.Open(nil, nil, kept, nil)
	if err != nil {
		return txn.ErrSentAlready
	}
	*given = answer{}
	return json.Unmarshal(plain, given)
}

// formSecret is the same only for the same values, sent from the same showing of a page.
func (k *Kit) formSecret(purpose string, r *http.Request) []byte {
	return k.gate.Key(purpose + " " + r.URL.RequestURI() + " " + r.PostForm.Encode())
}

// answer is a response that has not been sent yet.
type answer struct {
	Status  int         `json:"status"`
	Headers http.Header `json:"headers"`
	Body    []byte      `json:"body"`
}

func (a *answer) Header() http.Header    { return a.Headers }
func (a *answer) WriteHeader(status int) { a.Status = cmp.Or(a.Status, status) }

func (a *answer) Write(data []byte) (int, error) {
	a.Body = append(a.Body, data...)
	return len(data), nil
}
