package demo

import (
	"fmt"
	"strconv"

	"github.com/handfast/handfast/internal/refuse"
)

func (s site) showWalkthrough(v visit) error {
	so := s.plays.of(v.browser).read()
	o, _ := s.shop.find(so.Order)
	_, dropping := s.shop.list()
	s.show(v, walkthroughPage, "An agent asks for a refund", walkthrough{so, o, dropping, s.gate.BaseURL()})
	return nil
}

// walkthrough is what the walk-through's page shows.
type walkthrough struct {
	progress
	Placed   order
	Dropping bool
	BaseURL  string
}

// stepView is one step on that page.
type stepView struct {
	Index, Number int
	Title, Who    string
	Done, Now     bool
	Calls         []transcript
}

// At returns a step by its number on the page.
func (w walkthrough) At(number int, who, title string) stepView {
	i := number - 1
	v := stepView{Index: i, Number: number, Title: title, Who: who, Done: i < w.Step, Now: i == w.Step}
	if i <= w.Step {
		v.Calls = w.Calls[i]
	}
	return v
}

func (s site) step(v visit) error {
	if v.form.Has("again") {
		s.plays.Remove(v.browser)
		s.kit.Redirect(v.w, v.r, walkthroughPath, "")
		return nil
	}
	step, err := strconv.Atoi(v.form.Get("step"))
	if err != nil {
		return refuse.Invalid.Because("There is no such step. Open the walk-through again.")
	}
	if err := s.plays.of(v.browser).take(v.r.Context(), step, s.gate.BaseURL(), s.shop); err != nil {
		return err
	}
	s.kit.Redirect(v.w, v.r, fmt.Sprintf("%s#step-%d", walkthroughPath, step+1), "")
	return nil
}
