// Package pricetext reads prices as people write them: "1.226 €", "Fr. 189.–", "₹1,24,999.00".
//
// Parse is for a text that should be one price and nothing else, such as a cell of a feed. Find is
// for running text, such as an element of a page. The currencies that a caller expects, the usual
// one first, decide what "$" or "kr" stands for and what a bare number is in.
package pricetext

import (
	"errors"
	"strings"

	"lowtide/shared/money"
)

// Price is an exact amount in a currency, which need not be one that the caller expected.
type Price struct {
	Amount   money.Minor
	Currency money.Currency
}

// The ways in which reading fails, besides money.ErrTooPrecise and money.ErrTooLarge. Each
// completes a sentence that starts with the text.
var (
	ErrTooLong        = errors.New("is too long to be a price")
	ErrNoAmount       = errors.New("holds no amount")
	ErrSeveralAmounts = errors.New("holds more than one number")
	ErrMisgrouped     = errors.New("has dots, commas or spaces where no way of writing numbers puts them")
	ErrAmbiguous      = errors.New("is ambiguous, as the mark before its last three digits could be a decimal or a thousands mark")
	ErrOtherWords     = errors.New("has words that are no currency and may change what it means")
	ErrTwoCurrencies  = errors.New("names two currencies")
	ErrNoCurrency     = errors.New("names no currency")
)

const longestPrice = 200

// Parse reads a text that is one price. It refuses whatever could make the amount something other
// than what a shopper pays for the thing: "from $5", "5 - 9", "5 € + VAT", "5 €/kg".
func Parse(text string, expected ...money.Currency) (Price, error) {
	if len(text) > longestPrice {
		return Price{}, ErrTooLong
	}
	text = centsFirst(Plain(text))
	found, ok := nextNumber(text, 0)
	if !ok {
		return Price{}, ErrNoAmount
	}
	before, number, after := text[:found.start], text[found.start:found.end], text[found.end:]
	_, more := nextNumber(after, 0)
	// "10, 20" can be a list.
	if more && !isTaxNote(after) || len(number) > 3 && number[len(number)-3] == ' ' {
		return Price{}, ErrSeveralAmounts
	}
	around, err := readSurroundings(before, after)
	if err != nil {
		return Price{}, err
	}
	currency, err := choose(around.currencies, expected)
	if err != nil {
		return Price{}, err
	}
	amount, err := amountOf(number, currency)
	if around.negative {
		amount = -amount
	}
	return Price{Amount: amount, Currency: currency}, err
}

// ParseNumber reads an amount that a program wrote, as in JSON or a spreadsheet's numeric cell,
// where a dot is always the decimal point and 19.989999999999998 is 19.99.
func ParseNumber(text string, currency money.Currency) (money.Minor, error) {
	unsigned, negative := strings.CutPrefix(text, "-")
	whole, fraction, _ := strings.Cut(unsigned, ".")
	amount, err := toMinor(whole, fraction, currency)
	if negative {
		amount = -amount
	}
	return amount, err
}

// Currency reads a text that is only a currency's code, symbol or name.
func Currency(text string, expected ...money.Currency) (money.Currency, bool) {
	symbol := strings.TrimSpace(Plain(text))
	named := currenciesOf(symbol)
	if named == nil {
		named = currenciesOf(strings.TrimSuffix(symbol, "."))
	}
	currency, _ := choose(named, expected)
	return currency, named != nil
}
