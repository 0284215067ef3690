package board

import (
	"strings"
	"time"

	"github.com/handfast/handfast/internal/casefile"
	"github.com/handfast/handfast/internal/event"
	"github.com/handfast/handfast/internal/store"
)

// Unit says how to read a measure's values.
type Unit string

// The units.
const (
	Count   Unit = "count"
	Percent Unit = "percent"
	Minutes Unit = "minutes"
)

// Measure is one of the things that adopters of the standard should watch.
type Measure struct {
	Title   string
	Method  string
	Unit    Unit
	Overall *float64 // nil where there was nothing to measure
	Days    []Point  // oldest first
}

// Point is a measure on one UTC day.
type Point struct {
	Day   time.Time
	Value *float64
}

// Each measure is the sum of the tallies whose names start with of. Unless it is a Count, that is divided by the sum for per.
var measures = []struct {
	title, method string
	unit          Unit
	of, per       string
}{
	{"Requests", "Each request once, however often it was assessed.", Count, event.TallyRequests, ""},
	{"Carried out", "Requests that were carried out, less any that were reversed.", Count, event.TallyCarriedOut, ""},
	{"Held", "Requests that waited for a review, a hold, the company’s terms, a cap or a pause.", Count, event.TallyHeld, ""},
	{"Denied", "Requests that were denied, or that staff refused.", Count, event.TallyDenied, ""},
	{"Time to outcome", "Mean time from a request to its being carried out or denied.", Minutes, event.TallyOutcomeSeconds, event.TallyOutcomes},
	{"Cases opened", "Every case, by whoever opened it, but those that staff opened only to place a hold.", Count, event.TallyCasesOpened, ""},
	{"Repeat contacts", "Linked cases whose account had another case in the 30 days before, among those still on record.", Percent, event.TallyRepeatContacts, event.TallyLinked},
	{"Resolution time", "Mean time from opening a case to an action being carried out.", Minutes, event.TallyResolutionSeconds, event.TallyExecutions + string(casefile.Completed)},
	{"Handovers", "Times that a case joined the staff queue.", Count, event.TallyHandovers, ""},
	{"Time in the queue", "Mean time from joining the queue to leaving it.", Minutes, event.TallyHandoverSeconds, event.TallyHandoversClosed},
	{"Escalation quality", "Handovers that staff recorded as lacking what they needed. Lower is better.", Count, event.TallyFindings + string(casefile.PoorHandover), ""},
	{"Staff workload", "Steps that staff took in cases.", Count, event.TallyStaffActions, ""},
	{"Unresolved authority", "Requests that still waited for approval when their case closed.", Count, event.TallyUnresolvedAuthority, ""},
	{"Needless refusals", "Refusals that staff recorded as needless.", Count, event.TallyFindings + string(casefile.NeedlessRefusal), ""},
	{"Actions without permission", "Actions that staff recorded as not permitted by the customer.", Count, event.TallyFindings + string(casefile.UnpermittedAction), ""},
	{"Relayed concerns", "Concerns that an agent relayed, for each 100 cases opened.", Percent, event.TallyConcerns + "relayed", event.TallyCasesOpened},
	{"Relayed concerns dealt with", "Relayed concerns that the owning role closed.", Count, event.TallyConcernsClosed + "relayed", ""},
	{"Time to deal with a concern", "Mean time from any concern being raised to its owner closing it.", Minutes, event.TallyConcernSeconds, event.TallyConcernsClosed},
}

// headlines is how many of the measures lead the report.
const headlines = 5

// measure works each measure out for a number of days, from the tallies of the first of them onwards.
func measure(tallies []store.Tally, first time.Time, days int) []Measure {
	var all []Measure
	for _, def := range measures {
		of, per := byDay(tallies, def.of, first, days), byDay(tallies, def.per, first, days)
		m := Measure{Title: def.title, Method: def.method, Unit: def.unit, Overall: def.unit.value(of[days], per[days])}
		for day := range days {
			m.Days = append(m.Days, Point{Day: first.AddDate(0, 0, day), Value: def.unit.value(of[day], per[day])})
		}
		all = append(all, m)
	}
	return all
}

// byDay adds up the tallies whose names have a prefix. It returns the sum for each day, and after those the total.
func byDay(tallies []store.Tally, prefix string, first time.Time, days int) []float64 {
	sums := make([]float64, days+1)
	for _, t := range tallies {
		if prefix != "" && strings.HasPrefix(t.Name, prefix) {
			sums[min(int(t.Day.Sub(first).Hours()/24), days-1)] += float64(t.Total)
			sums[days] += float64(t.Total)
		}
	}
	return sums
}

func (u Unit) value(of, per float64) *float64 {
	switch {
	case u == Count:
		return &of
	case per == 0:
		return nil
	case u == Percent:
		return new(100 * of / per)
	}
	return new(of / per / 60)
}
