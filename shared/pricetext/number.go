package pricetext

import (
	"errors"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"lowtide/shared/money"
)

// span is where a number stands in a text.
type span struct{ start, end int }

// Plain rewrites the digits, marks and spaces of other scripts as their ASCII equals.
func Plain(text string) string {
	if isPrintableASCII(text) {
		return text
	}
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case r < 0xa0, r >= 'À' && r < 0x2b0, r >= 0x370 && r < 0x600, r >= 0x3040 && r < 0xd800: // letters
			return r
		case unicode.Is(unicode.Cf, r):
			return -1
		case r >= '！' && r <= '～':
			return r - '！' + '!'
		}
		for _, zero := range [...]rune{'٠', '۰', '०', '০', '๐'} {
			if r >= zero && r <= zero+9 {
				return r - zero + '0'
			}
		}
		switch r {
		case '’', '‘', '´', 'ʼ', '٬':
			return '\''
		case '٫':
			return '.'
		case '−', '–', '—', '‐', '‑':
			return '-'
		}
		return r
	}, text)
}

func isPrintableASCII(text string) bool {
	for at := range len(text) {
		if text[at]-' ' > '~'-' ' {
			return false
		}
	}
	return true
}

var centsAfterEuro = regexp.MustCompile(`^([^\d€]*\d[\d ]*?) ?€ ?(\d\d)([ *]*(?:TTC)?)$`)

// centsFirst rewrites the French 35€99 as 35,99€.
func centsFirst(text string) string {
	if at := strings.Index(text, "€"); at <= 0 || at+len("€") == len(text) {
		return text
	}
	return centsAfterEuro.ReplaceAllString(text, "${1},${2}€${3}")
}

// nextNumber finds the first number at or after from, with its grouping and decimal marks.
func nextNumber(text string, from int) (span, bool) {
	start := from
	for start < len(text) && digitsAt(text, start) == 0 {
		start++
	}
	if start == len(text) {
		return span{}, false
	}
	end := start + digitsAt(text, start)
	spaced := end-start <= 3
	if start > from && end-start <= 2 && startsFraction(text[:start]) && digitsAt(text, end+1) == 0 {
		return span{start - 1, end}, true
	}
	for end < len(text) {
		mark, run := text[end], digitsAt(text, end+1)
		switch {
		case mark == ' ' && spaced && run == 3, mark == '\'' && run > 0:
			end += 1 + run
		case isMark(mark) && run > 0:
			end, spaced = end+1+run, false
		case isMark(mark) && strings.HasPrefix(text[end+1:], " ") && digitsAt(text, end+2) == 2:
			return span{start, end + 4}, true
		default:
			return span{start, end}, true
		}
	}
	return span{start, end}, true
}

// startsFraction tells the dot of "$.75" from the dot of "Rs.75".
func startsFraction(before string) bool {
	last := len(before) - 1
	previous, _ := utf8.DecodeLastRuneInString(before[:last])
	return isMark(before[last]) && !unicode.IsLetter(previous) && !unicode.IsMark(previous) && previous != '/'
}

func isMark(b byte) bool { return b == '.' || b == ',' }

func digitsAt(text string, at int) int {
	end := at
	for end < len(text) && text[end]-'0' <= 9 {
		end++
	}
	return end - at
}

// split returns the digits before and after a number's decimal mark. The currency may be unknown.
func split(number string, currency money.Currency) (whole, fraction string, err error) {
	whole = number
	if at := strings.LastIndexAny(number, ".,"); at >= 0 {
		decimal, err := isDecimalMark(number, at, currency)
		if err != nil {
			return "", "", err
		}
		if decimal {
			whole, fraction = number[:at], strings.TrimPrefix(number[at+1:], " ")
		}
	}
	if digitsAt(fraction, 0) != len(fraction) {
		return "", "", ErrMisgrouped
	}
	whole, err = ungroup(whole)
	return whole, fraction, err
}

func isDecimalMark(number string, at int, currency money.Currency) (bool, error) {
	mark, before, after := number[at], number[:at], number[at+1:]
	switch {
	case strings.IndexByte(before, mark) >= 0:
		return false, nil
	case len(after) != 3 || after[0] == ' ' || before == "" || len(before) > 3 || before[0] == '0':
		return true, nil
	}
	decimal := currency.Digits() == 3
	if writtenWithPoint[currency] && decimal != (mark == '.') {
		return false, ErrAmbiguous
	}
	return decimal, nil
}

// ungroup drops grouping marks, which must all be alike and stand as in 1,234,567 or 12,34,567.
func ungroup(whole string) (string, error) {
	first := digitsAt(whole, 0)
	if first == len(whole) {
		return whole, nil
	}
	groups := strings.Split(whole, whole[first:first+1])
	if first == 0 || first > 3 || whole[0] == '0' || len(groups[len(groups)-1]) != 3 {
		return "", ErrMisgrouped
	}
	for _, group := range groups[1:] {
		indian := len(group) == 2 && whole[first] == ','
		if digitsAt(group, 0) != len(group) || len(group) != 3 && !indian {
			return "", ErrMisgrouped
		}
	}
	return strings.Join(groups, ""), nil
}

func amountOf(number string, currency money.Currency) (money.Minor, error) {
	// Nearly every feed writes 12.50, which can be read in only one way.
	if len(number) > 3 && number[len(number)-3] == '.' {
		if amount, err := currency.Parse(number); err == nil {
			return amount, nil
		}
	}
	whole, fraction, err := split(number, currency)
	if err != nil {
		return 0, err
	}
	return toMinor(whole, fraction, currency)
}

// toMinor never rounds, except to undo what binary floating point did to an exact amount.
func toMinor(whole, fraction string, currency money.Currency) (money.Minor, error) {
	var carry money.Minor
	if places := currency.Digits(); len(fraction) > places {
		switch excess := fraction[places:]; {
		case strings.HasPrefix(excess, "0000"):
			fraction = fraction[:places]
		case strings.HasPrefix(excess, "9999"):
			fraction, carry = fraction[:places], 1
		}
	}
	amount, err := currency.Parse("0" + whole + "." + fraction + "0")
	if err != nil {
		return 0, errors.Unwrap(err)
	}
	return amount + carry, nil
}
