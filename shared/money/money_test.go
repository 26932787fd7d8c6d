package money_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"lowtide/shared/money"
)

func TestParseIsExactOrFails(t *testing.T) {
	for _, c := range []struct {
		currency money.Currency
		text     string
		want     money.Minor
		err      error
	}{
		{"USD", "90", 9000, nil},
		{"USD", "0.5", 50, nil},
		{"USD", "-1.25", -125, nil},
		{"USD", "19.9900", 1999, nil},
		{"JPY", "480.00", 480, nil},
		{"KWD", "12.5", 12500, nil},
		{"USD", "19.999", 0, money.ErrTooPrecise},
		{"JPY", "480.5", 0, money.ErrTooPrecise},
		{"USD", "1e2", 0, money.ErrNotDecimal},
		{"USD", "1,50", 0, money.ErrNotDecimal},
		{"USD", ".5", 0, money.ErrNotDecimal},
		{"USD", "", 0, money.ErrNotDecimal},
		{"USD", "18446744073709551617", 0, money.ErrTooLarge},
	} {
		got, err := c.currency.Parse(c.text)
		assert.ErrorIs(t, err, c.err, c.text)
		assert.Equal(t, c.want, got, c.text)
	}
}

func TestFormatGivesTheCurrencysDigits(t *testing.T) {
	assert.Equal(t, "0.05", money.Currency("USD").Format(5))
	assert.Equal(t, "480", money.Currency("JPY").Format(480))
	assert.Equal(t, "-12.500", money.Currency("KWD").Format(-12500))
}

func TestAnyAmountSurvivesFormatAndParse(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		currency := rapid.SampledFrom([]money.Currency{"USD", "JPY", "KWD", "CLF"}).Draw(t, "currency")
		amount := money.Minor(rapid.Int64Range(-int64(money.Max), int64(money.Max)).Draw(t, "amount"))
		parsed, err := currency.Parse(currency.Format(amount))
		require.NoError(t, err)
		assert.Equal(t, amount, parsed)
	})
}
