package spec

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Relation is how two listings stand in one kind of specification.
type Relation int

// The relations.
const (
	Agree    Relation = iota
	Partial           // one states some of the other's values, and nothing else
	OneSided          // only one states it
	Conflict          // each states a value that the other lacks
)

// Finding is the relation of two sheets in one kind.
type Finding struct {
	Kind     *Kind
	Relation Relation
	// Extra is true for a sheet that states a value which the other lacks.
	Extra [2]bool
	label string
}

// Comparison is a finding for each kind that either of two sheets states.
type Comparison struct {
	Findings []Finding
	sheets   [2]*Sheet
}

// Compare sets two sheets side by side.
func Compare(a, b *Sheet) Comparison {
	c := Comparison{sheets: [2]*Sheet{a, b}, Findings: make([]Finding, 0, len(a.Facts)+len(b.Facts))}
	for _, sheet := range c.sheets {
		for i := range sheet.Facts {
			fact := &sheet.Facts[i]
			if fact.Kind != Condition && !slices.ContainsFunc(c.Findings, func(f Finding) bool { return f.covers(fact) }) {
				c.Findings = append(c.Findings, c.find(fact))
			}
		}
	}
	return c
}

func (f *Finding) covers(fact *Fact) bool { return f.Kind == fact.Kind && f.label == fact.label }

func (c *Comparison) find(like *Fact) Finding {
	f := Finding{Kind: like.Kind, label: like.label}
	var stated [2]bool
	shared := false
	for side, sheet := range c.sheets {
		for i := range sheet.Facts {
			if fact := &sheet.Facts[i]; f.covers(fact) {
				confirmed := c.sheets[1-side].confirms(fact)
				stated[side], shared, f.Extra[side] = true, shared || confirmed, f.Extra[side] || !confirmed
			}
		}
	}
	switch {
	case f.Extra[0] && f.Extra[1] && (!shared || !f.Kind.Loose):
		f.Relation = Conflict
	case !f.Extra[0] && !f.Extra[1]:
		f.Relation = Agree
	case stated[0] && stated[1]:
		f.Relation = Partial
	default:
		f.Relation = OneSided
	}
	return f
}

// confirms also accepts a bare number, so that "AirPods Pro 2" confirms "2nd generation".
func (s *Sheet) confirms(fact *Fact) bool {
	if slices.ContainsFunc(s.Facts, fact.same) {
		return true
	}
	if fact.Kind == Pack {
		return fact.Number == 1 && !s.Has(Pack) || slices.ContainsFunc(s.Facts, func(f Fact) bool { return f.Kind == count && f.Number == fact.Number })
	}
	if fact.Kind == count && slices.ContainsFunc(s.Facts, func(f Fact) bool { return f.Kind == Pack && f.Number == fact.Number }) {
		return true
	}
	if fact.Text == "" && s.Has(fact.Kind) {
		return false
	}
	for i, atom := range s.Title.Atoms {
		if s.Roles[i] == Name && (atom.Text == fact.Text || atom.Number && fact.Text == "" && number(atom.Text) == fact.Number) {
			return true
		}
	}
	return false
}

// Restated reports whether another sheet says what an atom of this title says, in any notation.
func (s *Sheet) Restated(atom int, other *Sheet) bool {
	if s.Roles[atom] == Stated {
		return slices.ContainsFunc(s.Facts, func(f Fact) bool { return f.from <= atom && atom < f.to && other.confirms(&f) })
	}
	text := &s.Title.Atoms[atom]
	return slices.ContainsFunc(other.Facts, func(f Fact) bool {
		if f.Text != "" {
			return f.Text == text.Text || f.label != "" && len(text.Text) > 2 && strings.Contains(f.Text, text.Text)
		}
		return text.Number && (f.Number == number(text.Text) || f.Value() == number(text.Text))
	})
}

// Veto returns a finding that shows the two to be different products, or nil.
func (c *Comparison) Veto(samePart bool) *Finding {
	for i := range c.Findings {
		if f := &c.Findings[i]; f.Relation == Conflict && (!samePart || f.Kind.Firm || c.farApart(f)) {
			return f
		}
	}
	return nil
}

func (c *Comparison) farApart(f *Finding) bool {
	var values []float64
	for _, sheet := range c.sheets {
		for i := range sheet.Facts {
			// Centimetres and metres are as often a width in one shop and a height in the next.
			if fact := &sheet.Facts[i]; f.covers(fact) && (f.Kind != length || fact.unit != 10 && fact.unit != 1000) {
				values = append(values, fact.Value())
			}
		}
	}
	return f.Kind.Slack > 0 && len(values) == 2 && slices.Min(values) < (1-f.Kind.Slack)*slices.Max(values)
}

// Strict reports whether either listing is in a strict category.
func (c *Comparison) Strict() bool { return c.sheets[0].Category.Strict || c.sheets[1].Category.Strict }

// Excuse drops the findings that something else has settled.
func (c *Comparison) Excuse(settled func(Finding) bool) {
	c.Findings = slices.DeleteFunc(c.Findings, settled)
}

// Of returns the finding for a kind, or nil if neither listing states it.
func (c *Comparison) Of(kind *Kind) *Finding {
	for i := range c.Findings {
		if c.Findings[i].Kind == kind {
			return &c.Findings[i]
		}
	}
	return nil
}

// Doubt returns a finding that leaves open whether the two are one product, or nil.
func (c *Comparison) Doubt(samePart bool) *Finding {
	selected := slices.ContainsFunc(c.Findings, func(f Finding) bool {
		return (f.Kind.Alone == Selects || f.Kind == generation || f.Kind == count) && f.Relation <= Partial
	})
	for i := range c.Findings {
		f := &c.Findings[i]
		var doubtful bool
		switch {
		case f.Relation == Agree:
		case f.Kind.Alone == Changes:
			doubtful = f.Relation == OneSided || !samePart
		case samePart:
		case f.Relation == Partial:
			doubtful = f.Kind.Whole
		default:
			doubtful = f.Kind.Alone == Qualifies || f.Kind.Alone == Selects && !selected || f.Kind == year && c.Strict()
		}
		if doubtful {
			return f
		}
	}
	return nil
}

// Describe puts a finding into words, such as `capacity differs: 128gb against 256gb`.
func (c *Comparison) Describe(f *Finding) string {
	var said [2][]string
	for side, sheet := range c.sheets {
		for i := range sheet.Facts {
			if fact := &sheet.Facts[i]; f.covers(fact) {
				said[side] = append(said[side], cmp.Or(fact.said, sheet.Title.Phrase(fact.from, fact.to)))
			}
		}
	}
	name, left, right := cmp.Or(f.label, f.Kind.Name), strings.Join(said[0], ", "), strings.Join(said[1], ", ")
	if left == "" || right == "" {
		return fmt.Sprintf("only one states %s: %s", name, left+right)
	}
	return fmt.Sprintf("%s differs: %s against %s", name, left, right)
}
