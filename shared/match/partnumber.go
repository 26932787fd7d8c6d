package match

import (
	"fmt"
	"slices"
	"strings"

	"lowtide/shared/spec"
)

func (p *Profile) mpn() *code {
	if len(p.codes) > 0 && p.codes[0].to == 0 {
		return &p.codes[0]
	}
	return nil
}

// A part is a code that two listings share and that names one product, not a series as "S24" does.
type part struct {
	text string
	// stated says which of the listings give it as their part number.
	stated [2]bool
	// identity is set for a specification that serves as one, such as a processor's model.
	identity bool
}

func (p *part) isStated() bool { return p.stated[0] || p.stated[1] }

func (p *pair) sharedPart() (best part) {
	for i := range p.sides {
		s := &p.sides[i]
		for j := range s.codes {
			if c := &s.codes[j]; p.identifies(s, c, s.found[j]) {
				best.stated[i] = best.stated[i] || c.stated
				if len(c.text) > len(best.text) {
					best.text = c.text
				}
			}
		}
	}
	sheet := &p.sides[0].sheet
	if best.text == "" && sheet.Category == p.sides[1].sheet.Category {
		if f := p.specs.Of(sheet.Category.Identity); f != nil && f.Relation == spec.Agree {
			best.text, best.identity = sheet.Value(f.Kind), true
		}
	}
	return best
}

func (p *pair) identifies(s *side, c *code, found sighting) bool {
	if found.presence < stemOnly || c.foreign || slices.ContainsFunc(s.other.codes, func(o code) bool { return o.foreign && o.stem == c.stem }) {
		return false
	}
	if theirs := s.other.mpn(); c.to == 0 && theirs != nil && theirs.text == c.text {
		return true
	}
	if len(c.text) < p.leastLength(c) {
		return false
	}
	return found.presence == exact || countDigits(c.text) >= 2 && p.sameButForTail(s, c, found)
}

// leastLength is how long a code of this shape must be to stand for one product.
func (p *pair) leastLength(c *code) int {
	const never = maxTitle
	digits := countDigits(c.text)
	switch {
	case p.specs.Strict() && digits < 5:
		return 10
	case c.stated:
		return 3
	case digits == 0 || strings.Contains(c.text, ".") || c.Rarity < 1 && c.Shared < seriesEvidence:
		return never
	case digits <= 2 && isWord(strings.TrimRight(c.text, "0123456789")): // "Hero12"
		return never
	case digits == len(c.stem) && digits < len(c.text): // "1000VA" is a number and its unit
		return 8
	}
	return 5
}

func isWord(text string) bool {
	return len(text) >= 4 && countDigits(text) == 0 && strings.ContainsAny(text[:3], "aeiouy")
}

// seriesEvidence separates the codes that training saw on many products, such as AC1200.
const seriesEvidence = 0.5

// sameButForTail accepts codes that differ only in a market or a colour after the model.
func (p *pair) sameButForTail(s *side, c *code, found sighting) bool {
	if found.presence < stemOnly || found.presence == exact {
		return found.presence == exact
	}
	ours, theirs := withoutMarket(found.ours), withoutMarket(found.theirs)
	switch {
	case found.common < 4:
		return false
	case ours == theirs:
		return true
	case p.isColourCode(ours) && p.isColourCode(theirs):
		return true
	case found.common >= 6 && !p.specs.Strict() && (found.ours == "" || found.theirs == "") && isOrderSuffix(found.ours+found.theirs):
		return true
	}
	if last := c.text[len(c.text)-len(found.ours)-1:][:1]; p.isColourCode(last+ours) && p.isColourCode(last+theirs) {
		return true
	}
	// A shop's own stock number often adds a letter or two to the maker's.
	return c.stated && theirs == "" && len(ours) <= 2 && countDigits(ours) == 0 && p.pricesAgree(1.7) && s.Description != ""
}

// isOrderSuffix: a letter or two makes another model, but a longer run only says where it is sold.
func isOrderSuffix(tail string) bool { return len(tail) >= 3 && countDigits(tail) == 0 }

func withoutMarket(tail string) string {
	for _, market := range []string{"uk1", "uk11", "uk", "gb", "eu", "us", "na", "nas", "pla", "plb", "plf", "plc", "bu", "xxu"} {
		tail = strings.TrimSuffix(tail, market)
	}
	return tail
}

func (p *pair) isColourCode(tail string) bool {
	if tail == "" {
		return true
	}
	return len(tail) <= 3 && countDigits(tail) == 0 && (p.sides[0].sheet.Abbreviates(tail) || p.sides[1].sheet.Abbreviates(tail))
}

// doubtDespitePart finds what a shared code leaves open.
func (p *pair) doubtDespitePart(certain bool) string {
	a, b := &p.sides[0], &p.sides[1]
	for i := range a.codes {
		for j := range b.codes {
			x, y := &a.codes[i], &b.codes[j]
			rivals := !certain && p.isRival(a, i) && p.isRival(b, j) || a.isSoleName(x) && b.isSoleName(y)
			if _, share := overlap(x.text, y.text); rivals && share >= 0.5 && !p.sameButForTail(a, x, relate(x, y)) {
				return fmt.Sprintf("model numbers differ: %s against %s", strings.ToUpper(x.text), strings.ToUpper(y.text))
			}
		}
	}
	for i := range p.sides {
		if word := p.sides[i].qualifier(); word != "" && !p.isFullPartInProse() {
			return fmt.Sprintf("only one says %q after the model number", word)
		}
	}
	if p.isVariantOfPart() {
		return describeLeftovers(a.leftovers(), b.leftovers())
	}
	return ""
}

// isSoleName finds a full code in a name that the other listing has only in its page's title.
func (s *side) isSoleName(c *code) bool {
	other := s.other
	return len(c.text) >= fullPartLength && c.from < s.nameEnd && 0 < other.nameEnd && other.nameEnd < len(other.title().Atoms) &&
		!strings.Contains(other.title().Span(0, other.nameEnd), c.stem)
}

func (p *pair) isRival(s *side, i int) bool {
	c := &s.codes[i]
	return !c.foreign && c.from < s.nameEnd && countDigits(c.text) >= 2 && !strings.HasPrefix(p.part.text, c.text) && !p.sameButForTail(s, c, s.found[i])
}

// fullPartLength is the length from which a code seldom has variants.
const fullPartLength = 8

// qualifier returns an edition or generation that follows a shared code in this title alone, as in
// "EOS 2000D Mark II" or "AF101 Max".
func (s *side) qualifier() string {
	title := s.title()
	for i := range s.codes {
		at := s.codes[i].to
		if at == 0 || at == len(title.Atoms) || s.found[i].presence != exact || s.sheet.Restated(at, &s.other.sheet) {
			continue
		}
		if s.sheet.Qualifies(at) && !s.other.has(title.Atoms[at].Hash) {
			return title.Phrase(at, title.WordEnd(at))
		}
	}
	return ""
}
