package sh

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/bojanz/currency"
)

// Exponent returns the number of decimal places that ISO 4217 gives a currency.
func Exponent(code string) (int, bool) {
	if len(code) != 3 {
		return 0, false
	}
	exponent, ok := exponents[packed(code)]
	return exponent, ok
}

// exponents is quicker to search than the library's own table, and every decision searches it.
var exponents = func() map[uint32]int {
	all := map[uint32]int{}
	for _, code := range currency.GetCurrencyCodes() {
		digits, _ := currency.GetDigits(code)
		all[packed(code)] = int(digits)
	}
	return all
}()

func packed(code string) uint32 {
	return uint32(code[0])<<16 | uint32(code[1])<<8 | uint32(code[2])
}

// String writes the amount of one occurrence for people: "£40.00".
func (f Financial) String() string {
	if exponent, ok := Exponent(f.Currency); ok && exponent == f.Exponent {
		if amount, err := currency.NewAmountFromInt64(f.AmountMinor, f.Currency); err == nil {
			return currency.NewFormatter(currency.NewLocale("en-GB")).Format(amount)
		}
	}
	return fmt.Sprintf("%d minor units of %s (exponent %d)", f.AmountMinor, f.Currency, f.Exponent)
}

// A comma may only group thousands, since "40,00" is forty to some people and four thousand to others.
var typedAmount = regexp.MustCompile(`^(\d+|[1-9]\d{0,2}(?:,\d{3})+)(?:\.(\d+))?$`)

// ParseAmount reads an amount as a person types it, such as "40" or "1,250.50". It never rounds.
func ParseAmount(text, code string) (Financial, error) {
	code = strings.ToUpper(strings.TrimSpace(code))
	exponent, ok := Exponent(code)
	if !ok {
		return Financial{}, fmt.Errorf("%q is not a currency: use an ISO 4217 code such as GBP", code)
	}
	parts := typedAmount.FindStringSubmatch(strings.TrimSpace(text))
	// With three decimal places, "1,250" could be either reading.
	if parts == nil || exponent >= 3 && parts[2] == "" && strings.Contains(parts[1], ",") {
		return Financial{}, fmt.Errorf("%q is not an amount: use digits and a decimal point, such as 40.50", text)
	}
	fraction := parts[2]
	if len(fraction) > exponent {
		return Financial{}, fmt.Errorf("%q has too many decimal places: %s has %d", text, code, exponent)
	}
	digits := strings.ReplaceAll(parts[1], ",", "") + fraction + strings.Repeat("0", exponent-len(fraction))
	minor, err := strconv.ParseInt(digits, 10, 64)
	if err != nil || minor > MaxInteger {
		return Financial{}, fmt.Errorf("%q is too large an amount", text)
	}
	return Financial{AmountMinor: minor, Currency: code, Exponent: exponent}, nil
}
