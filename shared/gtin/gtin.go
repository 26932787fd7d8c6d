// Package gtin turns UPC, EAN, ISBN and GTIN-14 barcodes into one key.
package gtin

import "strings"

const zeros = "00000000000000"

var decoration = strings.NewReplacer(" ", "", "-", "", "'", "", "\u00a0", "")

// Parse returns the 14-digit form of a barcode, or false if its length or check digit is wrong.
func Parse(text string) (string, bool) {
	code := text
	if !isDigits(code) {
		code = decoration.Replace(text)
	}
	switch len(code) {
	case 8:
		// No GTIN-8 that is traded starts with 0, so such a code is read as UPC-E first.
		if long := expandUPCE(code); code[0] == '0' && isValid(long) {
			code = long
		}
	case 10:
		return parseISBN10(code)
	case 12, 13, 14:
	default:
		return "", false
	}
	if !isValid(code) {
		return "", false
	}
	return zeros[len(code):] + code, true
}

func isValid(code string) bool {
	last := len(code) - 1
	return isDigits(code) && checkDigit(code[:last]) == code[last]
}

func isDigits(text string) bool {
	for i := range len(text) {
		if text[i]-'0' > 9 {
			return false
		}
	}
	return true
}

func checkDigit(body string) byte {
	sum := 0
	for i := range len(body) {
		sum += int(body[len(body)-1-i]-'0') * (3 - 2*(i%2))
	}
	return '0' + byte((10-sum%10)%10)
}

// expandUPCE puts back the zeros that the short form of a UPC leaves out.
func expandUPCE(code string) string {
	switch code[6] {
	case '0', '1', '2':
		return code[:3] + code[6:7] + "0000" + code[3:6] + code[7:]
	case '3':
		return code[:4] + "00000" + code[4:6] + code[7:]
	case '4':
		return code[:5] + "00000" + code[5:6] + code[7:]
	}
	return code[:6] + "0000" + code[6:]
}

func parseISBN10(code string) (string, bool) {
	sum := min(strings.IndexByte("0123456789Xx", code[9]), 10)
	if sum < 0 || !isDigits(code[:9]) {
		return "", false
	}
	for i := range 9 {
		sum += int(code[i]-'0') * (10 - i)
	}
	if sum%11 != 0 || strings.Trim(code, code[:1]) == "" {
		return "", false
	}
	body := "0978" + code[:9]
	return body + string(checkDigit(body)), true
}
