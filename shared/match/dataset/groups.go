package dataset

import (
	"strings"

	"lowtide/shared/match"
)

// ParseGroups reads titles in groups: a title, then lines that start with "=" for the same product
// and "!" for another. Each is paired with every title of the product that stands before it.
func ParseGroups(text string) []Pair {
	var pairs []Pair
	var twins []match.Listing
	for line := range strings.Lines(text) {
		var l match.Listing
		l.Title = strings.TrimSpace(strings.TrimLeft(line, "=!"))
		switch mark := line[0]; mark {
		case '#', '\n':
		case '=', '!':
			for _, twin := range twins {
				pairs = append(pairs, Pair{Left: twin, Right: l, Labelled: true, Same: mark == '='})
			}
			if mark == '=' {
				twins = append(twins, l)
			}
		default:
			twins = []match.Listing{l}
		}
	}
	return pairs
}
