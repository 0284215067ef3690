package console

import (
	"net/url"
	"slices"
	"strings"

	"github.com/handfast/handfast/internal/lang"
)

// fieldKind selects a control in the "field" template. Most are an input's type.
type fieldKind string

const (
	textKind     fieldKind = "text"
	passwordKind fieldKind = "password"
	dateKind     fieldKind = "date"
	timeKind     fieldKind = "datetime-local"
	numberKind   fieldKind = "decimal" // text, since a number input drops what it cannot read
	linesKind    fieldKind = "lines"
	selectKind   fieldKind = "select"
	radioKind    fieldKind = "radio"
	boxesKind    fieldKind = "checkbox"
	swornKind    fieldKind = "sworn" // boxes that staff vouch for, all required and never ticked for them
	hiddenKind   fieldKind = "hidden"
)

type field struct {
	Kind              fieldKind
	ID                string
	Name, Label, Hint string
	Optional          bool
	Tucked            bool // most calls do not need it
	Later             bool // it is needed in the end, and can be left blank for now
	Values            []string
	Options           []option
	Autocomplete      string
}

type option struct{ Value, Label string }

// Value is the text of a field that has one.
func (f field) Value() string { return strings.Join(f.Values, "\n") }

// Has reports whether an option is chosen.
func (f field) Has(value string) bool { return slices.Contains(f.Values, value) }

// Required reports whether the browser should insist on a value.
func (f field) Required() bool { return !f.Optional && !f.Later }

func hidden(name, value string) field {
	return field{Kind: hiddenKind, Name: name, Values: []string{value}}
}

// note is the free text that most steps record.
func note(label, hint string) field {
	return field{Kind: linesKind, Name: "note", Label: label, Hint: hint}
}

func (f field) optional() field {
	f.Optional = true
	return f
}

func (f field) tucked() field {
	f.Tucked = true
	return f
}

func sworn(label string, options ...option) field {
	return field{Kind: swornKind, Name: "sworn", Label: label, Options: options}
}

func swore(in url.Values, to string) bool { return slices.Contains(in["sworn"], to) }

func (f field) with(values ...string) field {
	f.Values = values
	return f
}

func plainOptions(values []string) (options []option) {
	for _, value := range values {
		options = append(options, option{value, lang.Words(value)})
	}
	return options
}
