package operation

import (
	"maps"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/toolcall"
	"github.com/handfast/handfast/internal/values"
	"github.com/handfast/handfast/internal/view"
	"github.com/handfast/handfast/policy"
	"github.com/handfast/handfast/sh"
)

// noOthers is the schema that nothing meets, for an object that has only the properties listed.
func noOthers() *jsonschema.Schema { return &jsonschema.Schema{Not: &jsonschema.Schema{}} }

func addArgument(s *jsonschema.Schema, name string, argument *jsonschema.Schema, required bool) {
	values.Set(&s.Properties, name, argument)
	s.PropertyOrder = values.AddOnce(s.PropertyOrder, name)
	if required {
		s.Required = values.AddOnce(s.Required, name)
	}
}

// hideArgument leaves an argument out of what a model reads. A program that knows of it can still give it.
func hideArgument(s *jsonschema.Schema, name string) {
	delete(s.Properties, name)
	s.PropertyOrder = values.Remove(s.PropertyOrder, name)
}

// addCaseArgument adds how a side names its case. A conversation's agent names none: its bearer token does.
func addCaseArgument(s *jsonschema.Schema, side Side, required bool) {
	description := "From an earlier answer."
	if !required {
		description = "Leave out on the first call."
	}
	if name, ok := map[Side]string{Customer: "token", Company: "case_id"}[side]; ok {
		addArgument(s, name, &jsonschema.Schema{Type: "string", Description: description}, required)
	}
}

// plain keeps a schema to what every model's host can convert: no unions, and properties on every object.
func plain(s *jsonschema.Schema) {
	if s == nil {
		return
	}
	if s.Type == "" {
		s.Type, s.Types = "string", nil
		s.Comment = toolcall.AnyValue
	}
	if s.Type == "object" && s.Properties == nil {
		s.Properties = map[string]*jsonschema.Schema{}
	}
	if extra := s.AdditionalProperties; extra != nil && extra.Not == nil {
		s.AdditionalProperties = nil
	}
	plain(s.Items)
	for _, property := range s.Properties {
		plain(property)
	}
}

// textForms describes the types of term that JSON has to write as text.
var textForms = map[string]string{"timestamp": " RFC 3339, with an offset.", "date": " YYYY-MM-DD.", "time_zone": " An IANA name."}

func termSchema(t policy.Term) *jsonschema.Schema {
	s := toolcall.Enum(t.Values...)
	s.Type, s.Description = t.Type, t.Meaning
	if form, ok := textForms[t.Type]; ok {
		s.Type, s.Description = "string", t.Meaning+form
	}
	if policy.IsMoney(t.Name) {
		s.Description += " In minor units."
	}
	return s
}

// settable reports whether a side gives a term.
func settable(t policy.Term, side Side) bool {
	return t.SetBy == policy.ByRequester || t.SetBy == policy.ByCompany && side != Customer
}

// recordSchema is the schema of the part of an action's terms record that a requester writes, or nil.
func recordSchema(a *policy.Action) *jsonschema.Schema {
	if !a.TakesRecord() {
		return nil
	}
	s := new(jsonschema.Schema)
	if err := s.UnmarshalJSON(a.RecordSchema()); err != nil {
		panic(err) // the policy wrote it from the same type
	}
	return s
}

// fitTerms lists, for a tool that serves every action, the terms and lists that any of them takes.
func fitTerms(s *jsonschema.Schema, p *policy.Policy, side Side) {
	terms, record := &jsonschema.Schema{Type: "object"}, &jsonschema.Schema{Type: "object", Description: "For terms that hold lists."}
	merge := func(into *jsonschema.Schema, name string, one *jsonschema.Schema) {
		one.Description = ""
		if other := into.Properties[name]; other != nil && ident.Fingerprint(other) != ident.Fingerprint(one) {
			one = &jsonschema.Schema{} // actions disagree, so it could be anything
		}
		addArgument(into, name, one, false)
	}
	actionTypes := view.Supported(p)
	for _, actionType := range actionTypes {
		a := p.Actions[actionType]
		for _, t := range values.Filter(a.Terms, func(t policy.Term) bool { return settable(t, side) }) {
			merge(terms, t.Name, termSchema(t))
		}
		members := values.OrZero(recordSchema(a)).Properties
		for _, name := range slices.Sorted(maps.Keys(members)) {
			merge(record, name, members[name])
		}
	}
	s.Properties["material_terms"], s.Properties["terms_record"] = terms, record
	if record.Properties == nil {
		hideArgument(s, "terms_record")
	}
	s.Properties["financial"].Properties["currency"].Pattern = toolcall.Capitals
	if s.Properties["action_type"] != nil {
		s.Properties["action_type"] = toolcall.Enum(actionTypes...)
	}
}

func fitAnswers(s *jsonschema.Schema, _ *policy.Policy, _ Side) {
	answers := s.Properties["answers"]
	answers.Properties["ai_status"].Enum = toolcall.Enum(sh.AI, sh.Human, sh.UnknownStatus).Enum
	hideArgument(answers, "limits")
}

func fitConcerns(s *jsonschema.Schema, p *policy.Policy, _ Side) {
	kinds := slices.Sorted(maps.Keys(p.Concerns))
	kind := toolcall.Enum(kinds...)
	for _, name := range kinds {
		kind.Description += name + ": " + p.Concerns[name].Title + "\n"
	}
	s.Properties["concern"].Properties["kind"] = kind
	hideArgument(s, "kind")
}
