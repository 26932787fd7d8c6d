package match

import (
	"slices"

	"lowtide/shared/spec"
)

// Two shops word one product differently throughout, while two variants differ in a word or two.
// The scorer knows the first case well and is too trusting in the second, so the rules here tell
// them apart.

// wording counts the terms that only one title of a pair has.
type wording struct {
	// telling terms may name a variant; prose is the rest.
	telling, prose int
}

func (p *pair) countWording() (w wording) {
	for i := range p.sides {
		s := &p.sides[i]
		for j := range s.terms {
			switch {
			case s.cover[j] >= abbreviated || s.sheet.States(s.terms[j].atom, spec.Colour):
			case p.tells(s, &s.terms[j]):
				w.telling++
			default:
				w.prose++
			}
		}
	}
	return w
}

func (p *pair) tells(s *side, t *term) bool {
	return slices.Contains(s.unexplained, t.atom) && t.atom > 0 && t.atom < s.nameEnd && !s.inCode(t.atom) &&
		(t.Kept > 0.4 || t.Rarity > 0.8 || len(s.terms) < 10 || p.specs.Strict())
}

func (p *Profile) inCode(atom int) bool {
	return slices.ContainsFunc(p.codes, func(c code) bool { return c.from <= atom && atom < c.to })
}

// isProse is true of long titles that differ throughout, with no number put in another's place.
func (p *pair) isProse() bool {
	return p.prose >= 5 && len(p.sides[1].terms) >= 12 && p.swapped(true) == 0 && (p.telling == 0 || !p.specs.Strict())
}

// isFullPartInProse is true when two shops describe one long part number each in their own words.
func (p *pair) isFullPartInProse() bool { return len(p.part.text) >= fullPartLength && p.prose >= 3 }

// isVariantOfPart finds titles that share a code and are alike but for a telling word or two, as
// "RB2140 Wayfarer" and "RB2140 Wayfarer Polarized" are. A short code may well name a series.
func (p *pair) isVariantOfPart() bool {
	if p.part.isStated() || p.part.identity || p.telling == 0 {
		return false
	}
	room := 0
	if len(p.part.text) <= 6 {
		room = 3
	}
	return p.telling <= 3 && p.prose <= room || p.prose <= 7 && (p.namesExtra(&p.sides[0]) || p.namesExtra(&p.sides[1]))
}

// namesExtra finds an unknown thing after "with", or in the place where the other title says what
// the product is: "BES870 Portafilter" beside "BES870 Espresso Machine".
func (p *pair) namesExtra(s *side) bool {
	atoms := s.title().Atoms
	for i := range s.terms {
		t := &s.terms[i]
		if t.Rarity <= 0.8 || !p.tells(s, t) {
			continue
		}
		if atoms[t.atom-1].Text == "with" || t.atom >= len(atoms)-2 && !s.sheet.Has(spec.Type) && s.other.sheet.Has(spec.Type) {
			return true
		}
	}
	return false
}

// endsUnknown finds a last word that may be a colour or a flavour.
func (p *pair) endsUnknown(s *side) bool { return p.tells(s, &s.terms[len(s.terms)-1]) }

// namesAnotherThing finds a printer beside its ink, or a tablet beside the same "with keyboard".
func (p *pair) namesAnotherThing() bool {
	f := p.specs.Of(spec.Type)
	if f == nil || p.part.isStated() || p.isProse() || p.isFullPartInProse() {
		return false
	}
	return f.Relation == spec.Conflict || p.sides[0].addsThing() || p.sides[1].addsThing()
}

func (s *side) addsThing() bool {
	for i := range s.terms {
		if at := s.terms[i].atom; at > 0 && s.cover[i] < restated && s.title().Atoms[at-1].Text == "with" && s.sheet.States(at, spec.Type) {
			return true
		}
	}
	return false
}

// soleDifference returns a word that would be harmless among other rewordings, if it is about all
// that sets one title apart: "Ring Doorbell Wired" beside "Ring Doorbell".
func (p *pair) soleDifference() string {
	if p.specs.Strict() || p.isProse() {
		return ""
	}
	copied := p.prose <= 2 && p.inSameOrder()
	for i := range p.sides {
		s := &p.sides[i]
		added := s.additions()
		for _, at := range added {
			if s.sheet.MayDistinguish(at) && (copied || len(added) == 1 && s.sheet.Roles[at] != spec.Stated) {
				return s.title().Phrase(at, s.title().WordEnd(at))
			}
		}
	}
	return ""
}

// additions are the atoms of the name that the other title lacks, other than brand and codes.
func (s *side) additions() (atoms []int) {
	for i := range s.terms {
		if at := s.terms[i].atom; s.cover[i] < restated && at > 0 && at < s.nameEnd && !s.inCode(at) && !s.isOmittedBrand(at) {
			atoms = append(atoms, at)
		}
	}
	return atoms
}

func (p *pair) inSameOrder() bool {
	last := -1
	for _, t := range p.sides[0].terms {
		if i := p.sides[1].termIndex(t.Hash); i >= 0 {
			if i < last {
				return false
			}
			last = i
		}
	}
	return true
}
