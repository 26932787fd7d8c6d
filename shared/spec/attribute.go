package spec

import (
	"slices"

	"lowtide/shared/spec/words"
)

// Only this many bytes of an attribute's value are read.
const maxAttribute = 200

// readAttribute adds what the rules find in a value. What they do not know is compared as text: a
// colour with any colour, a size with any size, and the rest with the attribute of the same name.
func (s *Sheet) readAttribute(name, value string) {
	value = value[:min(len(value), maxAttribute)]
	text := words.Split(value)
	if text.Squashed == "" {
		return
	}
	facts, roles := s.Category.read(&text)
	switch name {
	case "color", "colour":
		for i, role := range roles {
			if role == Name {
				facts = append(facts, Fact{Kind: Colour, Text: text.Atoms[i].Text})
			}
		}
	case "size":
		if slices.Contains(roles, Name) || slices.ContainsFunc(facts, func(f Fact) bool { return f.Kind == Edition }) {
			facts = s.readLabelled("size ", value, Fact{Kind: size, Text: text.Squashed})
		}
	case "multipack":
		facts = s.readLabelled("pack of ", value, facts...)
	default:
		if len(facts) == 0 || slices.Contains(roles, Name) {
			facts = append(facts, Fact{Kind: attribute, label: name, Text: text.Squashed})
		}
	}
	for _, fact := range facts {
		fact.from, fact.to, fact.said = 0, 0, value
		if (fact.Kind.Alone != Changes || fact.Kind == Pack) && !slices.ContainsFunc(s.Facts, fact.same) {
			s.Facts = append(s.Facts, fact)
		}
	}
}

// readLabelled reads a value as a title would write it, such as "size M".
func (s *Sheet) readLabelled(label, value string, otherwise ...Fact) []Fact {
	facts, roles := s.Category.read(new(words.Split(label + value)))
	if len(facts) == 0 || slices.Contains(roles, Name) {
		return otherwise
	}
	return facts
}
