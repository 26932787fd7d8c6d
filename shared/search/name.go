package search

import (
	"context"
	"slices"
	"strings"

	"lowtide/shared/gtin"
	"lowtide/shared/spec/words"
)

// leniency is how loosely a name is read. The next is tried only if no product at all has the name,
// so "kettle" never finds a nettle.
type leniency int

const (
	asTyped leniency = iota
	// mendUnknown lets a code, or a word that no product has, be mistyped, unfinished or spaced otherwise.
	mendUnknown
	mendAll
)

const (
	maxWords = 20
	// A word of longWord letters may be further from the right one than a single typo.
	longWord = 8
)

var fillers = []string{"the", "and", "with", "for", "of", "+"}

// word is one of a name's, with its pieces: "wh1000xm5", and wh, 1000, xm, 5.
type word struct {
	text  string
	atoms []string
}

func readName(name string) (asked []word) {
	if code, valid := gtin.Parse(name); valid && gtin.Identifies(code) {
		return []word{{text: code}}
	}
	t := words.Split(name)
	for from := 0; from < len(t.Atoms); from = t.WordEnd(from) {
		w := word{text: t.Span(from, t.WordEnd(from))}
		for _, atom := range t.Atoms[from:t.WordEnd(from)] {
			w.atoms = append(w.atoms, atom.Text)
		}
		asked = append(asked, w)
	}
	if telling := slices.DeleteFunc(slices.Clone(asked), func(w word) bool { return slices.Contains(fillers, w.text) }); len(telling) > 0 {
		asked = telling
	}
	return asked[:min(len(asked), maxWords)]
}

// nameCondition wants every word of a name, in any order.
func (s *Service) nameCondition(ctx context.Context, asked []word, level leniency) (Condition, error) {
	var known []string
	if level > asTyped {
		var err error
		if known, err = s.store.WordsNear(ctx, spellings(asked)); err != nil {
			return "", err
		}
	}
	conditions := make([]Condition, len(asked))
	for i, w := range asked {
		ways := []Condition{has(termsOf(w.text)...)}
		if level == mendAll || level == mendUnknown && !slices.Contains(known, w.text) {
			ways = append(ways, w.mended(known)...)
		}
		// "play station" and "dsc w150" may be one word in the title.
		for pair := max(0, i-1); pair <= min(i, len(asked)-2); pair++ {
			ways = append(ways, has(termsOf(asked[pair].text+asked[pair+1].text)...))
		}
		conditions[i] = anyOf(ways)
	}
	return allOf(conditions...), nil
}

func spellings(asked []word) (texts []string) {
	for _, w := range asked {
		texts = append(append(texts, w.text), w.atoms...)
		for _, halves := range halvesOf(w.text) {
			texts = append(texts, halves[:]...)
		}
	}
	return slices.DeleteFunc(texts, func(text string) bool { return !isMendable(text) })
}

func halvesOf(text string) (cuts [][2]string) {
	for i := range text {
		if isMendable(text) && isMendable(text[:i]) && isMendable(text[i:]) && len(text) <= 3*longWord {
			cuts = append(cuts, [2]string{text[:i], text[i:]})
		}
	}
	return cuts
}

func (w word) mended(known []string) (ways []Condition) {
	if len(w.text) >= 3 && strings.Trim(w.text, "0123456789.") != "" {
		ways = append(ways, has(cut(w.text))+":*")
	}
	if len(w.atoms) > 1 {
		var pieces []Condition
		for _, atom := range w.atoms {
			pieces = append(pieces, anyOf(append(nearest(atom, known), has(termsOf(atom)...))))
		}
		ways = append(ways, allOf(pieces...))
	}
	for _, halves := range halvesOf(w.text) {
		if slices.Contains(known, halves[0]) && slices.Contains(known, halves[1]) {
			ways = append(ways, has(singular(halves[0]), singular(halves[1])))
		}
	}
	return append(ways, nearest(w.text, known)...)
}

// nearest wants the known words that are one typo away; failing those, for a long word, two.
func nearest(text string, known []string) (ways []Condition) {
	if !isMendable(text) {
		return nil
	}
	typed := []rune(text)
	for allowed := 1; len(ways) == 0 && allowed <= min(2, 1+len(typed)/longWord); allowed++ {
		for _, other := range known {
			if other != text && withinTypos(typed, []rune(other), allowed) {
				ways = append(ways, has(singular(other)))
			}
		}
	}
	return ways
}

// withinTypos counts a letter added, dropped, replaced or swapped with the next as one.
func withinTypos(a, b []rune, allowed int) bool {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if len(a) == 0 || len(b) == 0 || allowed == 0 {
		return len(a)+len(b) <= allowed
	}
	allowed--
	return withinTypos(a[1:], b, allowed) || withinTypos(a, b[1:], allowed) || withinTypos(a[1:], b[1:], allowed) ||
		len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0] && withinTypos(a[2:], b[2:], allowed)
}
