package pricetext

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"

	"lowtide/shared/money"
)

// Mention is a price found in running text, before its currency is settled.
type Mention struct {
	// Symbol is the currency as it was written, such as "€" or "Kč", or empty.
	Symbol string
	number string
	// named holds what the symbols on both sides of the number can stand for.
	named []money.Currency
}

// A toman is ten rials and has no code, so an amount in tomans is in no currency.
const toman = "تومان"

var (
	free  = regexp.MustCompile(`(?i)^\W*(free|gratis|gratuite?|kostenlos|kostenfrei|versandkostenfrei|zdarma|бесплатно|無料|送料無料)( (shipping|delivery))?\W*$`)
	quote = regexp.MustCompile(`(?i)\b(call|ask|enquire|inquire|contact|quote|request|application|poa|tbd|tba|anfrage|demande|devis|aanvraag|richiesta|consultar|consulte|dotaz|zapytanie)\b|^por$|p\.o\.[ar]|запрос|уточняйте|договорная|問い?合わ?せ`)
)

// IsFree reports whether a text says, in words alone, that something costs nothing.
func IsFree(text string) bool { return free.MatchString(text) }

// IsQuote reports whether a text asks the shopper to ask, as "call for price" does.
func IsQuote(text string) bool { return quote.MatchString(text) }

// Find returns the first number in a text that has a currency beside it, else the first number.
// It passes over percentages and dates, and ignores signs.
func Find(text string) (Mention, bool) {
	text = centsFirst(Plain(text))
	mention, found := firstMention(text)
	if !found && IsFree(text) {
		return Mention{number: "0"}, true
	}
	if found && mention.Symbol == "" {
		mention.Symbol = firstSymbol(text)
		mention.named = currenciesOf(mention.Symbol)
	}
	return mention, found
}

// Decimal is the amount as a plain decimal such as "1226.5", whether or not its currency is known.
func (m Mention) Decimal(expected ...money.Currency) string {
	currency, _ := choose(m.named, expected)
	whole, fraction, err := split(m.number, currency)
	if err != nil { // the currency's habits and the number disagree, so the number alone decides
		whole, fraction, _ = split(m.number, "")
	}
	return strings.TrimSuffix(cmp.Or(strings.TrimLeft(whole, "0"), "0")+"."+strings.TrimRight(fraction, "0"), ".")
}

// Currencies lists what the symbol can stand for, the likeliest first.
func (m Mention) Currencies() []money.Currency { return m.named }

func firstMention(text string) (first Mention, found bool) {
	for at, ok := nextNumber(text, 0); ok; at, ok = nextNumber(text, at.end) {
		mention := Mention{number: text[at.start:at.end]}
		before, after := text[:at.start], text[at.end:]
		if !isAmount(before, mention.number, after) {
			continue
		}
		if mention.nameCurrency(before, after) {
			return mention, true
		}
		if !found {
			first, found = mention, true
		}
	}
	return first, found && !IsQuote(text)
}

// isAmount is false of a rate, a date, a time and a number that is grouped in no known way.
func isAmount(before, number, after string) bool {
	if strings.HasPrefix(strings.TrimPrefix(after, " "), "%") || continuesDate(before) {
		return false
	}
	if after != "" && (after[0] == '/' || after[0] == ':') && digitsAt(after, 1) > 0 {
		return false
	}
	_, _, err := split(number, "")
	return err == nil
}

func continuesDate(before string) bool {
	last := len(before) - 1
	return last > 0 && (before[last] == '/' || before[last] == ':') && digitsAt(before, last-1) > 0
}

// nameCurrency takes the symbols that touch the number, and reports whether there are any.
func (m *Mention) nameCurrency(before, after string) bool {
	before, after = strings.TrimRight(before, " "), strings.TrimLeft(trimNoCents(after), " ")
	if strings.HasSuffix(before, toman) || strings.HasPrefix(after, toman) {
		m.Symbol = toman
		return true
	}
	left, right := symbolAtEnd(before), symbolAtStart(after)
	outer := symbolAtEnd(strings.TrimRight(before[:len(before)-len(left)], " "))
	var around surroundings
	for _, symbol := range []string{left, right, outer} {
		if symbol != "" && !isCommonWord(symbol) && around.narrow(currenciesOf(symbol)) {
			m.Symbol, m.named = cmp.Or(m.Symbol, symbol), around.currencies
		}
	}
	return m.Symbol != ""
}

var commonWords = setOf[string]("all top try cup pen mad sos bob gel mop rub cop real won um km")

// isCommonWord is true of spellings that mean a currency only in capitals.
func isCommonWord(symbol string) bool {
	return commonWords[strings.ToLower(symbol)] && symbol != strings.ToUpper(symbol)
}

// firstSymbol looks for a currency anywhere in a text.
func firstSymbol(text string) string {
	for at, r := range text {
		if unicode.IsSpace(r) || unicode.IsDigit(r) || !isBoundary(text, at) {
			continue
		}
		symbol := symbolAtStart(text[at:])
		lone := len(symbol) == 1 && unicode.IsLetter(r) && symbol != strings.TrimSpace(text)
		if symbol != "" && !lone && !isCommonWord(symbol) {
			return symbol
		}
	}
	return ""
}
