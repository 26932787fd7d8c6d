// Package plaintext makes a stranger's text fit to keep.
package plaintext

import (
	"strings"
	"unicode/utf8"
)

// Clip cuts text to at most so many bytes, between two characters.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit]
}

// Storable drops what PostgreSQL refuses in text: NULs, and bytes that are not UTF-8.
func Storable(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, ""), "\x00", "")
}
