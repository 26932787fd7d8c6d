package spec

import (
	"slices"
	"strconv"
	"strings"

	"lowtide/shared/spec/words"
)

// A rule turns a run of atoms into facts. Its pattern is slots with spaces between them:
//
//	(gb|gigabyte)  one of these atoms; a pattern of this slot alone needs no brackets
//	#              any number
//	#10-99         a number in this range
//	*              whatever is left of the word, even nothing
//	$              the end of the title
//
// Spacing and hyphens in the title do not matter, but a rule never starts or ends inside a word.
// The longest match wins, and of equal ones the first declared.
type rule struct {
	slots []slot
	facts []reading
	// role is that of the atoms, if there are no facts.
	role Role
}

type slot struct {
	texts     []string
	low, high float64
	rest, end bool
}

// A reading makes one fact from what a rule matched.
type reading func(h hit) Fact

type hit struct {
	text     *words.Text
	from, to int
}

// on makes a rule for each of the comma-separated patterns. Without readings, the words only
// describe the product and may be left out by another shop.
func on(patterns string, facts ...reading) []rule {
	var rules []rule
	for pattern := range strings.SplitSeq(patterns, ",") {
		r := rule{facts: facts, role: Filler}
		fields := strings.Fields(pattern)
		for _, field := range fields {
			// Without brackets, "clock|core clock" would read as two phrases, and match neither as meant.
			if len(fields) > 1 && strings.Contains(field, "|") && (field[0] != '(' || !strings.HasSuffix(field, ")")) {
				panic("spec: put the choice " + field + " in brackets, or commas between phrases, in: " + pattern)
			}
			r.slots = append(r.slots, parseSlot(field))
		}
		if r.slots != nil {
			rules = append(rules, r)
		}
	}
	return rules
}

// named makes rules for comma-separated values of a kind. Synonyms are joined by "=".
func named(kind *Kind, values string) []rule {
	var rules []rule
	for value := range strings.SplitSeq(values, ",") {
		name, _, _ := strings.Cut(strings.TrimSpace(value), "=")
		rules = append(rules, on(strings.ReplaceAll(value, "=", ","), is(kind, name))...)
	}
	return rules
}

func parseSlot(field string) slot {
	switch {
	case field == "*":
		return slot{rest: true}
	case field == "$":
		return slot{end: true}
	case field == "#":
		return slot{high: 1e9}
	case field[0] == '#':
		low, high, _ := strings.Cut(field[1:], "-")
		return slot{low: number(low), high: number(high)}
	}
	return slot{texts: strings.Split(strings.Trim(field, "()"), "|")}
}

// number reads digits; too many of them give infinity, which is in no range.
func number(digits string) float64 {
	value, _ := strconv.ParseFloat(digits, 64)
	return value
}

func (s *slot) accepts(atom *words.Atom) bool {
	if s.texts != nil {
		return slices.Contains(s.texts, atom.Text)
	}
	if !atom.Number {
		return false
	}
	value := number(atom.Text)
	return s.low <= value && value <= s.high
}

// end returns the index after the rule's match at an atom, or 0.
func (r *rule) end(text *words.Text, from int) int {
	at := from
	for i := range r.slots {
		switch s := &r.slots[i]; {
		case s.rest:
			for text.GapAt(at) == words.Glued {
				at++
			}
		case s.end && at == len(text.Atoms):
		case s.end || at == len(text.Atoms) || !s.accepts(&text.Atoms[at]):
			return 0
		case at > from && text.Atoms[at].Gap == words.Break && text.Atoms[at-1].Number:
			return 0
		default:
			at++
		}
	}
	if text.GapAt(at) == words.Glued {
		return 0
	}
	return at
}

func is(kind *Kind, value string) reading {
	return func(hit) Fact { return Fact{Kind: kind, Text: value} }
}

// amount reads the product of the matched numbers, times the size of their unit.
func amount(kind *Kind, unit float64) reading {
	return func(h hit) Fact {
		fact := Fact{Kind: kind, Number: 1, unit: unit}
		for _, atom := range h.text.Atoms[h.from:h.to] {
			if atom.Number {
				fact.Number *= number(atom.Text)
			}
		}
		return fact
	}
}

// at reads the number in one slot, counted from 0.
func at(slot int, kind *Kind, unit float64) reading {
	return func(h hit) Fact {
		return Fact{Kind: kind, Number: number(h.text.Atoms[h.from+slot].Text), unit: unit}
	}
}

func fixed(kind *Kind, value float64) reading {
	return func(hit) Fact { return Fact{Kind: kind, Number: value, unit: 1} }
}

// from reads the text from one slot to the end of the match.
func from(slot int, kind *Kind) reading {
	return func(h hit) Fact { return Fact{Kind: kind, Text: h.text.Span(h.from+slot, h.to)} }
}

// A rulebook finds the rules that can start at an atom without trying the rest.
type rulebook struct {
	byFirst, bySecond map[string][]*rule
	numeric           []*rule
}

func newRulebook(rules []rule) *rulebook {
	book := &rulebook{byFirst: map[string][]*rule{}, bySecond: map[string][]*rule{}}
	for i := range rules {
		r := &rules[i]
		index, texts := book.byFirst, r.slots[0].texts
		if texts == nil && len(r.slots) > 1 {
			index, texts = book.bySecond, r.slots[1].texts
		}
		if texts == nil {
			book.numeric = append(book.numeric, r)
		}
		for _, text := range texts {
			index[text] = append(index[text], r)
		}
	}
	return book
}

func (b *rulebook) candidates(text *words.Text, from int) [3][]*rule {
	lists := [3][]*rule{b.byFirst[text.Atoms[from].Text]}
	if text.Atoms[from].Number {
		lists[2] = b.numeric
		if from+1 < len(text.Atoms) {
			lists[1] = b.bySecond[text.Atoms[from+1].Text]
		}
	}
	return lists
}

// longest returns the rule with the longest match at an atom, and where the match ends.
func (b *rulebook) longest(text *words.Text, from int) (best *rule, to int) {
	for _, list := range b.candidates(text, from) {
		for _, r := range list {
			if end := r.end(text, from); end > to {
				best, to = r, end
			}
		}
	}
	return best, to
}
