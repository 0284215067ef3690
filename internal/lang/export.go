package lang

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/text/language"

	"github.com/handfast/handfast/internal/yamldoc"
	"github.com/handfast/handfast/policy"
)

// Export writes a language file for a tag, with every message and every text of a policy that is on disk. Each has its
// present wording, or an empty one. With onlyMissing it leaves out those that have one. The language need not be enabled.
func Export(w io.Writer, p *policy.Policy, policyFile, tag string, onlyMissing bool) error {
	files, faults, err := readFolder(os.DirFS(filepath.Dir(policyFile)))
	if len(faults) > 0 {
		return faults
	} else if err != nil {
		return err
	}
	l := newLanguage(language.Make(tag), filesFor(tag, files))
	c := l.content()
	f := file{Name: optional{V: c.name}}
	for _, m := range catalogue() {
		if !onlyMissing || l.lacks(m) {
			f.Messages = append(f.Messages, yamldoc.Entry[wording]{Key: string(m), V: c.written[m]})
		}
	}
	own := policyTexts(p)
	for _, entry := range shipped["en"]().Policy {
		own.add(entry.Key)
	}
	for _, original := range own {
		if !onlyMissing || c.own[original] == "" {
			f.Policy = append(f.Policy, yamldoc.Entry[optional]{Key: original, V: optional{V: c.own[original]}})
		}
	}
	f.write(w)
	return nil
}

// write quotes every text, since most hold something that YAML would read otherwise.
func (f *file) write(w io.Writer) {
	fmt.Fprintf(w, "name: %q\n", f.Name.V)
	if len(f.Policy) > 0 {
		fmt.Fprintln(w, "\npolicy:")
	}
	for _, entry := range f.Policy {
		writeEntry(w, entry.Key, quote(entry.V.V))
	}
	if len(f.Messages) > 0 {
		fmt.Fprintln(w, "\nmessages:")
	}
	for _, entry := range f.Messages {
		v, plural := entry.V.V.V, []string(nil)
		for _, form := range [][2]string{{"zero", v.Zero}, {"one", v.One}, {"two", v.Two}, {"few", v.Few}, {"many", v.Many}, {"other", v.Other}} {
			if form[1] != "" {
				plural = append(plural, form[0]+": "+quote(form[1]))
			}
		}
		if plural == nil {
			writeEntry(w, entry.Key, quote(entry.V.V.Text))
		} else {
			writeEntry(w, entry.Key, "{"+strings.Join(plural, ", ")+"}")
		}
	}
}

// longestKey is well within the 1,024 characters that YAML allows a key that has no "?" before it.
const longestKey = 500

func writeEntry(w io.Writer, key, value string) {
	if key = quote(key); len(key) > longestKey {
		key = "? " + key + "\n  "
	}
	fmt.Fprintf(w, "  %s: %s\n", key, value)
}

func quote(text string) string { return strconv.QuoteToGraphic(text) }
