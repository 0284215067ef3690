package lang

import (
	"embed"
	"path"
	"sync"

	"github.com/nicksnyder/go-i18n/v2/i18n"
	"golang.org/x/text/language"

	"github.com/handfast/handfast/internal/yamldoc"
)

// file is a language file, Handfast's or a company's. An entry with no value changes nothing.
type file struct {
	Name     optional              `yaml:"name"`
	Messages yamldoc.Map[wording]  `yaml:"messages"`
	Policy   yamldoc.Map[optional] `yaml:"policy"`
}

type optional = yamldoc.OrBlank[string]

// wording is one text, or one for each plural form.
type wording = yamldoc.OrBlank[yamldoc.TextOr[forms]]

type forms struct {
	Zero  string `yaml:"zero"`
	One   string `yaml:"one"`
	Two   string `yaml:"two"`
	Few   string `yaml:"few"`
	Many  string `yaml:"many"`
	Other string `yaml:"other,required"`
}

func messageOf(id string, w wording) *i18n.Message {
	f := w.V.V
	if f.Other == "" {
		f.Other = w.V.Text
	}
	return &i18n.Message{ID: id, Zero: f.Zero, One: f.One, Two: f.Two, Few: f.Few, Many: f.Many, Other: f.Other}
}

//go:embed shipped
var shippedFiles embed.FS

// shippedTags are enabled unless a policy lists its own.
var shippedTags = []string{"en", "de", "fr", "es"}

// shipped has a function for each of Handfast's own files, which reads it on first use.
var shipped = func() map[string]func() *file {
	all := map[string]func() *file{}
	for _, tag := range shippedTags {
		all[tag] = sync.OnceValue(func() *file {
			f := new(file)
			data, _ := shippedFiles.ReadFile(path.Join("shipped", tag+".yaml")) // a test reads each, and finds no fault
			yamldoc.Decode(new(yamldoc.Report), data, f)
			return f
		})
	}
	return all
}()

func shippedFor(tag language.Tag) []*file {
	if read := shipped[baseOf(tag)]; read != nil {
		return []*file{read()}
	}
	return nil
}
