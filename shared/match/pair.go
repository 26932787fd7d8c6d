package match

import (
	"cmp"
	"math"
	"strings"

	"lowtide/shared/spec"
	"lowtide/shared/spec/words"
)

// A pair is two listings laid against each other. The scorer and the rules both read it.
type pair struct {
	// sides has the shorter title first, so that the order of the arguments never matters.
	sides [2]side
	specs spec.Comparison
	part  part
	wording
}

// A side is one listing, with what the other has of each of its terms and codes.
type side struct {
	*Profile
	other *Profile
	cover []cover
	found []sighting
	// unexplained is the first atom of each word of the name that the other listing lacks.
	unexplained []int
}

// cover is how a term of one title is found in the other listing.
type cover uint8

const (
	missing     cover = iota
	inDetails         // in the description
	abbreviated       // one word starts the other, or they differ by a letter
	restated          // spaced differently, in the brand or part number, or a specification in other words
	verbatim
)

func newPair(a, b *Profile) *pair {
	if cmp.Or(cmp.Compare(len(a.terms), len(b.terms)), cmp.Compare(a.Title, b.Title), cmp.Compare(a.Description, b.Description),
		cmp.Compare(a.Brand, b.Brand), cmp.Compare(a.MPN, b.MPN), cmp.Compare(a.Price.Minor, b.Price.Minor)) > 0 {
		a, b = b, a
	}
	p := &pair{sides: [2]side{newSide(a, b), newSide(b, a)}, specs: spec.Compare(&a.sheet, &b.sheet)}
	p.part, p.wording = p.sharedPart(), p.countWording()
	return p
}

func newSide(p, other *Profile) side {
	s := side{Profile: p, other: other, cover: make([]cover, len(p.terms)), found: make([]sighting, len(p.codes))}
	for i := range p.codes {
		s.found[i] = other.locate(&p.codes[i])
	}
	for i := range p.terms {
		s.cover[i] = s.coverOf(&p.terms[i])
	}
	s.unexplained = s.findUnexplained()
	return s
}

func (s *side) coverOf(t *term) cover {
	atom := &s.title().Atoms[t.atom]
	switch {
	case s.other.has(t.Hash):
		return verbatim
	case hasAtom(&s.other.brand, t.Hash) || s.inFoundCode(t.atom) || s.respaced(t.atom) || s.sheet.Restated(t.atom, &s.other.sheet):
		return restated
	case !atom.Number && len(atom.Text) >= 3 && s.other.hasSimilar(atom.Text):
		return abbreviated
	case s.other.describes(t.Hash):
		return inDetails
	}
	return missing
}

func (s *side) inFoundCode(atom int) bool {
	for i := range s.codes {
		if c := &s.codes[i]; c.from <= atom && atom < c.to && s.found[i].presence == exact {
			return true
		}
	}
	return false
}

// respaced finds "air pods" in "AirPods", and the other way round.
func (s *side) respaced(atom int) bool {
	title, other := s.title(), s.other.title()
	if !strings.Contains(other.Squashed, title.Atoms[atom].Text) {
		return false
	}
	for from := max(atom-2, 0); from <= atom; from++ {
		for to := atom + 1; to <= min(from+3, len(title.Atoms)); to++ {
			span := title.Span(from, to)
			if start, end, found := other.Find(span); found && len(other.Span(start, end)) == len(span) && !splitsNumber(title, from, to) && !splitsNumber(other, start, end) {
				return true
			}
		}
	}
	return false
}

// splitsNumber keeps "1 5" from passing for "15".
func splitsNumber(text *words.Text, from, to int) bool {
	for i := from + 1; i < to; i++ {
		if text.Atoms[i].Number && text.Atoms[i-1].Number {
			return true
		}
	}
	return false
}

func (p *Profile) hasSimilar(word string) bool {
	for i := range p.title().Atoms {
		if other := p.title().Atoms[i].Text; other[0] == word[0] && len(other) >= 3 && similar(word, other) {
			return true
		}
	}
	return false
}

func similar(a, b string) bool {
	head, share := overlap(a, b)
	return int(head) == min(len(a), len(b)) || head >= 6 || share >= 0.8 || words.Abbreviates(a, b) || words.Abbreviates(b, a)
}

// priceGap is the distance between the logarithms of two prices in one currency.
func (p *pair) priceGap() (gap float64, known bool) {
	a, aKnown := p.sides[0].logPrice()
	b, bKnown := p.sides[1].logPrice()
	return math.Abs(a - b), aKnown && bKnown && p.sides[0].Currency == p.sides[1].Currency
}

func (p *pair) pricesAgree(factor float64) bool {
	gap, known := p.priceGap()
	return known && gap <= math.Log(factor)
}
