package page

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"lowtide/shared/plaintext"
)

// card is one of a run of like elements that each show a product and link to its page.
type card struct {
	element int
	// link leads to the product.
	link  int
	shape shape
}

// shape is what the cards of one list have in common.
type shape struct {
	tag, class string
}

// longestCard bounds a card's text, in bytes.
const longestCard = 2000

func (o *outline) shapeOf(at int) shape {
	e := &o.elements[at]
	class, _, _ := strings.Cut(plaintext.Clip(e.attribute("class"), 100), " ")
	return shape{e.Data, strings.TrimRight(class, "0123456789")}
}

// findCards looks for siblings of one shape that each hold an amount and a link to a different page.
func (r *reading) findCards() {
	type family struct {
		parent int
		shape  shape
	}
	families, seen := map[family][]int{}, make([]bool, len(r.elements))
	for _, m := range r.mentions {
		for at := m.element; at != 0 && !seen[at] && len(r.textOf(at)) <= longestCard && !r.contains(at, r.anchor); at = r.parent(at) {
			if seen[at] = true; len(r.within(at, r.links)) > 0 {
				f := family{r.parent(at), r.shapeOf(at)}
				families[f] = append(families[f], at)
			}
		}
	}
	var found []card
	for f, members := range families {
		if len(members) > 1 {
			found = append(found, r.cardsOf(members, f.shape)...)
		}
	}
	r.cards = r.innermost(found)
}

func (r *reading) cardsOf(members []int, s shape) (cards []card) {
	targets := map[string]bool{}
	for _, at := range members {
		if link := r.productLink(at); link != 0 {
			cards, targets[r.elements[link].attribute("href")] = append(cards, card{at, link, s}), true
		}
	}
	if len(targets) < 2 {
		return nil
	}
	return cards
}

// innermost puts cards in order, and drops the rows and columns that hold them.
func (r *reading) innermost(cards []card) []card {
	slices.SortFunc(cards, func(a, b card) int { return cmp.Compare(a.element, b.element) })
	kept := cards[:0]
	for i, c := range cards {
		if i+1 == len(cards) || !r.contains(c.element, cards[i+1].element) {
			kept = append(kept, c)
		}
	}
	return kept
}

// productLink picks the link in an element that names or pictures a product, or returns 0.
func (r *reading) productLink(outer int) (best int) {
	links, bestScore := r.within(outer, r.links), 0
	for _, at := range links[:min(len(links), 20)] {
		e, score := &r.elements[at], 0
		text := r.textOf(at)
		if len(r.within(at, r.images)) > 0 {
			score += 3
		}
		if (e.own | r.elements[e.parent].own).has(titled) || len(r.within(at, r.headings)) > 0 {
			score += 4
		}
		// A plain link counts if it opens the element, as a title does and "plus shipping" does not.
		if score == 0 && (e.from <= r.elements[outer].from+20 || len(r.within(outer, r.images)) > 0) {
			score = 1 + min(len(text)/16, 1)
		}
		if own := e.own | r.elements[e.parent].own; own.has(buy|chore) && !e.own.has(productish|titled) || e.own.has(buy) {
			score -= 4
		}
		if score > bestScore {
			best, bestScore = at, score
		}
	}
	return best
}

func (r *reading) cardAround(at int) *card {
	after, _ := slices.BinarySearchFunc(r.cards, at+1, func(c card, at int) int { return cmp.Compare(c.element, at) })
	if after > 0 && r.contains(r.cards[after-1].element, at) {
		return &r.cards[after-1]
	}
	return nil
}

// imageSource prefers the attributes of lazy loading, as src then holds a placeholder.
func imageSource(node *html.Node) string {
	for _, name := range [...]string{"data-src", "data-original", "data-lazy-src", "data-lazy", "src", "data-srcset", "srcset"} {
		source := attributeOf(node, name)
		if strings.HasSuffix(name, "srcset") {
			source, _, _ = strings.Cut(source, " ")
		}
		if source != "" && !strings.HasPrefix(source, "data:") {
			return strings.TrimSuffix(source, ",")
		}
	}
	return ""
}
