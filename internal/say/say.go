// Package say marks the words that customers read or hear. It knows only English, so that any package can use it.
// Package lang translates.
package say

import (
	"fmt"
	"regexp"
	"strings"
)

// Message is one or more whole sentences, or a label, in English. It is also its own name in the catalogue, which
// holds every constant of this type. A name in braces stands for an argument, and {count} chooses a plural form.
// Words between pairs of asterisks are stressed, and words in square brackets lead to the argument "href".
//
// Messages are put one after another, and never joined into one sentence, so that each can be translated by itself.
type Message string

// Own is a text that the company wrote in its policy, such as a title, which its language files can translate.
type Own string

// Phrase returns a phrase that is the text and nothing more.
func (o Own) Phrase() Phrase { return Message("{text}").With("text", o) }

// Phrase is a message with its arguments, before any language has been chosen.
type Phrase struct {
	Message Message
	Args    []any // a name, then its value, and so on
}

// With gives a message its arguments: a name, then its value, and so on.
func (m Message) With(args ...any) Phrase { return Phrase{m, args} }

// String writes the phrase in English.
func (p Phrase) String() string {
	return p.Fill(Plain(string(p.Message)), func(value any) string { return fmt.Sprint(value) })
}

// Arg returns the value of an argument, or nil.
func (p Phrase) Arg(name string) any {
	for i := 0; i+1 < len(p.Args); i += 2 {
		if p.Args[i] == name {
			return p.Args[i+1]
		}
	}
	return nil
}

// Fill puts the arguments into a wording of the message. What an argument holds is never read as another's name.
func (p Phrase) Fill(wording string, write func(any) string) string {
	before, rest, found := strings.Cut(wording, "{")
	if !found {
		return before
	}
	var out strings.Builder
	out.Grow(2 * len(wording))
	for ; found; before, rest, found = strings.Cut(rest, "{") {
		var name string
		name, rest, _ = strings.Cut(rest, "}")
		out.WriteString(before)
		if value := p.Arg(name); value != nil {
			out.WriteString(write(value))
		}
	}
	out.WriteString(before)
	return strings.TrimSpace(out.String())
}

// Anchor matches the words in a wording that lead to another page, with their square brackets.
var Anchor = regexp.MustCompile(`\[([^\[\]]+)\]`)

// Plain takes the stress out of a wording, for speech and for plain text.
func Plain(wording string) string { return strings.ReplaceAll(wording, "**", "") }

// Paragraph puts whole sentences one after another, leaving out any that is empty.
func Paragraph(sentences ...string) (all string) {
	for _, sentence := range sentences {
		if all != "" && sentence != "" {
			all += " "
		}
		all += sentence
	}
	return all
}
