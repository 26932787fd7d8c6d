package pricetext_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"lowtide/shared/pricetext"
)

func TestAllGivesEachSymbolToOneNumber(t *testing.T) {
	for text, want := range map[string][]string{
		"$10 $20":             {"$10 = 10 $", "$20 = 20 $"},
		"10 € 20 €":           {"10 € = 10 €", "20 € = 20 €"},
		"Qty 1 $20":           {"1 = 1 ", "$20 = 20 $"},
		"Qty 1 € 19,90":       {"1 = 1 ", "€ 19,90 = 19.9 €"},
		"35€99, 20% off":      {"35€99 = 35.99 €"},
		"5,90 - 9,90 zł":      {"5,90 = 5.9 zł", "9,90 zł = 9.9 zł"},
		"7\n€ or US $1,200.5": {"7 = 7 ", "US $1,200.5 = 1200.5 US $"},
	} {
		var got []string
		for found := range pricetext.All(text) {
			got = append(got, text[found.Start:found.End]+" = "+found.Decimal()+" "+found.Symbol)
		}
		assert.Equal(t, want, got, text)
	}
}
