package policy

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/handfast/handfast/internal/compiled"
	"github.com/handfast/handfast/internal/expr"
	"github.com/handfast/handfast/internal/yamldoc"
	"github.com/handfast/handfast/sh"
)

// Meaning is what a known boundary asks: all that is built in for it, and all that the policy adds.
type Meaning struct {
	sh.Meaning
	// Switch is whether the value is true or false, and false asks nothing.
	Switch bool
	// ValueType is the type that the declared value must have; empty for any.
	ValueType string

	sealedCondition
}

// Boundary is a declared boundary whose meaning is known.
type Boundary struct {
	sh.Boundary
	Meaning *Meaning
}

// Meaning finds what a sentence or a name asks wherever it is declared, or nil. A nil policy knows the built-in meanings.
func (p *Policy) Meaning(text string) *Meaning { return p.MeaningOf(&sh.Boundary{Text: text}) }

// MeaningOf finds what a boundary asks where it was declared, or nil.
func (p *Policy) MeaningOf(b *sh.Boundary) *Meaning {
	if p != nil {
		if meaning := p.listed[b.Text]; meaning != nil {
			return meaning
		}
		if meaning := p.recent.find(b.Text); meaning != nil {
			return meaning
		}
		if len(p.meanings) > 0 {
			if meaning := p.meanings[sh.Normalise(b.Text)]; meaning != nil {
				return meaning
			}
		}
		// Every refusal of one of this policy's actions or effects is in listed. Any other may be a misspelling, so it has no meaning.
		if p.listed != nil && strings.HasPrefix(b.Text, sh.RefusePrefix) {
			return nil
		}
	}
	builtin, ok := b.Meaning()
	if !ok {
		return nil
	}
	meaning := typed(builtin)
	if p != nil {
		p.recent.keep(b.Text, meaning)
	}
	return meaning
}

// typed adds the type of value that a built-in meaning takes.
func typed(builtin sh.Meaning) *Meaning {
	switch {
	case builtin.Condition == sh.WithinHours, builtin.Valued && builtin.Limit.Currency != "":
		return &Meaning{Meaning: builtin, ValueType: expr.Number}
	case builtin.Valued:
		return &Meaning{Meaning: builtin, ValueType: expr.String}
	}
	return &Meaning{Meaning: builtin, Switch: true, ValueType: expr.Boolean}
}

// KnownBoundaries lists the built-in boundaries, then the policy's own, then the refusal of each of its extensions and effects.
func (p *Policy) KnownBoundaries() []string { return append(sh.KnownBoundaries(), p.defined...) }

func (c *compiler) meanings() {
	p := c.policy
	p.meanings = map[string]*Meaning{}
	for _, entry := range c.file.Meanings {
		spec, key := entry.V, sh.Normalise(entry.Key)
		if _, repeated := p.meanings[key]; repeated || key == "" {
			c.Add(entry.Line, "%q is blank, or differs from another meaning only in case, spacing or punctuation", entry.Key)
		}
		// A policy can only add to a built-in meaning, so that it cannot weaken an account holder's refusal.
		meaning := p.Meaning(entry.Key)
		if meaning == nil || redefines(entry, meaning) {
			meaning = &Meaning{Switch: len(spec.Forbids) > 0, ValueType: spec.Value}
			p.defined = append(p.defined, entry.Key)
			if meaning.Switch {
				meaning.ValueType = expr.Boolean
			}
		}
		if spec.Value != "" && spec.Value != meaning.ValueType {
			c.Add(entry.Line, "the value of %q is a %s: remove value", entry.Key, meaning.ValueType)
		}
		meaning.Forbids = withEffects(slices.Clone(meaning.Forbids), spec.Forbids)
		if spec.Require.Line != 0 {
			compiled.Of(meaning).Require = c.compile(c.meaningEnv(spec.Value), spec.Require, expr.Condition)
		}
		p.meanings[key] = meaning
	}
	listed := map[string]*Meaning{}
	for _, text := range p.KnownBoundaries() {
		listed[text] = p.Meaning(text)
	}
	for _, entry := range c.file.Actions {
		for _, effect := range withEffects([]string{entry.Key}, entry.V.Effects) {
			if name := sh.RefusePrefix + effect; listed[name] == nil {
				listed[name] = &Meaning{Meaning: sh.Meaning{Forbids: []string{effect}}, Switch: true, ValueType: expr.Boolean}
				p.defined = append(p.defined, name)
			}
		}
	}
	p.listed, p.recent = listed, &recentMeanings{seed: maphash.MakeSeed()}
}

// redefines reports whether the policy gives a name such as max_fee_gbp a value of its own, perhaps in other units,
// or says what a boundary means that is otherwise only known in part.
func redefines(entry yamldoc.Entry[meaningSpec], builtin *Meaning) bool {
	if builtin.Condition.Partial() && len(builtin.Forbids) == 0 {
		return true
	}
	return entry.V.Value != "" && entry.V.Value != expr.Boolean && builtin.Condition.CustomersOwn() && !strings.Contains(entry.Key, ":")
}

func (c *compiler) meaningEnv(valueType string) expr.Env {
	return expr.NewEnv(
		expr.Field{Name: "proposal", Type: expr.ProposalType(anyObject)},
		expr.Field{Name: "terms", Type: anyObject}, expr.Field{Name: "record", Type: anyObject},
		expr.Field{Name: "facts", Type: anyObject}, expr.Field{Name: "tables", Type: c.tables},
		expr.Field{Name: "value", Type: scalarType(cmp.Or(valueType, expr.Any))})
}

func withEffects(all []string, listed []text) []string {
	for _, effect := range listed {
		if !slices.Contains(all, effect.V) {
			all = append(all, effect.V)
		}
	}
	return all
}

func (c *compiler) companyBoundaries() {
	p := c.policy
	if p.Company == nil {
		return
	}
	for _, boundary := range p.Company.AppendBoundaries(nil) {
		if boundary.Field == sh.AutomationScopeField {
			continue // the company's automation scope describes its policy, and forbids nothing
		}
		meaning := p.MeaningOf(&boundary)
		if meaning != nil && meaning.Condition.CustomersOwn() {
			meaning = p.companysOwn(boundary.Text)
		}
		if meaning == nil {
			c.Add(c.file.Declaration.Line, "the company's boundary %q (%s in %s) has no known meaning: define it under meanings",
				boundary.Text, boundary.Pointer(), c.file.Declaration.V)
		}
		p.CompanyBoundaries = append(p.CompanyBoundaries, Boundary{boundary, meaning})
	}
}

// companysOwn is what the policy itself defines for words whose built-in meaning takes the speaker for the customer.
func (p *Policy) companysOwn(text string) *Meaning {
	defined := p.meanings[sh.Normalise(text)]
	if defined == nil {
		return nil
	}
	own := *defined
	own.Condition, own.Valued = sh.NoCondition, false
	return &own
}
