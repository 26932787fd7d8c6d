package pricetext_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"lowtide/shared/money"
	"lowtide/shared/pricetext"
)

func show(price pricetext.Price) string {
	return price.Currency.Format(price.Amount) + " " + string(price.Currency)
}

func TestParseReadsPricesAsPeopleWriteThem(t *testing.T) {
	for _, c := range []struct {
		text     string
		expected money.Currency
		want     string
	}{
		{"17.40 USD", "USD", "17.40 USD"},
		{"GBP8.5", "GBP", "8.50 GBP"},
		{"2.345 €", "EUR", "2345.00 EUR"},
		{"2,345", "EUR", "2345.00 EUR"},
		{"2.345,60 EUR", "EUR", "2345.60 EUR"},
		{"74.90", "EUR", "74.90 EUR"},
		{"2\u202f345,6\u00a0€", "EUR", "2345.60 EUR"},
		{"1 035€90", "EUR", "1035.90 EUR"},
		{"€ 35,-", "EUR", "35.00 EUR"},
		{"35,– €", "EUR", "35.00 EUR"},
		{"49,90 € inkl. 19% MwSt.", "EUR", "49.90 EUR"},
		{"Fr. 2’345.–", "CHF", "2345.00 CHF"},
		{"Rs.750/-", "INR", "750.00 INR"},
		{"₹23,45,678.50", "INR", "2345678.50 INR"},
		{"3.250", "KWD", "3.250 KWD"},
		{"3,250 DT", "TND", "3.250 TND"},
		{"2,345.678 KD", "KWD", "2345.678 KWD"},
		{"￥３，２００（税込）", "JPY", "3200 JPY"},
		{"١٢٫٥٠ ر.س", "SAR", "12.50 SAR"},
		{"249:-", "SEK", "249.00 SEK"},
		{"249 kr", "DKK", "249.00 DKK"},
		{"$.99", "CAD", "0.99 CAD"},
		{"$5 CAD", "USD", "5.00 CAD"},
		{"US $5 each", "CAD", "5.00 USD"},
		{"$5", "GBP", "5.00 USD"},
		{"590 RUR", "RUB", "590.00 RUB"},
		{"24.9900", "USD", "24.99 USD"},
		{"8.699999999999999", "USD", "8.70 USD"},
		{"-$4.00", "USD", "-4.00 USD"},
		{"−4,00", "EUR", "-4.00 EUR"},
		{"(4.00)", "USD", "-4.00 USD"},
		{"4.00-", "USD", "-4.00 USD"},
		{"7 zł", "", "7.00 PLN"},
	} {
		var expected []money.Currency
		if c.expected != "" {
			expected = append(expected, c.expected)
		}
		price, err := pricetext.Parse(c.text, expected...)
		if assert.NoError(t, err, c.text) {
			assert.Equal(t, c.want, show(price), c.text)
		}
	}
}

func TestParseRefusesWhatItCannotBeSureOf(t *testing.T) {
	for want, texts := range map[error][]string{
		pricetext.ErrTooLong:        {strings.Repeat("$ ", 200) + "5"},
		pricetext.ErrNoAmount:       {"", "ask us", "$"},
		pricetext.ErrSeveralAmounts: {"5 - 9", "10, 20", "2 for $5", "1e3", "12 50", "2030-05-12", "$5 + 20% VAT"},
		pricetext.ErrMisgrouped:     {"1,234,56", "12.05.2030", "12'50", "1,23.45", "USD.75", "₹.500", "1.234,567.89"},
		pricetext.ErrAmbiguous:      {"$19.990", "1,250 KWD"},
		pricetext.ErrOtherWords:     {"from $5", "$5 + VAT", "5 €/kg", "1.5k", "20%", "99p", "450 GBp", "5 € HT", "<5"},
		pricetext.ErrTwoCurrencies:  {"£5 USD"},
		money.ErrTooPrecise:         {"0.275", "12.3456", "1234.567", "12.5 JPY"},
		money.ErrTooLarge:           {strings.Repeat("9", 30)},
	} {
		for _, text := range texts {
			_, err := pricetext.Parse(text, "USD")
			assert.ErrorIs(t, err, want, text)
		}
	}
	_, err := pricetext.Parse("5.00")
	assert.ErrorIs(t, err, pricetext.ErrNoCurrency)
}

func TestParseNumberTakesTheDotForADecimalPoint(t *testing.T) {
	amount, err := pricetext.ParseNumber("4.3499999999999996", "EUR")
	require.NoError(t, err)
	assert.EqualValues(t, 435, amount)
	_, err = pricetext.ParseNumber("2.345", "EUR")
	assert.ErrorIs(t, err, money.ErrTooPrecise)
}

func TestFind(t *testing.T) {
	for _, c := range []struct{ text, amount, symbol string }{
		{"Only 3 left at £14.20!", "14.2", "£"},
		{"Save 15%: 2 480,00 Kč", "2480", "Kč"},
		{"EUR price until 03/04/2030: 18", "18", "EUR"},
		{"64€ 90", "64.9", "€"},
		{"R$ por 59,90", "59.9", "R$"},
		{"Top 7.25, try all sizes", "7.25", ""},
		{"$2.450", "2450", "$"},
		{"Free", "0", ""},
	} {
		mention, found := pricetext.Find(c.text)
		require.True(t, found, c.text)
		assert.Equal(t, []string{c.amount, c.symbol}, []string{mention.Decimal(), mention.Symbol}, c.text)
	}
	for _, text := range []string{"", "Sold out", "30% off", "24.12.2030", "Call 555 for a quote", "Free returns on everything"} {
		_, found := pricetext.Find(text)
		assert.False(t, found, text)
	}
}

func TestSymbolsNarrowTheCurrency(t *testing.T) {
	// A toman is not a rial.
	for text, want := range map[string][]money.Currency{"NZD $12.30": {"NZD"}, "Now ¥1,450": {"JPY", "CNY"}, "7.5": nil, "45,000 تومان": nil} {
		mention, found := pricetext.Find(text)
		require.True(t, found, text)
		assert.Equal(t, want, mention.Currencies(), text)
	}
}

func TestEveryWayOfWritingAnAmountReadsBackTheSame(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := pricetext.Price{Amount: money.Minor(rapid.Int64Range(1, 1e12).Draw(t, "amount")), Currency: "EUR"}
		marks := rapid.SampledFrom([][2]string{{",", "."}, {".", ","}, {" ", ","}, {"\u202f", ","}, {"’", "."}, {"", "."}, {"", ","}}).Draw(t, "marks")
		whole, cents, _ := strings.Cut(want.Currency.Format(want.Amount), ".")
		for at := len(whole) - 3; at > 0; at -= 3 {
			whole = whole[:at] + marks[0] + whole[at:]
		}
		if cents != "00" || rapid.Bool().Draw(t, "writes zero cents") {
			whole += marks[1] + cents
		}
		text := strings.Replace(rapid.SampledFrom([]string{"#", "€#", "# €", "EUR #", "# euros"}).Draw(t, "form"), "#", whole, 1)
		price, err := pricetext.Parse(text, "EUR")
		require.NoError(t, err)
		assert.Equal(t, want, price)
		mention, _ := pricetext.Find("Today only: " + text)
		amount, err := want.Currency.Parse(mention.Decimal("EUR"))
		require.NoError(t, err)
		assert.Equal(t, want.Amount, amount)
	})
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"1.226,00 €", "Fr. 189.–", "$.5", "(3)", "35€ 99", "1'2,3 4", "５円", "12,500 DT"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if mention, found := pricetext.Find(text); found {
			assert.Regexp(t, `^[0-9]+(\.[0-9]+)?$`, mention.Decimal())
		}
		price, err := pricetext.Parse(text, "EUR")
		if err != nil {
			return
		}
		again, err := pricetext.Parse(show(price))
		require.NoError(t, err)
		assert.Equal(t, price, again)
	})
}
