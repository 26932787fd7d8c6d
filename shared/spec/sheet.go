// Package spec reads specifications from titles and attributes, and finds those in which two
// listings differ. The rules of each category of product stand in a file of their own.
package spec

import (
	"maps"
	"math"
	"slices"
	"strings"

	"lowtide/shared/spec/words"
)

// Fact is one specification: a number in some unit, or a text.
type Fact struct {
	Kind   *Kind
	Text   string
	Number float64
	unit   float64
	// label is an attribute's name, and said its value.
	label, said string
	// from and to are the title's atoms that state it.
	from, to int
}

// Role is what an atom of a title is for.
type Role uint8

// The roles.
const (
	// Name is any atom that no rule knows. It may be all that tells two products apart.
	Name Role = iota
	// Stated atoms are part of a Fact.
	Stated
	// Filler describes the product, and shops add or drop it freely.
	Filler
	// Feature is filler that is now and then the name of a variant, as "Digital" is.
	Feature
)

// Sheet is what a listing says of its product.
type Sheet struct {
	Title words.Text
	// Roles has an entry for each atom of the title.
	Roles    []Role
	Facts    []Fact
	Category *Category
	// Fits is the atom after "for" or "compatible with", where another product's name may start.
	// It is past the end if the title has no such word.
	Fits int
}

// Read takes the specifications from a listing's title and attributes.
func Read(title, category string, attributes map[string]string) Sheet {
	s := Sheet{Title: words.Split(title)}
	s.Category = categoryOf(&s.Title, category)
	s.Facts, s.Roles = s.Category.read(&s.Title)
	s.readLeadingPack()
	s.Fits = 1
	for s.Fits <= len(s.Title.Atoms) && (!introducesOther(s.Title.Atoms[s.Fits-1]) || s.States(s.Fits, wearer)) {
		s.Fits++
	}
	if len(attributes) > 0 {
		for _, name := range slices.Sorted(maps.Keys(attributes)) {
			s.readAttribute(name, attributes[name])
		}
	}
	return s
}

// readLeadingPack reads "3 x Ketchup". Further on in a title, "3 x" counts ports or fans.
func (s *Sheet) readLeadingPack() {
	if atoms := s.Title.Atoms; len(atoms) > 2 && atoms[0].Number && atoms[1].Text == "x" && !atoms[2].Number && atoms[2].Gap >= words.Space {
		s.Facts = append(s.Facts, Fact{Kind: Pack, Number: number(atoms[0].Text), unit: 1, to: 2})
		s.Roles[0], s.Roles[1] = Stated, Stated
	}
}

func introducesOther(atom words.Atom) bool {
	switch atom.Text {
	case "for", "fits", "compatible", "replaces", "fur", "fuer", "pour", "para", "voor":
		return true
	}
	return false
}

func (c *Category) read(text *words.Text) ([]Fact, []Role) {
	facts, roles, book := make([]Fact, 0, 6), make([]Role, len(text.Atoms)), c.rulebook()
	for i := 0; i < len(text.Atoms); {
		r, end := book.longest(text, i)
		if r == nil || insideCode(text, roles, i, end) {
			i = text.Next(i, words.Hyphen)
			continue
		}
		role := r.role
		for _, read := range r.facts {
			fact := read(hit{text, i, end})
			fact.from, fact.to, role = i, end, Stated
			if !slices.ContainsFunc(facts, fact.same) {
				facts = append(facts, fact)
			}
		}
		for ; i < end; i++ {
			roles[i] = role
		}
	}
	return facts, roles
}

// insideCode keeps rules off the parts of a model number, such as the 750G of "AP-750G".
func insideCode(text *words.Text, roles []Role, from, to int) bool {
	if text.GapAt(from) == words.Hyphen && roles[from-1] == Name {
		return text.Atoms[from].Number || len(text.Span(from, to)) <= 2
	}
	if from > 0 && to == from+2 && text.Atoms[from+1].Text == "g" { // "WMXTF 742G"
		return roles[from-1] == Name && len(text.Atoms[from-1].Text) > 3 && !strings.ContainsAny(text.Atoms[from-1].Text, "aeiouy0123456789")
	}
	return to == from+1 && text.GapAt(to) == words.Hyphen && text.Atoms[to].Number && len(text.Atoms[from].Text) <= 3
}

// Has reports whether the sheet states a kind of specification.
func (s *Sheet) Has(kind *Kind) bool {
	return slices.ContainsFunc(s.Facts, func(f Fact) bool { return f.Kind == kind })
}

// Value is the fact's number in the base unit of its kind.
func (f Fact) Value() float64 { return f.Number * f.unit }

// weighed reads ounces as a weight, since titles seldom say which ounces they mean.
func (f Fact) weighed() Fact {
	if f.unit == fluidOunce {
		f.Kind, f.unit = weight, ounce
	}
	return f
}

// same allows for rounding: 55 inches are 139 cm, and 109.2 cm are 109 cm.
func (f Fact) same(other Fact) bool {
	if f.Kind != other.Kind {
		f, other = f.weighed(), other.weighed()
	}
	switch {
	case f.Kind != other.Kind || f.Text != other.Text || f.label != other.label:
		return false
	case f.unit != other.unit:
		return math.Abs(f.Value()-other.Value()) <= 0.025*max(f.Value(), other.Value())
	case f.Kind == length && f.Number >= 20 || f.Kind == megapixels:
		return f.Number == other.Number || math.Floor(f.Number) == other.Number || math.Floor(other.Number) == f.Number
	}
	return f.Number == other.Number
}

// Value returns the text of the first fact of a kind.
func (s *Sheet) Value(kind *Kind) string {
	for _, f := range s.Facts {
		if f.Kind == kind {
			return f.Text
		}
	}
	return ""
}

// Qualifies reports whether an atom of the title starts an edition, a generation or the like.
func (s *Sheet) Qualifies(atom int) bool {
	return slices.ContainsFunc(s.Facts, func(f Fact) bool { return f.from == atom && f.Kind.Alone == Qualifies })
}

// Abbreviates reports whether letters such as "bk" or "ss" are short for a colour or a material
// that the sheet states.
func (s *Sheet) Abbreviates(letters string) bool {
	return slices.ContainsFunc(s.Facts, func(f Fact) bool {
		return (f.Kind == Colour || f.Kind == material) && (words.Abbreviates(letters, f.Text) || letters == "k" && f.Text == "black")
	})
}

// DropExtrasFrom forgets the editions, accessories and packs named from an atom on.
func (s *Sheet) DropExtrasFrom(atom int) {
	s.Facts = slices.DeleteFunc(s.Facts, func(f Fact) bool { return f.to > atom && f.Kind.Alone >= Qualifies })
}

// States reports whether an atom of the title is part of a fact of a kind.
func (s *Sheet) States(atom int, kind *Kind) bool {
	return slices.ContainsFunc(s.Facts, func(f Fact) bool { return f.Kind == kind && f.from <= atom && atom < f.to })
}

// MayDistinguish reports whether an atom says something that makers sometimes use as the name of a
// variant, although shops more often just leave it out.
func (s *Sheet) MayDistinguish(atom int) bool {
	if s.Roles[atom] != Stated {
		return s.Roles[atom] != Filler
	}
	return slices.ContainsFunc(s.Facts, func(f Fact) bool {
		return f.from <= atom && atom < f.to && (f.Kind.Family == Technical || f.Kind.Family == Look) &&
			f.Text != "wireless" && f.Kind != Colour && f.Kind != Condition && f.Kind != Maker
	})
}
