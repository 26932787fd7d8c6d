package pricetext

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"lowtide/shared/money"
)

// harmless are the words that leave a price what a shopper pays for one of the thing.
var harmless = setOf[string](`price preis prix prezzo precio preço prijs pris cena цена now nur only our
	each ea per pc pcs piece item unit stück stk st ks szt шт pièce
	inc incl inkl including included includes with vat gst tax taxes mwst ust btw moms iva tva dph
	ttc brutto gross incluido inclusa s vč 税込 税込み`)

var taxNote = regexp.MustCompile(`(?i)^[^0-9]*\bin[ck][^0-9]*[0-9]{1,2}([.,][0-9])? ?%[^0-9]*$`)

// isTaxNote reports whether the only number in a text is a tax rate, as in "incl. 19% VAT".
func isTaxNote(text string) bool { return taxNote.MatchString(text) }

// surroundings is what the text on both sides of a number says of it.
type surroundings struct {
	currencies []money.Currency
	negative   bool
}

func readSurroundings(before, after string) (surroundings, error) {
	var around surroundings
	// The dot of "USD.75" may be a decimal point, unlike that of "Rs.75".
	if before != "" && isMark(before[len(before)-1]) && symbolAtEnd(before) == "" {
		return around, ErrMisgrouped
	}
	before, after = strings.TrimSpace(before), strings.TrimSpace(after)
	if before == "" {
		if around.currencies = currenciesOf(after); around.currencies != nil || after == "" {
			return around, nil
		}
	}
	if after == "" {
		if around.currencies = currenciesOf(before); around.currencies != nil {
			return around, nil
		}
	}
	after = trimNoCents(after)
	bracketed := strings.Contains(before, "(") && !strings.Contains(before, ")")
	around.negative = strings.Contains(before, "-") || strings.HasPrefix(after, "-") || bracketed
	if isTaxNote(after) {
		after = strings.Map(func(r rune) rune {
			if unicode.IsDigit(r) || r == '%' {
				return -1
			}
			return r
		}, after)
	}
	if err := around.read(before); err != nil {
		return around, err
	}
	return around, around.read(after)
}

// trimNoCents drops the dash that stands for no cents, as in "12,-", "99:-" and "499/-".
func trimNoCents(after string) string {
	if after != "" && strings.IndexByte(".,:/", after[0]) >= 0 {
		if rest := strings.TrimLeft(after[1:], " "); strings.HasPrefix(rest, "-") || strings.HasPrefix(rest, "=") {
			return strings.TrimLeft(rest, "-=")
		}
	}
	return after
}

func (around *surroundings) read(text string) error {
	for text != "" {
		if symbol := symbolAtStart(text); symbol != "" {
			if !around.narrow(currenciesOf(symbol)) {
				return ErrTwoCurrencies
			}
			text = text[len(symbol):]
			continue
		}
		rest := strings.TrimLeft(text, ` .,:*()/-'"`)
		if rest == text {
			rest = strings.TrimLeftFunc(text, unicode.IsLetter)
			if !harmless[strings.ToLower(text[:len(text)-len(rest)])] {
				return ErrOtherWords
			}
		}
		text = rest
	}
	return nil
}

// narrow keeps the currencies that fit every symbol so far, as in "$5 CAD".
func (around *surroundings) narrow(named []money.Currency) bool {
	if around.currencies != nil {
		named = slices.DeleteFunc(slices.Clone(named), func(currency money.Currency) bool {
			return !slices.Contains(around.currencies, currency)
		})
	}
	around.currencies = named
	return len(named) > 0
}

func setOf[T ~string](words string) map[T]bool {
	set := map[T]bool{}
	for word := range strings.FieldsSeq(words) {
		set[T(word)] = true
	}
	return set
}
