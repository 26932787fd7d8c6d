package page

import (
	"math/bits"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"lowtide/shared/plaintext"
	"lowtide/shared/pricetext"
)

// fingerprint is the set of a text's pairs of letters, which compares titles in any script.
type fingerprint [32]uint64

func fingerprintOf(text string) (f fingerprint) {
	var previous uint32
	for _, r := range plaintext.Clip(text, 300) {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			letter := uint32(unicode.ToLower(r))
			pair := (previous*65599 + letter) * 2654435761 >> 21
			f[pair/64] |= 1 << (pair % 64)
			previous = letter
		}
	}
	return f
}

// likeness is 1 for the same text and about 0 for unrelated ones.
func (f *fingerprint) likeness(other *fingerprint) float64 {
	shared, total := 0, 1
	for i := range f {
		shared += bits.OnesCount64(f[i] & other[i])
		total += bits.OnesCount64(f[i]) + bits.OnesCount64(other[i])
	}
	return 2 * float64(shared) / float64(total)
}

// likeness is how well a text matches any of the names that the page gives itself.
func (r *reading) likeness(text string) (best float64) {
	if text == "" {
		return 0
	}
	f := fingerprintOf(text)
	for i := range r.naming {
		best = max(best, f.likeness(&r.naming[i]))
	}
	return best
}

// findAnchor finds the product's title on the page. What stands near it is about the product.
func (r *reading) findAnchor(names ...string) {
	for _, name := range append(names, r.title, r.meta("og:title")) {
		r.naming = append(r.naming, fingerprintOf(name))
	}
	best := 0.45
	for _, at := range r.possibleTitles() {
		if score := r.titleScore(at, best); score > best {
			r.anchor, best = at, score
		}
	}
	if r.anchor != 0 {
		r.naming = append(r.naming, fingerprintOf(r.textOf(r.anchor)))
	}
}

// possibleTitles returns the headings, and the elements whose text is a good part of the page's title.
func (r *reading) possibleTitles() (candidates []int) {
	for _, at := range r.headings {
		if length := len(r.textOf(at)); length >= 2 && length <= 600 && (len(candidates) < maxCandidates || r.elements[at].DataAtom == atom.H1) {
			candidates = append(candidates, at)
		}
	}
	title := pricetext.Plain(r.title)
	for _, piece := range r.runs {
		if text := r.textOf(int(piece.element)); len(text) >= max(len(title)/4, 6) && len(candidates) < 2*maxCandidates && strings.Contains(title, text) {
			candidates = append(candidates, int(piece.element))
		}
	}
	return candidates[:min(len(candidates), 2*maxCandidates)]
}

// titleScore rates an element as the title, and gives up early on one that cannot beat a score.
func (r *reading) titleScore(at int, toBeat float64) float64 {
	const beforeAPrice = 0.2
	e := &r.elements[at]
	score := r.likeness(r.textOf(at)) + headingWeight(e)
	if score+beforeAPrice <= toBeat {
		return 0
	}
	if next := r.mentionFrom(int(e.from)); next < len(r.mentions) && r.mentions[next].Start < int(e.to)+600 && score > 0.4 {
		score += beforeAPrice
	}
	if e.hidden {
		score -= 0.4
	}
	if around := r.region(at, 0); around.has(linked|elsewhere) || len(r.within(at, r.links)) > 0 && e.DataAtom != atom.H1 {
		score -= 0.35
	} else if around.has(furniture) {
		score -= 0.15
	}
	return score
}

func headingWeight(e *element) (weight float64) {
	switch e.DataAtom {
	case atom.H1:
		weight = 0.65
	case atom.H2:
		weight = 0.1
	}
	if e.own.has(productish) {
		weight += 0.1
	}
	return weight
}

// nearness is 1 at the title and falls with the text in between, faster above the title than below.
func (r *reading) nearness(offset int) float64 {
	if r.anchor == 0 {
		return 0.5
	}
	title := &r.elements[r.anchor]
	distance := max(offset-int(title.to), 2*(int(title.from)-offset), 0)
	return 1 / (1 + float64(distance)/1200)
}

// isAside reports whether an element is about something other than the page's product.
func (r *reading) isAside(at int) bool {
	return at != 0 && (r.region(at, r.anchor).has(elsewhere) || r.cardAround(at) != nil)
}
