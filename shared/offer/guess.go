package offer

import (
	"maps"
	"math/bits"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// maxDoubtful bounds the parameters whose every combination is tried.
const maxDoubtful = 6

// choosing matches the parameters that may choose the product or its variant.
var choosing = regexp.MustCompile(`(?i)^(p|v|id|pid|var|ean|upc|asin|code|model|style)$|product|item|article|sku|variant|variation|attribute|option|colou?r|size`)

// PagesBehind guesses, best first, at the page that a shopper's address is a decorated form of. It
// drops unknown parameters, a mobile host and a closing /ref=, but nothing that chooses a variant.
func PagesBehind(address string) (pages []Page) {
	key, route, _ := strings.Cut(CanonicalURL(address), "#")
	place, rawQuery, _ := strings.Cut(key, "?")
	query, _ := url.ParseQuery(rawQuery)
	doubtful := slices.DeleteFunc(slices.Sorted(maps.Keys(query)), choosing.MatchString)
	kept := make([]uint, 1<<min(len(doubtful), maxDoubtful))
	for i := range kept {
		kept[i] = uint(i)
	}
	slices.SortStableFunc(kept, func(a, b uint) int { return bits.OnesCount(b) - bits.OnesCount(a) })
	desktop := strings.TrimPrefix(place, "m.")
	beforeRef, _, _ := strings.Cut(desktop, "/ref=")
	for _, keep := range kept {
		rest := maps.Clone(query)
		for i, name := range doubtful {
			if keep&(1<<i) == 0 {
				delete(rest, name)
			}
		}
		for _, place := range slices.Compact([]string{place, desktop, beforeRef}) {
			pages = append(pages, pageAt(place+canonicalQuery(rest.Encode())+routeIn(route)))
		}
	}
	return pages
}
