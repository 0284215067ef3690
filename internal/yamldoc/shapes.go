// Package yamldoc reads YAML strictly into structs, keeping line numbers and reporting every fault together.
// The same structs give the file's JSON Schema, so the two cannot disagree.
//
// A field's tags are `yaml:"name"` or `yaml:"name,required"`, `enum:"a,b"`, `min:"1"`, `max:"9"` and `doc:"..."`.
// Decode also reads pointers, Go maps, durations and `yaml:",inline"`, which Schema does not describe.
package yamldoc

import (
	"reflect"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v4"
)

// shape is a type that reads and describes itself.
type shape interface {
	read(d *decoder, n *yaml.Node, tag reflect.StructTag)
	describe(s *schemas, tag reflect.StructTag) *schema
}

// At is a value and the line that it is on. Line is 0 if the value is absent.
type At[T any] struct {
	V    T
	Line int
}

// Or returns the value, or fallback if it is absent.
func (a At[T]) Or(fallback T) T {
	if a.Line == 0 {
		return fallback
	}
	return a.V
}

func (a *At[T]) read(d *decoder, n *yaml.Node, tag reflect.StructTag) {
	a.Line = n.Line
	d.into(n, reflect.ValueOf(&a.V).Elem(), tag)
}

func (*At[T]) describe(s *schemas, tag reflect.StructTag) *schema {
	return s.of(reflect.TypeFor[T](), tag)
}

// Entry is one member of a Map.
type Entry[T any] struct {
	Key  string
	Line int
	V    T
}

// Map is a mapping in the order that it was written.
type Map[T any] []Entry[T]

func (m *Map[T]) read(d *decoder, n *yaml.Node, _ reflect.StructTag) {
	*m = Map[T]{}
	for _, pair := range d.pairs(n) {
		entry := Entry[T]{Key: pair.key.Value, Line: pair.key.Line}
		d.member(pair, reflect.ValueOf(&entry.V).Elem(), "")
		*m = append(*m, entry)
	}
}

func (*Map[T]) describe(s *schemas, _ reflect.StructTag) *schema {
	return &schema{Type: "object", Additional: s.of(reflect.TypeFor[T](), "")}
}

// TextOr is a value that has a short form as text. Line is 0 if the value is absent.
type TextOr[T any] struct {
	Text string
	V    T
	Line int
}

func (t *TextOr[T]) read(d *decoder, n *yaml.Node, _ reflect.StructTag) {
	t.Line = n.Line
	if n.Kind == yaml.ScalarNode {
		t.Text = d.text(n, "")
		return
	}
	d.into(n, reflect.ValueOf(&t.V).Elem(), "")
}

func (*TextOr[T]) describe(s *schemas, _ reflect.StructTag) *schema {
	return &schema{AnyOf: []*schema{{Type: "string"}, s.of(reflect.TypeFor[T](), "")}}
}

// OrBlank is a value that may be left empty, as in a file that is still to be filled in.
type OrBlank[T any] struct{ V T }

func (o *OrBlank[T]) read(d *decoder, n *yaml.Node, tag reflect.StructTag) {
	if n.Kind != yaml.ScalarNode || n.ShortTag() != "!!null" && strings.TrimSpace(n.Value) != "" {
		d.into(n, reflect.ValueOf(&o.V).Elem(), tag)
	}
}

func (*OrBlank[T]) describe(s *schemas, tag reflect.StructTag) *schema {
	return s.of(reflect.TypeFor[T](), tag)
}

// FlagOr is a value that has a short form as true or false. On is false if it is absent or false.
type FlagOr[T any] struct {
	On   bool
	V    T
	Line int
}

func (f *FlagOr[T]) read(d *decoder, n *yaml.Node, _ reflect.StructTag) {
	f.Line = n.Line
	if n.Kind == yaml.ScalarNode {
		f.On = d.boolean(n)
		return
	}
	f.On = true
	d.into(n, reflect.ValueOf(&f.V).Elem(), "")
}

func (*FlagOr[T]) describe(s *schemas, _ reflect.StructTag) *schema {
	return &schema{AnyOf: []*schema{{Type: "boolean"}, s.of(reflect.TypeFor[T](), "")}}
}

// Source is the text of an expression, which YAML may take for a number or a boolean.
type Source string

func (s *Source) read(d *decoder, n *yaml.Node, _ reflect.StructTag) {
	*s = Source(d.text(n, ""))
	if n.ShortTag() == "!!bool" {
		*s = Source(strings.ToLower(n.Value))
	}
}

func (*Source) describe(*schemas, reflect.StructTag) *schema {
	return &schema{AnyOf: []*schema{{Type: "string"}, {Type: "number"}, {Type: "boolean"}}}
}

// JSON is any data, as JSON. It is nil if absent. Dates and times stay as they were written.
type JSON jsontext.Value

func (j *JSON) read(d *decoder, n *yaml.Node, _ reflect.StructTag) { *j = d.appendJSON(nil, n) }

func (*JSON) describe(*schemas, reflect.StructTag) *schema { return &schema{} }

func (d *decoder) appendJSON(out []byte, n *yaml.Node) []byte {
	switch n = resolve(n); n.Kind {
	case yaml.MappingNode:
		out = append(out, '{')
		for i, pair := range d.pairs(n) {
			if i > 0 {
				out = append(out, ',')
			}
			out = d.appendJSON(append(appendQuoted(out, pair.key.Value), ':'), pair.value)
		}
		return append(out, '}')
	case yaml.SequenceNode:
		out = append(out, '[')
		for i, item := range n.Content {
			if i > 0 {
				out = append(out, ',')
			}
			out = d.appendJSON(out, item)
		}
		return append(out, ']')
	}
	switch n.ShortTag() {
	case "!!null":
		return append(out, "null"...)
	case "!!bool":
		return strconv.AppendBool(out, d.boolean(n))
	case "!!int", "!!float":
		if number := jsontext.Value(n.Value); number.Kind() == '0' && number.IsValid() {
			return append(out, number...)
		}
		d.Add(n.Line, "%q is not a plain number: write it in decimal digits, or put text in quotes", n.Value)
	}
	return appendQuoted(out, n.Value)
}

func appendQuoted(out []byte, text string) []byte {
	out, _ = jsontext.AppendQuote(out, text) // the parser has refused bad UTF-8
	return out
}
