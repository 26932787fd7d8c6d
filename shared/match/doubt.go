package match

import (
	"fmt"
	"slices"
	"strings"

	"lowtide/shared/spec"
	"lowtide/shared/spec/words"
)

// doubt says why a likely pair is not safe to merge, or is empty. The scorer has seen few of the
// world's products, so a difference that no rule can explain is taken to matter.
func (p *pair) doubt(score float64) string {
	samePart, certain := p.part.text != "", score >= certainScore && p.isProse()
	if f := p.specs.Doubt(samePart || certain && !p.differsIn(spec.Edition)); f != nil {
		return p.specs.Describe(f)
	}
	a, b := &p.sides[0], &p.sides[1]
	switch {
	case p.brandsConflict():
		return fmt.Sprintf("brands differ: %s against %s", a.Brand, b.Brand)
	case a.isForOther() || b.isForOther():
		return "one is sold for use with the other"
	case p.namesAnotherThing():
		return p.specs.Describe(p.specs.Of(spec.Type))
	case samePart:
		return p.doubtDespitePart(certain)
	case !a.isSpecific() || !b.isSpecific():
		return "the title says too little to name one product"
	case a.mpn() != nil && b.mpn() != nil && a.found[0].presence < exact:
		return fmt.Sprintf("part numbers differ: %s against %s", a.MPN, b.MPN)
	case p.soleDifference() != "":
		return fmt.Sprintf("only one says %q", p.soleDifference())
	case certain && !p.endsUnknown(a), p.corroborated(), p.differOnlyInAsides():
		return ""
	}
	return describeLeftovers(a.leftovers(), b.leftovers())
}

func (p *pair) differsIn(kind *spec.Kind) bool {
	f := p.specs.Of(kind)
	return f != nil && f.Relation != spec.Agree
}

func (p *pair) described() bool { return p.sides[0].Description != "" && p.sides[1].Description != "" }

func (p *Profile) statesCode() bool {
	return slices.ContainsFunc(p.codes, func(c code) bool { return c.stated && c.to > 0 })
}

// corroborated pairs have more than titles to go on, and no sign of being two variants.
func (p *pair) corroborated() bool {
	if !p.sides[0].statesCode() && !p.sides[1].statesCode() {
		return false
	}
	_, rivalry := p.rivalry()
	return p.pricesAgree(1.7) && !p.specs.Strict() && p.described() && rivalry < 0.3 && p.swapped(true) == 0 && p.swapped(false) <= 1
}

// differOnlyInAsides is true if all that is unexplained is page titles, and part numbers that do
// not look like two of one series.
func (p *pair) differOnlyInAsides() bool {
	var coded [2]bool
	for i := range p.sides {
		s := &p.sides[i]
		for _, at := range s.unexplained {
			if at >= s.nameEnd {
				continue
			}
			coded[i] = true
			if at < 2 || !slices.ContainsFunc(s.codes, func(c code) bool { return c.from == at && len(c.text) >= 6 && countDigits(c.text) >= 2 }) {
				return false
			}
		}
	}
	return !coded[0] || !coded[1]
}

func describeLeftovers(a, b []string) string {
	left, right := strings.Join(a, " "), strings.Join(b, " ")
	switch {
	case left != "" && right != "":
		return fmt.Sprintf("names differ: %q against %q", left, right)
	case left != "" || right != "":
		return fmt.Sprintf("only one says %q", left+right)
	}
	return ""
}

func (p *pair) brandsAgree() float32 {
	a, b := p.sides[0].brand.Squashed, p.sides[1].brand.Squashed
	if a == "" || b == "" {
		return unknown
	}
	return flag(strings.Contains(a, b) || strings.Contains(b, a) || similar(a, b) || isInitials(a, &p.sides[1].brand) || isInitials(b, &p.sides[0].brand))
}

func isInitials(short string, name *words.Text) bool {
	return len(short) == len(name.Atoms) && !slices.ContainsFunc(name.Atoms, func(atom words.Atom) bool { return !strings.Contains(short, atom.Text[:1]) })
}

// brandsConflict forgives a brand field that the other title bears out, except in what a third
// party has remade under its own name.
func (p *pair) brandsConflict() bool {
	a, b := &p.sides[0], &p.sides[1]
	return p.brandsAgree() == 0 && (!a.brandFound() && !b.brandFound() || a.sheet.Has(spec.Condition) != b.sheet.Has(spec.Condition))
}

func (s *side) brandFound() bool {
	name := s.brand.Atoms[0].Text
	return strings.Contains(s.other.title().Squashed, name) || strings.Contains(s.other.brand.Squashed, name)
}

// isForOther finds "Stand for Echo Dot" beside "Echo Dot", whatever the accessory is called.
func (s *side) isForOther() bool {
	if s.sheet.Fits >= s.nameEnd || s.other.sheet.Fits < s.other.nameEnd {
		return false
	}
	var before, after int
	for i := range s.terms {
		switch at := s.terms[i].atom; {
		case s.cover[i] < restated || s.sheet.Roles[at] >= spec.Filler:
		case at < s.sheet.Fits:
			before++
		case at < s.nameEnd:
			after++
		}
	}
	return before <= 1 && after > before
}

// isSpecific is false for titles such as "USB cable" or "White fridge freezer".
func (s *side) isSpecific() bool {
	return len(s.terms) >= 2 && (len(s.brand.Atoms) > 0 || slices.Contains(s.sheet.Roles, spec.Name) || s.sheet.Has(spec.Console) || s.sheet.Has(spec.Maker))
}
