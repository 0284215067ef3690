package lang

import (
	"regexp"
	"slices"
	"strings"

	"github.com/handfast/handfast/internal/say"
	"github.com/handfast/handfast/internal/yamldoc"
)

var argument = regexp.MustCompile(`\{[^{}]*\}`)

func argumentsOf(wording string) []string {
	return slices.Compact(slices.Sorted(slices.Values(argument.FindAllString(wording, -1))))
}

// check refuses a wording that would leave out, or show, something that the English does not: an amount could go unsaid.
// An entry for a message that does not exist is only reported by Gaps, since a release may have reworded it.
func (f *file) check(report *yamldoc.Report) {
	for _, entry := range f.Messages {
		m, wanted := messageOf(entry.Key, entry.V), argumentsOf(entry.Key)
		for _, text := range []string{m.Zero, m.One, m.Two, m.Few, m.Many, m.Other} {
			given := argumentsOf(text)
			if text != m.Other && slices.Contains(wanted, "{count}") { // "a day" need not give the number
				given = argumentsOf(text + "{count}")
			}
			switch {
			case text == "":
			case !slices.Equal(given, wanted) && len(wanted) == 0:
				report.Add(entry.Line, "this message has no arguments, and the wording has %s", strings.Join(given, " "))
			case !slices.Equal(given, wanted) || strings.ContainsAny(argument.ReplaceAllString(text, ""), "{}"):
				report.Add(entry.Line, "the wording must have each of %s, spelt exactly so, and nothing else in braces", strings.Join(wanted, " "))
			case len(say.Anchor.FindAllString(text, -1)) != len(say.Anchor.FindAllString(entry.Key, -1)):
				report.Add(entry.Line, "square brackets mark the words that lead to another page: use them as often as the English does")
			case strings.Count(text, "**")%2 != 0:
				report.Add(entry.Line, "stressed words need ** at both ends")
			}
		}
	}
}
