package gtin_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/gtin"
)

func TestEveryFormOfABarcodeGivesOneKey(t *testing.T) {
	for text, want := range map[string]string{
		"036000291452":      "00036000291452",
		"0 36000 29145 2":   "00036000291452",
		"0036000291452":     "00036000291452",
		"95012346":          "00000095012346",
		"04252614":          "00042100005264",
		"978-0-306-40615-7": "09780306406157",
		"0-306-40615-2":     "09780306406157",
		"080442957x":        "09780804429573",
	} {
		got, ok := gtin.Parse(text)
		assert.True(t, ok, text)
		assert.Equal(t, want, got, text)
	}
}

func TestBrokenBarcodesAreRefused(t *testing.T) {
	for _, text := range []string{"", "036000291453", "0306406153", "03600a291452", "X306406152", "0000000000", "12345", "3.6E+10"} {
		_, ok := gtin.Parse(text)
		assert.False(t, ok, text)
	}
}

func TestOnlyTradedCodesIdentify(t *testing.T) {
	for text, want := range map[string]bool{
		"036000291452": true, "4006381333931": true, "4000000000013": true, "9780306406157": true, "95012346": true, "10036000291459": true,
		"2001234567893": false, "212345678909": false, "412345678903": false, "9521234567899": false, "9912345678909": false, "20123451": false,
		"000000000000": false, "111111111117": false, "123456789012": false, "1234567890128": false, "12345670": false, "0000000000017": false,
	} {
		code, ok := gtin.Parse(text)
		require.True(t, ok, text)
		assert.Equal(t, want, gtin.Identifies(code), text)
	}
}
