package match

import (
	"slices"
	"strings"

	"lowtide/shared/plaintext"
	"lowtide/shared/spec"
	"lowtide/shared/spec/words"
)

// leftovers lists the words of the name that nothing in the other listing explains.
func (s *side) leftovers() []string {
	var left []string
	for _, at := range s.unexplained {
		left = append(left, s.title().Phrase(at, s.title().WordEnd(at)))
	}
	return left
}

func (s *side) findUnexplained() (starts []int) {
	title := s.title()
	for from, to := 0, 0; from < len(title.Atoms); from = to {
		to = title.WordEnd(from)
		for at := from; at < to; at++ {
			if s.sheet.Roles[at] == spec.Name && !s.explains(at) {
				starts = append(starts, from)
				break
			}
		}
	}
	return starts
}

func (s *side) explains(at int) bool {
	title := s.title()
	i := s.termIndex(title.Atoms[at].Hash)
	if s.cover[i] < restated {
		return s.isOmittedBrand(at) || s.inCategory(at) || s.isAside(at, &s.terms[i])
	}
	// The P and the 3 of "P3" must stand together in the other title too.
	if title.GapAt(at) == words.Glued && !s.inFoundCode(at) {
		return strings.Contains(s.other.title().Squashed, title.Span(at-1, at+1)) || s.sheet.Restated(at, &s.other.sheet) && s.sheet.Restated(at-1, &s.other.sheet)
	}
	return true
}

// inCategory excuses the "drone" of a title that both shops file under "Drones".
func (s *side) inCategory(at int) bool {
	atom := &s.title().Atoms[at]
	return !atom.Number && s.title().WordEnd(at) == len(s.title().Atoms) && s.Category != "" && s.Category == s.other.Category &&
		hasAtom(new(words.Split(plaintext.Clip(s.Category, maxTitle))), atom.Hash)
}

// isAside excuses a word that shops were seen to drop freely, unless it stands in the name.
func (s *side) isAside(at int, t *term) bool {
	atom := &s.title().Atoms[at]
	if t.Rarity > 0.8 || t.Kept > 0.3 || atom.Number || len(atom.Text) < 4 || s.sheet.Category.Strict {
		return false
	}
	return slices.ContainsFunc(s.sheet.Roles[:at], func(role spec.Role) bool { return role >= spec.Filler })
}

// isOmittedBrand excuses the "Apple" of "Apple iPhone 15" when the other title starts at "iPhone".
func (s *side) isOmittedBrand(at int) bool {
	atom := &s.title().Atoms[at]
	if hasAtom(&s.brand, atom.Hash) {
		return true
	}
	return at == 0 && !atom.Number && len(s.other.brand.Atoms) == 0 && len(s.terms) > 3 && len(s.other.terms) > 0 && s.terms[1].Hash == s.other.terms[0].Hash
}
