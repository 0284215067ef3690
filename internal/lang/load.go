package lang

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/nicksnyder/go-i18n/v2/i18n"
	"golang.org/x/text/language"

	"github.com/handfast/handfast/internal/yamldoc"
	"github.com/handfast/handfast/policy"
)

// Folder holds a company's language files, each named for its tag, as de.yaml is. It lies beside the policy.
const Folder = "languages"

// Shipped is the languages of a company that has no files of its own, and lists none.
var Shipped = func() *Set {
	var all []*Language
	for _, tag := range shippedTags {
		all = append(all, newLanguage(language.Make(tag), nil))
	}
	return newSet(all)
}()

// LoadBeside is Load for a policy that is on disk.
func LoadBeside(p *policy.Policy, policyFile string) (*Set, error) {
	return Load(p, os.DirFS(filepath.Dir(policyFile)), filepath.Base(policyFile))
}

// Load reads the language files beside a policy, which is at the top of fsys. It enables the languages that the policy lists
// or, if it lists none, all that ship and all that have a file. An error is yamldoc.Faults, unless a file cannot be read.
func Load(p *policy.Policy, fsys fs.FS, policyName string) (*Set, error) {
	files, faults, err := readFolder(fsys)
	if err != nil {
		return nil, err
	}
	names := p.Languages
	if len(names) == 0 {
		names = slices.Concat(shippedTags, slices.Sorted(maps.Keys(files)))
	}
	listed := yamldoc.Report{File: policyName}
	var all []*Language
	for _, name := range names {
		tag, err := ParseTag(name)
		own := filesFor(tag, files)
		switch {
		case err != nil || tag == "":
			listed.Add(p.LanguagesLine, "languages: %q is not a language tag, such as de or fr-CA", name)
		case len(own) == 0 && !slices.Contains(shippedTags, baseOf(language.Make(tag))):
			listed.Add(p.LanguagesLine, "languages: Handfast has no words in %q: write %s/%[1]s.yaml, which \"handfast policy messages %[1]s\" starts", tag, Folder)
		case !slices.ContainsFunc(all, func(l *Language) bool { return l.Tag() == tag }):
			all = append(all, newLanguage(language.Make(tag), own))
		}
	}
	if faults = append(faults, listed.Faults...); len(faults) > 0 {
		return nil, faults
	}
	return newSet(all), nil
}

// filesFor returns the file for a tag's language, and then the one for the tag itself: de.yaml, then de-CH.yaml.
func filesFor(tag string, files map[string]*file) []*file {
	both := []*file{files[baseOf(language.Make(tag))], files[tag]}
	return slices.DeleteFunc(slices.Compact(both), func(f *file) bool { return f == nil })
}

// readFolder returns the company's files by their tags.
func readFolder(fsys fs.FS) (files map[string]*file, faults yamldoc.Faults, _ error) {
	entries, err := fs.ReadDir(fsys, Folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	files = map[string]*file{}
	for _, entry := range entries {
		extension := path.Ext(entry.Name())
		if strings.HasPrefix(entry.Name(), ".") || !strings.EqualFold(extension, ".yaml") && !strings.EqualFold(extension, ".yml") {
			continue
		}
		report := yamldoc.Report{File: path.Join(Folder, entry.Name())}
		tag, _ := ParseTag(strings.TrimSuffix(entry.Name(), extension))
		switch {
		case tag == "" || !hasPluralRules(language.Make(tag)):
			report.Add(1, "the file's name is not the tag of a known language: name it as de.yaml or fr-CA.yaml is")
		case files[tag] != nil:
			report.Add(1, "another file is for %s too: keep one", tag)
		default:
			if files[tag], err = readFile(fsys, &report); err != nil {
				return nil, nil, err
			}
		}
		faults = append(faults, report.Faults...)
	}
	return files, faults, nil
}

func hasPluralRules(tag language.Tag) bool { return i18n.NewBundle(tag).AddMessages(tag) == nil }

func readFile(fsys fs.FS, report *yamldoc.Report) (*file, error) {
	data, err := yamldoc.Read(fsys.Open(report.File))
	f := new(file)
	// An empty file is no fault: with "policy messages it > languages/it.yaml", the shell creates it before the command reads the folder.
	if err == nil && len(data) > 0 && yamldoc.Decode(report, data, f) {
		f.check(report)
	}
	return f, err
}
