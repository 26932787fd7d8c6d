// Package gtin turns UPC, EAN, ISBN and GTIN-14 barcodes into one key.
package gtin

import "strings"

var decoration = strings.NewReplacer(" ", "", "-", "", "'", "", "\u00a0", "")

// Parse returns the 14-digit form of a barcode, or false if its length or check digit is wrong.
func Parse(text string) (string, bool) {
	code := decoration.Replace(text)
	switch len(code) {
	case 8, 12, 13, 14:
	default:
		return "", false
	}
	sum := 0
	for i := range len(code) {
		digit := int(code[len(code)-1-i] - '0')
		if digit > 9 {
			return "", false
		}
		sum += digit * (1 + 2*(i%2))
	}
	if sum%10 != 0 {
		return "", false
	}
	return "000000"[:14-len(code)] + code, true
}
