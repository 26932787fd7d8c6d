package page

import (
	"slices"
)

// listedCards returns the cards of the page's main list, without those in menus and recommendations.
func (r *reading) listedCards() []card {
	cards := slices.DeleteFunc(slices.Clone(r.cards), func(c card) bool { return r.standsAside(c.element) })
	if len(cards) == 0 {
		return r.loneCard()
	}
	counts, main := map[shape]int{}, cards[0]
	for _, c := range cards {
		if counts[c.shape]++; counts[c.shape] > counts[main.shape] {
			main = c
		}
	}
	// Cards without a price, or alone in their row, are known by their shape and their place.
	type place struct{ own, parent, grandparent shape }
	placeOf := func(at int) place {
		return place{r.shapeOf(at), r.shapeOf(r.parent(at)), r.shapeOf(r.parent(r.parent(at)))}
	}
	parents, places := map[int]bool{}, map[place]bool{}
	for _, c := range cards {
		if c.shape == main.shape {
			parents[r.parent(c.element)], places[placeOf(c.element)] = true, true
		}
	}
	cards = slices.DeleteFunc(cards, func(c card) bool { return !parents[r.parent(c.element)] })
	known := map[int]bool{}
	for _, c := range cards {
		known[c.element] = true
	}
	for at := range r.elements {
		if known[at] || r.elements[at].Data != main.shape.tag || !places[placeOf(at)] || len(r.textOf(at)) > longestCard {
			continue
		}
		link := r.productLink(at)
		if link != 0 && (main.shape.class != "" || parents[r.parent(at)] || r.priceWithin(at) != nil) && !r.standsAside(at) {
			cards = append(cards, card{at, link, main.shape})
		}
	}
	return r.innermost(cards)
}

// standsAside is true in a menu or among recommendations. What wraps the heading or most of the page
// is neither, whatever it is called, and nor is a "with-sidebar" that holds a long list.
func (r *reading) standsAside(at int) bool {
	const longList = 6
	for at = r.parent(at); at != 0; at = r.parent(at) {
		e := &r.elements[at]
		if !e.own.has(elsewhere|furniture|hidden) || len(r.within(at, r.mains)) > 0 || len(r.textOf(at)) > len(r.text)*3/4 {
			continue
		}
		if !e.own.has(pane) || e.own.has(elsewhere|hidden) || cuesOfTag(e.DataAtom) != 0 || len(r.within(at, r.images)) < longList {
			return true
		}
	}
	return false
}

// loneCard finds the one product on a list's last page, and its sold-out neighbours.
func (r *reading) loneCard() []card {
	for _, m := range r.mentions[:min(len(r.mentions), maxCandidates)] {
		if m.cues.has(notThePrice) || !isPositive(m.amount) || r.standsAside(m.element) {
			continue
		}
		for at := m.element; at != 0 && len(r.textOf(at)) <= longestCard && len(r.within(at, r.mains)) == 0; at = r.parent(at) {
			link := r.productLink(at)
			if link == 0 || r.isHere(r.elements[link].attribute("href")) {
				continue
			}
			return r.withSiblings(r.wholeCard(at, link))
		}
	}
	return nil
}

// wholeCard widens a card's caption to the list item or product element around it.
func (r *reading) wholeCard(at, link int) int {
	href := r.elements[link].attribute("href")
	for outer := r.parent(at); r.elements[at].Data != "li" && outer != 0 && len(r.within(outer, r.mains)) == 0; outer = r.parent(outer) {
		other := r.productLink(outer)
		if len(r.textOf(outer)) > len(r.textOf(at))+20 || r.elements[other].attribute("href") != href || len(r.within(outer, r.images)) == len(r.within(at, r.images)) {
			break
		}
		at = outer
	}
	return at
}

func (r *reading) withSiblings(member int) (cards []card) {
	parent, s := r.parent(member), r.shapeOf(member)
	for at := parent + 1; at < int(r.elements[parent].end); at = int(r.elements[at].end) {
		if at == member || r.shapeOf(at) == s && (s.class != "" || s.tag == "li") {
			if link := r.productLink(at); link != 0 {
				cards = append(cards, card{at, link, s})
			}
		}
	}
	return cards
}
