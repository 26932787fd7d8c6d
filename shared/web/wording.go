package web

import (
	"cmp"
	"fmt"
	"html/template"
	"strings"
	"time"
	"unicode/utf8"

	"lowtide/shared/offer"
	"lowtide/shared/status"
)

// wording is the templates' functions.
var wording = template.FuncMap{
	"ago":      ago,
	"barcode":  barcode,
	"capital":  capital,
	"filename": filename,
	"measured": func(troubles []status.Trouble) bool { return troubles != nil },
	"initial":  initial,
	"isLink":   offer.IsWebAddress,
	"isZero":   func(decimal string) bool { return strings.Trim(decimal, "0.") == "" },
	"label":    label,
	"percent":  func(part float64) string { return fmt.Sprintf("%.0f%%", 100*part) },
	"plural":   plural,
	"sentence": sentence,
	"titled":   func(title string) string { return cmp.Or(title, "Product without a title") },
	"whole":    func(n int) int64 { return int64(n) },
}

func ago(at time.Time) string {
	if age := time.Since(at); age >= time.Minute {
		return rough(age) + " ago"
	}
	return "just now"
}

// rough writes a duration in its largest unit.
func rough(d time.Duration) string {
	switch {
	case d < time.Hour:
		return fmt.Sprintf("%d min", d/time.Minute)
	case d < 2*day:
		return plural(int(d/time.Hour), "hour")
	}
	return plural(int(d/day), "day")
}

func plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

// label turns a code such as out_of_stock into words.
func label(code any) string { return capital(strings.ReplaceAll(fmt.Sprint(code), "_", " ")) }

// initial stands for a shop's logo. Shops of one group often share the start of their IDs.
func initial(shop string) string {
	if _, rest, _ := strings.Cut(shop, "-"); len(rest) > 2 {
		shop = rest
	}
	first, _ := utf8.DecodeRuneInString(capital(shop))
	return string(first)
}

// barcode is a GTIN as it is printed on the box.
func barcode(code string) string {
	for _, padding := range []string{"000000", "00", "0"} {
		if printed, padded := strings.CutPrefix(code, padding); padded {
			return printed
		}
	}
	return code
}

func hasFraction(decimal string) bool {
	_, fraction, _ := strings.Cut(decimal, ".")
	return strings.Trim(fraction, "0") != ""
}

// levels splits a category's path.
func levels(category string) (names []string) {
	for name := range strings.FieldsFuncSeq(category, func(r rune) bool { return strings.ContainsRune(">/|›»", r) }) {
		if name = strings.TrimSpace(name); name != "" {
			names = append(names, name)
		}
	}
	return names
}
