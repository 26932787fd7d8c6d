// Package money holds exact amounts as whole minor units of a currency.
package money

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/bojanz/currency"
)

// Currency is an ISO 4217 code in capitals.
type Currency string

var minorDigits = sync.OnceValue(func() map[Currency]int {
	table := map[Currency]int{}
	for _, code := range currency.GetCurrencyCodes() {
		digits, _ := currency.GetDigits(code)
		table[Currency(code)] = int(digits)
	}
	return table
})

// ParseCurrency accepts an ISO 4217 code in any letter case.
func ParseCurrency(code string) (Currency, error) {
	c := Currency(strings.ToUpper(strings.TrimSpace(code)))
	if _, known := minorDigits()[c]; !known {
		return "", fmt.Errorf("%q is not an ISO 4217 currency code such as USD", code)
	}
	return c, nil
}

// CurrencyOf returns the currency of a country, given by its two-letter code in capitals.
func CurrencyOf(country string) (Currency, bool) {
	code, known := currency.ForCountryCode(country)
	return Currency(code), known
}

// Digits is the number of decimal places: 2 for USD, 0 for JPY, 3 for KWD.
func (c Currency) Digits() int { return minorDigits()[c] }

// Minor is an amount in a currency's smallest unit.
type Minor int64

// Max bounds every amount, so that sums and percentages of amounts cannot overflow.
const Max Minor = 999_999_999_999_999

// Maybe is an amount that can be unknown, which is not the same as zero.
type Maybe struct {
	Minor Minor
	Known bool
}

// Some returns a known amount.
func Some(amount Minor) Maybe { return Maybe{Minor: amount, Known: true} }

// The ways in which Parse fails.
var (
	ErrNotDecimal = errors.New("is not a plain decimal number such as 12.50")
	ErrTooPrecise = errors.New("has more decimal places than its currency")
	ErrTooLarge   = errors.New("is too large")
)

// Parse reads a plain decimal as programs write it, such as "90" or "-0.50". It never rounds.
func (c Currency) Parse(text string) (Minor, error) {
	unsigned, negative := strings.CutPrefix(text, "-")
	whole, fraction, hasPoint := strings.Cut(unsigned, ".")
	if !isDigits(whole) || hasPoint && !isDigits(fraction) {
		return 0, fmt.Errorf("%q %w", text, ErrNotDecimal)
	}
	places := c.Digits()
	if len(strings.TrimRight(fraction, "0")) > places {
		return 0, fmt.Errorf("%q %w", text, ErrTooPrecise)
	}
	var amount Minor
	for i := range len(whole) + places {
		amount *= 10
		if i < len(whole) {
			amount += Minor(whole[i] - '0')
		} else if place := i - len(whole); place < len(fraction) {
			amount += Minor(fraction[place] - '0')
		}
		if amount > Max {
			return 0, fmt.Errorf("%q %w", text, ErrTooLarge)
		}
	}
	if negative {
		return -amount, nil
	}
	return amount, nil
}

// ParseMaybe is Parse where empty text is an unknown amount.
func (c Currency) ParseMaybe(text string) (Maybe, error) {
	if text == "" {
		return Maybe{}, nil
	}
	amount, err := c.Parse(text)
	return Maybe{Minor: amount, Known: err == nil}, err
}

// Format writes an amount with exactly the currency's decimal places, such as "90.00".
func (c Currency) Format(amount Minor) string {
	if amount < 0 {
		return "-" + c.Format(-amount)
	}
	digits, places := strconv.FormatInt(int64(amount), 10), c.Digits()
	if places == 0 {
		return digits
	}
	if len(digits) <= places {
		digits = strings.Repeat("0", places+1-len(digits)) + digits
	}
	return digits[:len(digits)-places] + "." + digits[len(digits)-places:]
}

// Unit is one whole dollar, yen or dinar.
func (c Currency) Unit() Minor {
	unit := Minor(1)
	for range c.Digits() {
		unit *= 10
	}
	return unit
}

// FormatMaybe is Format for JSON, where an unknown amount is null.
func (c Currency) FormatMaybe(amount Maybe) *string {
	if !amount.Known {
		return nil
	}
	return new(c.Format(amount.Minor))
}

func isDigits(text string) bool {
	for i := range len(text) {
		if text[i] < '0' || text[i] > '9' {
			return false
		}
	}
	return text != ""
}
