package web

import (
	"errors"
	"net/http"
	"strconv"

	"github.com/bojanz/currency"
	"golang.org/x/text/language"

	"lowtide/shared/alert"
	"lowtide/shared/money"
	"lowtide/shared/pricetext"
)

// formatterFor writes amounts as the browser's first language does.
func formatterFor(r *http.Request) *currency.Formatter {
	locale := currency.Locale{Language: "en"}
	asked := r.Header.Get("Accept-Language")
	if tags, _, _ := language.ParseAcceptLanguage(asked[:min(len(asked), 200)]); len(tags) > 0 {
		base, script, region := tags[0].Raw()
		if tag, _ := language.Compose(base, script, region); base.String() != "und" && base.String() != "mul" {
			locale = currency.NewLocale(tag.String())
		}
	}
	return currency.NewFormatter(locale)
}

// Locale is the reader's, for scripts that write prices.
func (v *visit) Locale() string { return v.prices.Locale().String() }

// Money writes a plain decimal as the reader would.
func (v *visit) Money(decimal string, code money.Currency) string {
	return write(*v.prices, decimal, code)
}

// Round is Money without the decimals of a whole amount.
func (v *visit) Round(amount money.Minor, code money.Currency) string {
	brief, decimal := *v.prices, code.Format(amount)
	if !hasFraction(decimal) {
		brief.MinDigits = 0
	}
	return write(brief, decimal, code)
}

// Count writes a whole number with the reader's separators.
func (v *visit) Count(n int64) string { return v.figure(strconv.FormatInt(n, 10)) }

// Rate is Count for an average, which keeps a decimal while it is small.
func (v *visit) Rate(n float64) string {
	if n >= 100 {
		return v.Count(int64(n))
	}
	return v.figure(strconv.FormatFloat(n, 'f', 1, 64))
}

func (v *visit) figure(decimal string) string {
	bare := *v.prices
	bare.MinDigits, bare.CurrencyDisplay = 0, currency.DisplayNone
	return write(bare, decimal, "USD")
}

// Condition puts an alert's rule in words.
func (v *visit) Condition(a alert.Summary) string { return a.Rule.DescribeWith(v.Money) }

func write(formatter currency.Formatter, decimal string, code money.Currency) string {
	amount, err := currency.NewAmount(decimal, string(code))
	if err != nil {
		return decimal + " " + string(code)
	}
	return formatter.Format(amount)
}

// price reads a field as people write prices, such as "12,50" or "$1,200". Where that can mean two
// amounts, the reader's locale decides. It leaves other text as it is, for the rule that it breaks to name.
func (v *visit) price(field string, code money.Currency) string {
	typed := v.Field(field)
	switch read, err := pricetext.Parse(typed, code); {
	case err == nil && read.Currency == code:
		return code.Format(read.Amount)
	case errors.Is(err, pricetext.ErrAmbiguous):
		if amount, err := v.prices.Parse(typed, string(code)); err == nil {
			return amount.Number()
		}
	}
	return typed
}
