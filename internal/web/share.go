package web

import (
	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/gate"
	"github.com/handfast/handfast/internal/lang"
	"github.com/handfast/handfast/internal/refuse"
	"github.com/handfast/handfast/internal/say"
	"github.com/handfast/handfast/internal/view"
	"github.com/handfast/handfast/internal/web/page"
)

var sharePage = parse("share", "decision")

// shareView is the page on which an agent asks to see the account's orders and requests.
type shareView struct{ view.Share }

func (v shareView) language() *lang.Language { return v.Language }

// Path is where the page's forms go, and where a sign-in comes back to.
func (v shareView) Path(string) string { return pathTo("share", gate.RequestRef{CaseID: v.CaseID}) }

func (s *site) showShare(v visit) error {
	seen, err := s.gate.SharePage(v.r.Context(), v.caller, v.at().CaseID)
	if refuse.KindOf(err) == refuse.NotFound {
		return s.renderUnknown(v, view.Person{Relation: casefile.Stranger}, nil)
	} else if err != nil {
		return err
	}
	if seen.Means == view.OwnPasskey {
		page.AllowScript(v.w)
	}
	title := say.Message("Let this agent see your account?")
	if seen.Allowed {
		title = "The agent can see your account"
	}
	s.render(v.w, v.r, sharePage, title, shareView{seen}, v.refusal)
	return nil
}

func (s *site) share(v visit) error {
	var err error
	var notice say.Message
	switch v.form.Get("do") {
	case "share":
		err = s.gate.Share(v.r.Context(), v.caller, v.at().CaseID)
	case "stop":
		notice, err = "The agent can no longer see your account.", s.gate.StopSharing(v.r.Context(), v.caller, v.at().CaseID)
	default:
		return s.act(v)
	}
	return s.finish(v, err, s.showShare, pathTo("share", v.at()), notice)
}
