package console

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/handfast/handfast/internal/board"
	"github.com/handfast/handfast/internal/lang"
	"github.com/handfast/handfast/internal/reason"
	"github.com/handfast/handfast/policy"
)

// The drawing area of a chart, in its own units. The stylesheet stretches it.
const (
	chartWidth  = 300.0
	chartHeight = 80.0
)

// periods are the numbers of days that the measures can be shown over.
var periods = []int{7, 30, 90, 365}

type measuresPage struct {
	Days            int
	Periods         []int
	Leading, Charts []chart
	Reasons         []reasonRow
	Money           []board.Money
}

type reasonRow struct {
	board.ReasonCount
	Words string
}

// chart is one measure, as bars and as the same figures in words.
type chart struct {
	Title, Method string
	Overall       string
	Peak          string // empty if no day is above zero
	From, To      string
	Bars          []bar // only the days that had something to measure
}

type bar struct {
	Day, Figure         string
	X, Y, Width, Height float64
}

func (v *visit) measuresScreen() (screen, error) {
	days, _ := strconv.Atoi(v.r.URL.Query().Get("days"))
	if !slices.Contains(periods, days) {
		days = 30
	}
	report, err := v.gate.Measures(v.ctx, v.caller, days)
	if err != nil {
		return screen{}, err
	}
	p := measuresPage{Days: days, Periods: periods, Money: report.Money}
	for _, m := range report.Headlines {
		p.Leading = append(p.Leading, draw(m))
	}
	for _, r := range report.Reasons {
		p.Reasons = append(p.Reasons, reasonRow{r, v.reasonWords(r.Code)})
	}
	for _, m := range report.Others {
		p.Charts = append(p.Charts, draw(m))
	}
	return screen{"measures", "Measures", p}, nil
}

// reasonWords explains a code of Handfast's, or of one of the policy's rules.
func (v *visit) reasonWords(code string) string {
	for _, action := range sortedActions(v.gate.Policy()) {
		if i := slices.IndexFunc(action.Rules, func(r policy.Rule) bool { return r.Code == code }); i >= 0 {
			return action.Rules[i].Explanation
		}
	}
	return cmp.Or(reason.Of(code).ForStaff, string(reason.Of(code).Explanation), lang.Words(strings.ToLower(code)))
}

func draw(m board.Measure) chart {
	const day = "2 Jan 2006"
	c := chart{Title: m.Title, Method: m.Method, Overall: figure(m.Unit, m.Overall),
		From: m.Days[0].Day.Format(day), To: m.Days[len(m.Days)-1].Day.Format(day)}
	var peak float64
	for _, p := range m.Days {
		if p.Value != nil && *p.Value > peak {
			peak, c.Peak = *p.Value, figure(m.Unit, p.Value)
		}
	}
	slot := chartWidth / float64(len(m.Days))
	for i, p := range m.Days {
		if p.Value == nil || m.Unit == board.Count && *p.Value == 0 {
			continue
		}
		b := bar{Day: p.Day.Format(day), Figure: figure(m.Unit, p.Value), X: slot * (float64(i) + 0.15), Width: slot * 0.7}
		if peak > 0 {
			b.Height = chartHeight * *p.Value / peak
		}
		b.Y = chartHeight - b.Height
		c.Bars = append(c.Bars, b)
	}
	return c
}

// figure keeps "nothing to measure" apart from zero.
func figure(unit board.Unit, value *float64) string {
	if value == nil {
		return "No data"
	}
	decimal := func(f float64) string { return strconv.FormatFloat(f, 'f', 1, 64) }
	switch {
	case unit == board.Percent:
		return decimal(*value) + "%"
	case unit == board.Minutes && *value >= 120:
		return decimal(*value/60) + " hours"
	case unit == board.Minutes && *value < 1:
		return strconv.FormatFloat(*value*60, 'f', 0, 64) + " s"
	case unit == board.Minutes:
		return decimal(*value) + " min"
	}
	return strconv.FormatFloat(*value, 'f', 0, 64)
}
