package lang

import (
	"errors"
	"strings"
	"unicode"

	"github.com/bojanz/currency"
	"golang.org/x/text/language"

	"github.com/handfast/handfast/sh"
)

// digits is how a locale writes numbers.
type digits struct {
	formatter      *currency.Formatter
	group, decimal rune
	latin          map[rune]rune // the locale's own digits, and 0 to 9
}

// digitsOf reads the locale's signs off a number that the currency library has written in it.
func digitsOf(tag language.Tag) digits {
	if tag == language.English {
		tag = language.BritishEnglish
	}
	locale := currency.NewLocale(tag.String())
	d, bare := digits{formatter: currency.NewFormatter(locale), latin: map[rune]rune{}}, currency.NewFormatter(locale)
	bare.CurrencyDisplay = currency.DisplayNone
	const order = "123456789012"
	sample, _ := currency.NewAmount(order[:10]+"."+order[10:], "EUR")
	n := 0
	for _, r := range bare.Format(sample) {
		switch {
		case unicode.IsDigit(r):
			d.latin[r], n = rune(order[n]), n+1
		case n == 10:
			d.decimal = r
		case n > 0 && n < 10:
			d.group = r
		}
	}
	return d
}

// Money writes an amount.
func (l *Language) Money(f sh.Financial) string {
	amount, err := currency.NewAmountFromInt64(f.AmountMinor, f.Currency)
	if exponent, _ := sh.Exponent(f.Currency); err != nil || exponent != f.Exponent {
		return f.String() // which does not let it pass for an ordinary price
	}
	return l.content().digits.formatter.Format(amount)
}

// Decimal writes a number such as 1.5 with this language's decimal sign. It groups no digits, since it may be an ID or a year.
func (l *Language) Decimal(number string) string {
	return strings.Replace(number, ".", string(l.content().digits.decimal), 1)
}

// ParseMoney is sh.ParseMoney for an amount that was typed in this language. A sign that the language does not use is
// refused and never guessed at, since 1.500 is a thousand times more in Berlin than in London.
func (l *Language) ParseMoney(text, code string) (sh.Financial, error) {
	d, typed := l.content().digits, []rune(text)
	for i, r := range typed {
		between := i > 0 && i+1 < len(typed) && unicode.IsDigit(typed[i-1]) && unicode.IsDigit(typed[i+1])
		switch {
		case d.latin[r] != 0:
			typed[i] = d.latin[r]
		case r == d.decimal:
			typed[i] = '.'
		case between && (r == d.group || unicode.IsSpace(r) || r == '\'' && d.group == '’'):
			typed[i] = ','
		case unicode.IsSpace(r) || unicode.Is(unicode.Bidi_Control, r):
			typed[i] = ' '
		case r == '.' || r == ',':
			return sh.Financial{}, errors.New("it is not written as an amount in this language")
		}
	}
	return sh.ParseMoney(string(typed), code)
}
