package connect

import (
	"bytes"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/handfast/handfast/internal/values"
)

// schema is the part of a JSON Schema that names members.
type schema struct {
	Ref         string                    `json:"$ref"`
	Defs        map[string]jsontext.Value `json:"$defs"`
	Definitions map[string]jsontext.Value `json:"definitions"`
	Properties  jsontext.Value            `json:"properties"`
	Additional  jsontext.Value            `json:"additionalProperties"`
	Items       jsontext.Value            `json:"items"`
	AnyOf       []jsontext.Value          `json:"anyOf"`
	OneOf       []jsontext.Value          `json:"oneOf"`
	AllOf       []jsontext.Value          `json:"allOf"`
	Required    []string                  `json:"required"`
}

// These bound the walk through a schema that refers to itself.
const (
	maxArgumentDepth = 3
	maxSchemaVisits  = 2000
)

// Arguments returns the tool's arguments in its own order. An object's members are given as address.city.
func (t Tool) Arguments() []string {
	var root schema
	if json.Unmarshal(t.Input, &root) != nil {
		return nil
	}
	w := schemaWalk{root: root}
	return w.paths(t.Input, 0)
}

// Required returns the arguments that every call needs.
func (t Tool) Required() []string {
	var root schema
	_ = json.Unmarshal(t.Input, &root) // a schema that cannot be read requires nothing
	return root.Required
}

// TakesText reports whether an argument may be a string, as far as its own type or alternatives say.
func (t Tool) TakesText(argument string) bool {
	type typed struct {
		Type jsontext.Value `json:"type"`
	}
	var root struct {
		Properties map[string]struct {
			Type  jsontext.Value `json:"type"`
			AnyOf []typed        `json:"anyOf"`
		} `json:"properties"`
	}
	_ = json.Unmarshal(t.Input, &root) // a schema that cannot be read promises no text
	property := root.Properties[argument]
	return slices.ContainsFunc(append(property.AnyOf, typed{property.Type}), func(one typed) bool { return strings.Contains(string(one.Type), `"string"`) })
}

type schemaWalk struct {
	root   schema
	visits int
}

// paths returns the names within a schema, as Arguments gives them. A value with no named members has none.
func (w *schemaWalk) paths(raw jsontext.Value, depth int) (paths []string) {
	var s schema
	if w.visits++; depth == maxArgumentDepth || w.visits > maxSchemaVisits || json.Unmarshal(raw, &s) != nil {
		return nil
	}
	if open := s.Additional.Kind(); depth > 0 && (open == 't' || open == '{') {
		return nil
	}
	name := s.Ref[strings.LastIndexByte(s.Ref, '/')+1:]
	for _, other := range slices.Concat(s.AnyOf, s.OneOf, s.AllOf, []jsontext.Value{s.Items, w.root.Defs[name], w.root.Definitions[name]}) {
		if other != nil {
			for _, path := range w.paths(other, depth) {
				paths = values.AddOnce(paths, path)
			}
		}
	}
	members := jsontext.NewDecoder(bytes.NewBuffer(s.Properties))
	for _, err := members.ReadToken(); err == nil && members.PeekKind() == '"'; {
		var name string
		var member jsontext.Value
		if json.UnmarshalDecode(members, &name) != nil || json.UnmarshalDecode(members, &member) != nil {
			break
		}
		inner := w.paths(member, depth+1)
		if len(inner) == 0 {
			paths = values.AddOnce(paths, name)
		}
		for _, path := range inner {
			paths = values.AddOnce(paths, name+"."+path)
		}
	}
	return paths
}
