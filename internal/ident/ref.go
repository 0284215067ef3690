package ident

import (
	"cmp"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// Ref is a reference to a resource or an account, in lower case, since many back offices ignore letter case.
type Ref string

// RefOf reads a reference as somebody wrote it.
func RefOf(text string) Ref { return Ref(strings.ToLower(text)) }

// Like reports whether two references may mean one thing. Punctuation and leading zeros never tell them apart, and
// people leave a prefix out, so 1042 may be ORD-1042. Where a back office has checked the references, different
// prefixes are different things. Where none has, a prefix may be a slip, and the same numbers are enough.
//
// Different things can be alike, so this is a reason for care, and never for going ahead.
func (r Ref) Like(other Ref, checked bool) bool {
	a, b := r.parts(), other.parts()
	if a.digits == "" || b.digits == "" {
		return r.Stem() == other.Stem()
	}
	sameNumbers := a.digits == b.digits || a.groups == b.groups
	return sameNumbers && (!checked || a.letters == b.letters || a.letters == "" || b.letters == "")
}

// Stem is the same for all references that are alike, so it is what they are filed under. Some that are not alike share one too.
func (r Ref) Stem() Ref {
	p := r.parts()
	return cmp.Or(Ref(strings.ReplaceAll(p.digits, "0", "")), Ref(p.letters), r)
}

// parts is a reference without its punctuation. A zero that follows punctuation may be part of the number, as in 6,001,
// or only padding, as in 2031-001, so the numbers are kept both ways.
type parts struct {
	letters string
	digits  string // all of them, but for the zeros at the very start
	groups  string // each run of digits, without its own leading zeros
}

func (r Ref) parts() parts {
	var letters, digits, groups strings.Builder
	inGroup := false
	for _, c := range width.Fold.String(string(r)) {
		switch {
		case unicode.IsDigit(c):
			digits.WriteRune(c)
			if inGroup = inGroup || c != '0'; inGroup {
				groups.WriteRune(c)
			}
		case unicode.IsLetter(c):
			inGroup = false
			letters.WriteRune(c)
		case !unicode.Is(unicode.Cf, c): // an invisible character does not end a group
			inGroup = false
		}
	}
	return parts{letters.String(), strings.TrimLeft(digits.String(), "0"), groups.String()}
}
