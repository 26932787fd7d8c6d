package pricetext

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bojanz/currency"

	"lowtide/shared/money"
)

// writtenWithPoint are currencies whose users never group with a dot nor write a decimal comma, so
// that "$1.299" and "1,250 KWD" contradict the rule for a mark before three digits.
var writtenWithPoint = setOf[money.Currency]("USD GBP CAD AUD NZD INR CNY HKD SGD MYR PHP THB ILS AED SAR KWD BHD OMR JOD IQD")

// longestSymbol bounds the search for a symbol, in bytes.
const longestSymbol = 24

// symbols maps each spelling, in lower case and codes also in capitals, to what it may stand for.
var symbols = func() map[string][]money.Currency {
	table := map[string][]money.Currency{}
	for _, code := range currency.GetCurrencyCodes() {
		table[code] = []money.Currency{money.Currency(code)}
		table[strings.ToLower(code)] = table[code]
	}
	for line := range strings.Lines(strings.TrimSpace(spellings)) {
		codes, words, _ := strings.Cut(line, ":")
		for word := range strings.FieldsSeq(words) {
			word = strings.ReplaceAll(word, "_", " ")
			for code := range strings.FieldsSeq(codes) {
				table[word] = append(slices.Clip(table[word]), money.Currency(code))
			}
		}
	}
	return table
}()

func currenciesOf(symbol string) []money.Currency {
	if named, known := symbols[symbol]; known || symbol == "" {
		return named
	}
	if symbol == "GBp" { // pence
		return nil
	}
	return symbols[strings.ToLower(symbol)]
}

// choose picks the first expected currency among those named, else the likeliest of them.
func choose(named, expected []money.Currency) (money.Currency, error) {
	for _, currency := range expected {
		if named == nil || slices.Contains(named, currency) {
			return currency, nil
		}
	}
	if named == nil {
		return "", ErrNoCurrency
	}
	return named[0], nil
}

// symbolAtStart returns the longest symbol that starts a text and does not end inside a word.
func symbolAtStart(text string) string {
	for end := min(len(text), longestSymbol); end > 0; end-- {
		if isBoundary(text, end) && currenciesOf(text[:end]) != nil {
			return text[:end]
		}
	}
	return ""
}

// symbolAtEnd is symbolAtStart from the other side.
func symbolAtEnd(text string) string {
	for start := max(0, len(text)-longestSymbol); start < len(text); start++ {
		if isBoundary(text, start) && currenciesOf(text[start:]) != nil {
			return text[start:]
		}
	}
	return ""
}

func isBoundary(text string, at int) bool {
	if at < len(text) && !utf8.RuneStart(text[at]) {
		return false
	}
	left, _ := utf8.DecodeLastRuneInString(text[:at])
	right, _ := utf8.DecodeRuneInString(text[at:])
	return !spellsWords(left) || !spellsWords(right)
}

// spellsWords leaves out Chinese and Japanese characters, which stand next to a word without joining it.
func spellsWords(r rune) bool {
	return unicode.IsLetter(r) && (r < 0x2e80 || !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana))
}
