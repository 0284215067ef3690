package lang

import (
	"regexp"
	"strings"
)

const namePattern = `[a-z]+(_[a-z]+)*`

var (
	machineName    = regexp.MustCompile(`^` + namePattern + `$`)
	namespacedName = regexp.MustCompile(`^([a-z0-9.-]+:)?` + namePattern + `$`)
)

// withoutNamespace turns com.example:order_status into order_status.
func withoutNamespace(name string) string { return name[strings.LastIndexByte(name, ':')+1:] }

// IsName reports whether text is a name for programs, such as order_reference.
func IsName(text string) bool { return machineName.MatchString(text) }

// Words writes a name such as order_reference in English words. Any other text stays as it is.
func Words(name string) string {
	if !IsName(name) {
		return name
	}
	return strings.ToUpper(name[:1]) + strings.ReplaceAll(name[1:], "_", " ")
}

// Named writes a name for programs in this language, without its namespace. Any other text may be a counterparty's,
// so it stays as it is.
func (l *Language) Named(text string) string {
	if namespacedName.MatchString(text) {
		return l.Own(Words(withoutNamespace(text)))
	}
	return text
}

// InSentence lists names within a sentence: "order reference and delivery address".
func (l *Language) InSentence(names []string) string {
	items := make([]string, len(names))
	for i, name := range names {
		name = withoutNamespace(name)
		if items[i] = l.content().own[Words(name)]; items[i] == "" {
			items[i] = strings.ReplaceAll(name, "_", " ")
		}
	}
	return l.List(items)
}
