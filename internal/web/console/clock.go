package console

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/handfast/handfast/internal/expr"
)

// clockLayout is a date and time with no zone, as a browser's field gives it.
const clockLayout = "2006-01-02T15:04"

// offsetLayout names a zone of which only the offset is known.
const offsetLayout = "UTC-07:00"

// regions start the names of zones. Where two have a city of the same name, it is the same zone.
var regions = []string{"", "Europe/", "America/", "Asia/", "Africa/", "Australia/", "Pacific/", "Atlantic/", "Indian/"}

var wordStart = regexp.MustCompile(`(^|[/_-])[a-z]`)

// readZone takes a zone's name, or just its city, in any letter case: "london" is Europe/London.
func readZone(said string) (*time.Location, error) {
	name := strings.Join(strings.Fields(said), "_")
	for _, spelling := range []string{name, wordStart.ReplaceAllStringFunc(strings.ToLower(name), strings.ToUpper), strings.ToUpper(name)} {
		for _, region := range regions {
			// Short names such as EST and BST mean different things in different places, or leave out summer time.
			if full := region + spelling; name != "" && (strings.Contains(full, "/") || full == "UTC") && expr.ValidText(expr.TimeZone, nil, full) {
				return time.LoadLocation(full)
			}
		}
	}
	return nil, fmt.Errorf("%.40q is not a time zone: give its city, such as London or America/New_York", said)
}

// readTime refuses a time that a change of the clocks skips or repeats, since either reading would be a guess.
// The zone may be an offset, such as UTC-05:00.
func readTime(text, zoneName string) (time.Time, error) {
	zone, err := readZone(zoneName)
	if offset, offsetErr := time.Parse(offsetLayout, strings.ToUpper(strings.TrimSpace(zoneName))); offsetErr == nil {
		zone, err = offsetOf(offset), nil
	}
	if err != nil {
		return time.Time{}, err
	}
	at, err := time.ParseInLocation(clockLayout, text, zone)
	if err != nil {
		return at, errors.New("give a date and a time, such as 2027-01-31T14:30")
	}
	reads := func(shift time.Duration) bool { return at.Add(shift).Format(clockLayout) == text }
	if !reads(0) || slices.ContainsFunc([]time.Duration{-time.Hour, -time.Hour / 2, time.Hour / 2, time.Hour}, reads) {
		return at, fmt.Errorf("the clocks change in %s then, so that time is skipped or comes twice; choose another", zone)
	}
	return at, nil
}

// writeTime gives a time in RFC 3339. A time that was typed in UTC, at a company whose usual zone has another offset, ends
// in +00:00. That lets offsetGiven tell it from a time that a program worked out, which ends in Z.
func writeTime(at time.Time, usual *time.Location) string {
	if sameOffset(at, usual) {
		return at.Format(time.RFC3339)
	}
	return at.Format("2006-01-02T15:04:05-07:00")
}

// offsetGiven returns the offset that a time was written with, if it has one that is not the usual zone's.
func offsetGiven(written string, usual *time.Location) (*time.Location, bool) {
	at, err := time.Parse(time.RFC3339, written)
	if err != nil || strings.HasSuffix(written, "Z") || sameOffset(at, usual) {
		return nil, false
	}
	return offsetOf(at), true
}

func sameOffset(at time.Time, zone *time.Location) bool {
	return zone == nil || at.Format(offsetLayout) == at.In(zone).Format(offsetLayout)
}

func offsetOf(at time.Time) *time.Location {
	_, seconds := at.Zone()
	return time.FixedZone(at.Format(offsetLayout), seconds)
}
