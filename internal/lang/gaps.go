package lang

import (
	"maps"
	"slices"

	"github.com/handfast/handfast/internal/say"
	"github.com/handfast/handfast/internal/yamldoc"
	"github.com/handfast/handfast/policy"
)

// Gaps is what an enabled language lacks.
type Gaps struct {
	Language string   `json:"language"`
	Messages []string `json:"missing_messages"`     // customers get these in English
	Policy   []string `json:"missing_policy_texts"` // and these as the policy has them
	Unknown  []string `json:"unknown_messages"`     // in the company's file, and never used
}

// Gaps lists what each language lacks, and leaves out those that lack nothing. The policy is taken to be written in the first.
func (s *Set) Gaps(p *policy.Policy) (all []Gaps) {
	messages, own := catalogue(), policyTexts(p)
	for _, l := range s.All {
		c, g, base := l.content(), Gaps{Language: l.Tag()}, baseOf(l.tag)
		unknown := maps.Clone(c.written)
		for _, m := range messages {
			if l.lacks(m) {
				g.Messages = append(g.Messages, string(m))
			}
			delete(unknown, m)
		}
		for m := range unknown {
			g.Unknown = append(g.Unknown, string(m))
		}
		for _, text := range own {
			if c.own[text] == "" && base != baseOf(s.All[0].tag) && (base != "en" || !isStandard(text)) {
				g.Policy = append(g.Policy, text)
			}
		}
		if slices.Sort(g.Unknown); len(g.Messages)+len(g.Policy)+len(g.Unknown) > 0 {
			all = append(all, g)
		}
	}
	return all
}

// lacks reports whether a message has no translation. English needs none, since a message is its own English wording.
func (l *Language) lacks(m say.Message) bool { return !l.content().has(m) && baseOf(l.tag) != "en" }

// catalogue lists every message.
func catalogue() (all []say.Message) {
	for _, entry := range shipped["en"]().Messages {
		all = append(all, say.Message(entry.Key))
	}
	return all
}

// isStandard reports whether a text is one that Handfast gives to a policy that does not write its own.
func isStandard(original string) bool {
	return slices.ContainsFunc(shipped["en"]().Policy, func(e yamldoc.Entry[optional]) bool { return e.Key == original })
}
