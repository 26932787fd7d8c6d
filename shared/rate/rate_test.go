package rate_test

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"lowtide/shared/money"
	"lowtide/shared/rate"
)

func TestConversions(t *testing.T) {
	rates := []rate.Rate{
		{Source: rate.ECB, Base: "EUR", Quote: "USD", Rate: "1.10", Date: "2026-12-30"},
		{Source: rate.ECB, Base: "EUR", Quote: "JPY", Rate: "165", Date: "2026-12-30"},
		{Source: rate.ECB, Base: "EUR", Quote: "GBP", Rate: "0.80", Date: "2026-12-30"},
		{Source: rate.Operator, Base: "GBP", Quote: "EUR", Rate: "2", Date: "2027-01-02"},
		{Source: rate.Operator, Base: "KWD", Quote: "USD", Rate: "3.25", Date: "2026-11-01"},
		{Source: rate.Operator, Base: "NOK", Quote: "SEK", Rate: "1", Date: "2027-01-02"},
	}
	for _, c := range []struct {
		from, to     money.Currency
		amount, want money.Minor
		date         string
	}{
		{"EUR", "USD", 1005, 1106, "2026-12-30"},
		{"USD", "JPY", 1000, 1500, "2026-12-30"},
		{"EUR", "GBP", 1000, 500, "2027-01-02"},
		{"GBP", "USD", 1000, 2200, "2026-12-30"},
		{"KWD", "JPY", 2000, 975, "2026-11-01"},
		{"JPY", "GBP", 1, 1, "2026-12-30"},
		{"USD", "JPY", 0, 0, "2026-12-30"},
	} {
		conversion := rate.Into(c.to, rates)[c.from]
		assert.Equal(t, c.want, conversion.Convert(c.amount), c)
		assert.Equal(t, c.date, conversion.Date, c)
	}
	assert.NotContains(t, rate.Into("USD", rates), money.Currency("NOK"), "a missing rate is not 1")
}

func TestOnlyPlainPositiveDecimalsAreRates(t *testing.T) {
	for _, text := range []string{"", "0", "0.00", "-1", "1e3", "1/3", "1,27", "NaN"} {
		_, err := rate.New(rate.Operator, "GBP", "USD", text, "2027-01-02")
		assert.ErrorContains(t, err, "rate:", text)
	}
}

func TestScalingIsWithinHalfAMinorUnit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		amount := rapid.Int64Range(0, 1e9).Draw(t, "amount")
		factor := big.NewRat(rapid.Int64Range(1, 1e6).Draw(t, "above"), rapid.Int64Range(1, 1e6).Draw(t, "below"))
		gap := new(big.Rat).Mul(big.NewRat(amount, 1), factor)
		gap.Sub(gap, big.NewRat(int64(rate.Scale(money.Minor(amount), factor)), 1))
		assert.LessOrEqual(t, gap.Abs(gap).Cmp(big.NewRat(1, 2)), 0)
	})
}
