package gtin

import (
	"slices"
	"strings"
)

// GS1 prefixes, from and to, whose codes mean different things in different shops.
var localPrefixes = [][2]string{
	{"020", "029"}, {"040", "049"}, {"200", "299"}, // in-store and in-company
	{"050", "059"},                 // reserved
	{"952", "952"},                 // demonstrations
	{"980", "983"}, {"990", "999"}, // refunds and coupons
}

// Identifies reports whether a code from Parse names the same product in every shop. In-store
// codes, coupons and placeholders such as 123456789012 do not.
func Identifies(code string) bool {
	if len(code) != len(zeros) || isPlaceholder(code) {
		return false
	}
	prefix := code[1:4]
	if code[1:6] == "00000" { // a GTIN-8 has its own prefix
		if prefix = code[6:9]; prefix < "100" {
			return false
		}
	}
	return !slices.ContainsFunc(localPrefixes, func(span [2]string) bool { return span[0] <= prefix && prefix <= span[1] })
}

// isPlaceholder finds what people type to get past a required field: one digit repeated, or counting.
func isPlaceholder(code string) bool {
	body := strings.TrimLeft(code[:len(code)-1], "0")
	return body == "" || strings.Trim(body, body[:1]) == "" || strings.Trim(body[1:], "0") == "" ||
		body == "1234567890123"[:len(body)] || body == "9876543210987"[:len(body)]
}
