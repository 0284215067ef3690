package web

import (
	"errors"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/connect"
)

var minePage = parse("mine")

// mineView lists the resources of somebody who cannot open a case. Picked is set once they choose one that the case is not about.
type mineView struct {
	Resources []connect.Resource
	Picked    string
}

// showMine is the same for every URL that a person cannot open, so it tells them nothing of any case.
func (s *site) showMine(v visit) error {
	own, err := s.gate.OwnResources(v.r.Context(), v.caller)
	if err == nil {
		s.render(v.w, v.r, minePage, "Which one did you mean?", mineView{Resources: own}, nil)
	}
	return err
}

func (s *site) correctReference(v visit) error {
	ref := v.form.Get("resource")
	err := s.gate.CorrectReference(v.r.Context(), v.caller, v.at(), ref)
	if errors.Is(err, casefile.ErrNoCase) {
		s.render(v.w, v.r, minePage, "Your agent needs to ask again", mineView{Picked: ref}, nil)
		return nil
	}
	return s.conclude(v, "", err)
}
