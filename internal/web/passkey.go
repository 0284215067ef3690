package web

import (
	_ "embed"
	"encoding/json" // the options are written by their library's own rules
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/handfast/handfast/internal/evidence/passkey"
	"github.com/handfast/handfast/internal/say"
	"github.com/handfast/handfast/internal/view"
	"github.com/handfast/handfast/internal/web/page"
)

var (
	passkeysPage = parse("passkeys")

	//go:embed passkey.js
	passkeyScript []byte
)

func servePasskeyScript(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", page.JavaScript)
	_, _ = w.Write(passkeyScript) // the browser has gone
}

// prompt gives the script what it needs to ask for a passkey, if that is all that a form lacked.
func prompt(v visit, err error) bool {
	p, ok := errors.AsType[*passkey.Prompt](err)
	if !ok || v.r.Header.Get("Accept") != "application/json" {
		return false
	}
	v.w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(v.w).Encode(p) // the browser has gone
	return true
}

// notePasskeyFailure logs what only the browser saw. It takes the error's name, as its message could hold anything.
func (s *site) notePasskeyFailure(v visit) error {
	s.kit.Log().InfoContext(v.r.Context(), "a browser could not use a passkey", "error", fmt.Sprintf("%.40s", v.form.Get("error")))
	v.w.WriteHeader(http.StatusNoContent)
	return nil
}

func (s *site) showPasskeys(v visit) error {
	keys, err := s.gate.Passkeys(v.r.Context(), v.caller, "")
	if err != nil {
		return err
	}
	page.AllowScript(v.w)
	s.render(v.w, v.r, passkeysPage, "Your passkeys", struct {
		view.Passkeys
		Next string
	}{keys, page.LocalPath(v.r.URL.Query().Get("next"), "")}, v.refusal)
	return nil
}

func (s *site) changePasskeys(v visit) error {
	var err error
	next, notice := page.LocalPath(v.r.URL.Query().Get("next"), "/passkeys"), say.Message("Your passkey is added. You can approve with it from now on.")
	if id := v.form.Get("remove"); id != "" {
		next, notice, err = "/passkeys", "That passkey is removed.", s.gate.RemovePasskey(v.r.Context(), v.caller, "", id)
	} else {
		err = s.gate.EnrolPasskey(v.r.Context(), v.caller, strings.TrimSpace(v.form.Get("code")))
	}
	return s.finish(v, err, s.showPasskeys, next, notice)
}
