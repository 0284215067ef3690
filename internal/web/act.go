package web

import (
	"errors"
	"strings"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/evidence/passkey"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/say"
	"github.com/handfast/handfast/internal/view"
	"github.com/handfast/handfast/internal/web/page"
)

// act answers a button on the case's page, and then shows the page as it now stands.
// It does not read the page first: that may wait for the back office, and a stop must not.
func (s *site) act(v visit) error {
	switch do := v.form.Get("do"); {
	case do == "help":
		return s.help(v)
	case do == "decline", v.form.Has("instead"):
		return s.decline(v)
	case do == "disown":
		return s.disown(v)
	case do == "mine":
		return s.showMine(v)
	case do == "meant":
		return s.correctReference(v)
	case do == "own":
		return s.askInOwnCase(v)
	}
	notice, err := s.decide(v)
	if notice != "" && !page.Changed(v.r) {
		notice = nothingChanged
	}
	return s.conclude(v, notice, err)
}

func (s *site) decline(v visit) error {
	reply := casefile.Reply{Why: strings.TrimSpace(v.form.Get("why")), Instead: v.form.Get("instead")}
	next, err := s.gate.TurnDown(v.r.Context(), v.caller, v.at(), reply)
	if err == nil && next != v.at() {
		s.redirect(v.w, v.r, pathTo("approve", next), "You declined that, and asked for this instead.")
		return nil
	}
	return s.conclude(v, "", err)
}

// disown goes on to the account's page if any agent can still act for the account, since this one may hold that permission too.
func (s *site) disown(v visit) error {
	if err := s.gate.Disown(v.r.Context(), v.caller, v.at().CaseID); err != nil {
		return s.conclude(v, "", err)
	}
	account, err := s.gate.Account(v.r.Context(), v.caller, "")
	if err == nil && !account.HasStandingAgent() {
		return s.conclude(v, "That agent is shut out.", nil)
	}
	s.redirect(v.w, v.r, accountPath, "That agent is shut out. Any permission or assistant that is active below still stands: "+
		"end any that you think is the same agent.")
	return nil
}

func (s *site) askInOwnCase(v visit) error {
	own, err := s.gate.AskInOwnCase(v.r.Context(), v.caller, v.at())
	if err != nil {
		return s.conclude(v, "", err)
	}
	s.redirect(v.w, v.r, pathTo("approve", own), "We have opened a case of your own for this. The agent that sent the link is not part of it.")
	return nil
}

func (s *site) help(v visit) error {
	placed, err := s.askForHelp(v)
	if err == nil && placed.CaseID != v.at().CaseID {
		s.redirect(v.w, v.r, pathTo("approve", gate.RequestRef{CaseID: placed.CaseID}), "We have opened a case of your own for this.")
		return nil
	}
	return s.conclude(v, "We have your message.", err) // the page may look just as it did
}

func (s *site) decide(v visit) (notice say.Message, err error) {
	ctx, at, shown := v.r.Context(), v.at(), v.form.Get("shown")
	switch v.form.Get("do") {
	case "approve":
		return "", s.gate.Approve(ctx, v.caller, at, gate.Consent{Shown: shown, Respects: page.Respects(v.form)})
	case "continue":
		return "", s.gate.CheckOwner(ctx, v.caller, at)
	case "pick":
		return "", s.gate.Pick(ctx, v.caller, at, v.form.Get("resource"))
	case "done":
		return "The agent can now see what was done before. You have approved nothing.", s.gate.DeclineAsDone(ctx, v.caller, at, shown)
	case "link":
		return "This case is now linked to your account. You have approved nothing.", s.gate.Link(ctx, v.caller, at, shown)
	case "unpick":
		return "", s.gate.Unpick(ctx, v.caller, at)
	case "unlink":
		return "This request is no longer on this account, and your approval is void. Sign out, and open the link again.", s.gate.Unlink(ctx, v.caller, at.CaseID)
	case "widen":
		return "The wider terms now count.", s.gate.AnswerRevision(ctx, v.caller, at, gate.RevisionAnswer{SHA256: shown, Accept: true})
	case "keep":
		return "Your terms stay as they were.", s.gate.AnswerRevision(ctx, v.caller, at, gate.RevisionAnswer{SHA256: shown})
	case "lift":
		return "Those limits no longer apply.", s.gate.LiftBoundaries(ctx, v.caller, at, gate.RevisionAnswer{SHA256: shown, Accept: true})
	}
	return "", refuse.Invalid.Tell("Nothing was changed. Choose one of the buttons on this page.")
}

func (s *site) askForHelp(v visit) (view.Handover, error) {
	ctx, caseID, note := v.r.Context(), v.at().CaseID, strings.TrimSpace(v.form.Get("note"))
	if kind := v.form.Get("concern"); kind != "" {
		return s.gate.RaiseConcern(ctx, v.caller, caseID, casefile.Concern{Kind: kind, Note: note})
	}
	return s.gate.Handover(ctx, v.caller, caseID, note)
}

// conclude ends a form on a case's page. It goes back to that page, with the notice or else the refusal above it.
func (s *site) conclude(v visit, notice say.Message, err error) error {
	if v.form.Get("do") == "continue" {
		switch {
		case refuse.KindOf(err) == refuse.NotFound:
			return s.renderUnknown(v, view.Person{Relation: casefile.Stranger}, nil)
		case errors.Is(err, casefile.ErrNoAnswer):
			return s.renderUnknown(v, view.Person{Relation: casefile.NoAnswer}, nil)
		}
	}
	return s.finish(v, err, s.inCase(s.showCase), pathTo("approve", v.at()), notice)
}

// finish ends a form by going on to path, or by showing its page again under the refusal.
func (s *site) finish(v visit, err error, show func(visit) error, path string, notice say.Message) error {
	if answerable(err) {
		v.refusal = err
		return show(v)
	}
	if err == nil {
		s.redirect(v.w, v.r, path, notice)
	}
	return err
}

// answerable reports whether an error belongs above the form that caused it.
func answerable(err error) bool {
	kind := refuse.KindOf(err)
	_, needsPasskey := errors.AsType[*passkey.Prompt](err)
	return kind != "" && kind != refuse.SignInAgain && !needsPasskey
}

// orAct sends a form to act if one of act's buttons was pressed. Somebody who is not known to own the case gets the same
// page at each of its URLs, and that page's forms post to whichever URL they opened.
func (s *site) orAct(handle func(visit) error) func(visit) error {
	return func(v visit) error {
		if v.form.Has("do") {
			return s.act(v)
		}
		return handle(v)
	}
}
