package page

import (
	"fmt"
	"html/template"
	"strings"
	"time"
	"unicode"

	"github.com/handfast/handfast/internal/ident"
	"github.com/handfast/handfast/internal/lang"
	"github.com/handfast/handfast/sh"
)

// funcs returns the functions that every template has. They write in one language, and times in one zone.
//
//	t MESSAGE NAME VALUE ...      a say.Message, with its arguments
//	own TEXT                      one of the policy's texts, such as a title
//	amount FINANCIAL              £40.00
//	money AMOUNT_MINOR CURRENCY   the same
//	repeats FINANCIAL             "every 30 days, up to 12 times", or nothing
//	when TIME, day TIME           2 January 2027, 14:05 GMT; 2 January 2027 (in the company's zone)
//	date TIME                     2 January 2027, in the time's own zone
//	words NAME                    original_payment_method as "Original payment method"
//	name NAME, inSentence NAMES   words, without a namespace; "order reference and payment record"
//	theirs TEXT, allTheirs TEXTS  the counterparty's words, quoted and marked
//	isolate TEXT, code TEXT       other text from outside, which cannot reorder what is round it
//	titles TITLES                 the policy's titles, with commas between
//	badge VALUE                   a decision, status or ending, in its colour, in English
//	layTerms TERMS                a *view.Terms, as a termsLayout
//	layData JSON                  what the back office shared, for the "rows" part
//	subject SUMMARY               a view.RequestSummary's action and resource
//	action SUMMARY                its action alone
//	about WORDS SUMMARY           other words for its action, with its resource
//	withAmount WORDS FINANCIAL    the same, with its amount
//	anchor HREF WORDS             words that lead to another page
//	exists RESOURCE_REF           whether it names a resource
//	reference CASE_ID             06AB-CDEF-GH12, for reading out
func funcs(w writer) template.FuncMap {
	return template.FuncMap{
		"t": w.html, "own": w.Own, "name": w.Named, "inSentence": w.InSentence, "titles": w.titles, "allTheirs": w.allTheirs,
		"amount": w.Money, "money": func(minor int64, currency string) string { return w.Money(financial(minor, currency)) }, "repeats": w.repeats,
		"when": func(t time.Time) string { return w.When(t.In(w.zone)) }, "day": func(t time.Time) string { return w.Day(t.In(w.zone)) }, "date": w.Day,
		"words":    func(name any) string { return lang.Words(fmt.Sprint(name)) },
		"layTerms": w.layTerms, "layData": w.layData, "subject": w.subject, "action": w.action, "about": w.about, "withAmount": w.withAmount,
		"theirs": theirs, "isolate": isolate, "code": code, "anchor": anchor, "badge": badge, "reference": ident.Reference, "exists": exists,
	}
}

func exists(ref string) bool { return ref != "" && ref != sh.NoResource }

func financial(minor int64, currency string) sh.Financial {
	exponent, _ := sh.Exponent(currency)
	return sh.Financial{AmountMinor: minor, Currency: currency, Exponent: exponent}
}

// Money writes an amount in a currency's own minor units, in English.
func Money(minor int64, currency string) string { return financial(minor, currency).String() }

// inert escapes text, and shows the characters that could reorder it or close the element that isolates it.
func inert(text string) string {
	return template.HTMLEscapeString(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Bidi_Control, r) && r >= '\u202a' {
			return unicode.ReplacementChar
		}
		return r
	}, text))
}

func theirs(text string) template.HTML {
	return template.HTML(`<q class="theirs"><bdi>` + inert(text) + `</bdi></q>`)
}

func isolate(text string) template.HTML { return template.HTML(`<bdi>` + inert(text) + `</bdi>`) }

// code is for a reference or a key, which is read out or copied as a whole.
func code(text string) template.HTML { return `<code class="whole">` + isolate(text) + `</code>` }

func anchor(href string, words template.HTML) template.HTML {
	return `<a href="` + template.HTML(inert(href)) + `">` + words + `</a>`
}

func badge(value any) template.HTML {
	name := fmt.Sprint(value)
	if !lang.IsName(name) {
		return template.HTML(`<span class="badge">` + inert(name) + `</span>`)
	}
	return template.HTML(`<span class="badge badge-` + name + `">` + lang.Words(name) + `</span>`)
}
