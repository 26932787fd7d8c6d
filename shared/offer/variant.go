package offer

import (
	"regexp"
	"strings"
)

// MayBeOneVariant is for two sources' words on one page. It leaves colours out, since each has its own names for them.
func MayBeOneVariant(a, b *Details) bool {
	return !Differ(a.GTIN, b.GTIN) && MayBeOneSize(a.Attributes["size"], b.Attributes["size"])
}

var notDigits = regexp.MustCompile(`\D`)

// MayBeOneSize allows "S" for "Small" and "EU 42" for "42".
func MayBeOneSize(a, b string) bool {
	const shortestWord = len("small")
	if !Differ(a, b) {
		return true
	}
	if first, second := notDigits.ReplaceAllString(a, ""), notDigits.ReplaceAllString(b, ""); first+second != "" {
		return first == second
	}
	return strings.EqualFold(a[:1], b[:1]) && len(a) < shortestWord != (len(b) < shortestWord)
}

// Differ is false where either value is not stated.
func Differ(a, b string) bool { return a != "" && b != "" && !strings.EqualFold(a, b) }
