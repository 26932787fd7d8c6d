package page

import (
	"cmp"
	"slices"
	"strings"

	"lowtide/shared/offer"
)

// Category is one page of a list of products.
type Category struct {
	Items []Offer
	// Next is the address of the following page, or empty.
	Next string
}

// Category returns the products that a page lists, each once and in the page's order.
func (p *Page) Category(options Options) Category {
	r, selectors := p.read(options), options.Selectors.Category
	var items []Offer
	if selectors.Item != "" {
		items = r.selectedItems(selectors)
	} else {
		items = r.foundItems()
	}
	category, seen := Category{Next: r.nextPage(selectors.Next)}, map[string]bool{}
	for _, item := range items {
		if item.URL = r.absolute(item.URL); item.URL == "" || len(category.Items) == maxItems {
			continue
		}
		if identity := item.SKU + " " + offer.CanonicalURL(item.URL); !seen[identity] {
			category.Items, seen[identity] = append(category.Items, r.finished(item)), true
		}
	}
	return category
}

func (r *reading) selectedItems(selectors CategorySelectors) (items []Offer) {
	for i, scope := range r.find(r.document.Selection, selectors.Item).EachIter() {
		if i == maxItems {
			break
		}
		at := r.numberOf(scope.Get(0))
		link := r.productLink(at)
		if links := r.within(at, r.links); link == 0 && len(links) > 0 {
			link = links[0]
		}
		item := r.itemOn(card{element: at, link: link})
		if selectors.URL != "" {
			item.URL, _ = r.selected(scope, selectors.URL, r.addressIn)
		}
		r.override(&item, scope, selectors.Fields)
		items = append(items, item)
	}
	return items
}

func (o *outline) addressIn(at int) string {
	if links := o.within(at, o.links); len(links) > 0 {
		return o.elements[links[0]].attribute("href")
	}
	return ""
}

// foundItems joins the cards that the page shows with the list in its data. The shown price counts,
// and the data adds what a card leaves out.
func (r *reading) foundItems() (items []Offer) {
	r.findCards()
	r.cards = r.listedCards()
	listed := r.listedProducts()
	byPage := map[offer.Page]int{}
	for i, item := range slices.Backward(listed) {
		byPage[offer.PageOf(r.absolute(item.URL))] = i
	}
	for _, c := range r.cards {
		item := r.itemOn(c)
		if i, known := byPage[offer.PageOf(r.absolute(item.URL))]; known {
			item, listed[i].URL = merged(item, listed[i]), ""
		}
		items = append(items, item)
	}
	for _, item := range listed {
		if item.URL != "" && (item.Price != "" || len(r.cards) == 0) {
			items = append(items, item)
		}
	}
	return items
}

func merged(shown, listed Offer) Offer {
	listed.URL, listed.Title, listed.ImageURL = shown.URL, cmp.Or(listed.Title, shown.Title), cmp.Or(listed.ImageURL, shown.ImageURL)
	listed.SKU, listed.Availability = cmp.Or(listed.SKU, shown.SKU), cmp.Or(listed.Availability, shown.Availability)
	if shown.Price != "" && shown.Price != listed.Price {
		listed.Price, listed.Currency = shown.Price, cmp.Or(shown.Currency, listed.Currency)
	}
	listed.ListPrice, listed.Currency = cmp.Or(shown.ListPrice, listed.ListPrice), cmp.Or(listed.Currency, shown.Currency)
	return listed
}

// listedProducts reads the products in the markup, or else, on a page without cards, in its scripts.
func (r *reading) listedProducts() (items []Offer) {
	collect := func(roots []*thing, isItem func(*thing) bool) {
		for _, root := range roots {
			root.walk(func(t *thing) bool {
				if t.key == keyRelated || len(items) >= maxItems || t.element != 0 && r.region(t.element, 0).has(elsewhere) {
					return false
				}
				if !isItem(t) {
					return true
				}
				if item := r.listedItem(t); item.URL != "" && !r.isHere(item.URL) {
					items = append(items, item)
					return false
				}
				return true
			})
		}
	}
	collect(r.data.markup, isProduct)
	if len(items) == 0 && len(r.cards) == 0 {
		collect(r.data.state, func(t *thing) bool { return hasTerms(t) && t.first(keyName) != nil })
	}
	return items
}

func (r *reading) listedItem(t *thing) Offer {
	p := r.productOf(t)
	item := p.Offer
	if len(p.variants) == 1 {
		item = p.variants[0].Offer
	}
	if handle := t.get(keyHandle); item.URL == "" && handle != "" && r.data.shopify {
		item.URL = "/products/" + handle
	}
	item.Currency = cmp.Or(item.Currency, r.bareCurrency())
	return item
}

// itemOn reads one card.
func (r *reading) itemOn(c card) (item Offer) {
	e := &r.elements[c.element]
	item.Title, item.ImageURL, item.Currency = r.titleOn(c), r.pictureIn(c.element), r.bareCurrency()
	if c.link != 0 {
		item.URL = r.elements[c.link].attribute("href")
	}
	innermost := c.element
	if price := r.priceWithin(c.element); price != nil && !price.cues.has(notThePrice) {
		innermost = price.element
		item.Price, item.Currency, item.ListPrice = price.amount, r.currencyOf(price.Mention), r.listPriceBeside(price)
	}
	item.Availability = r.shownAvailability(int(e.from), int(min(e.to, e.from+longestCard)), c.element, false)
	for at := innermost; item.Availability == "" && at != 0 && r.contains(c.element, at); at = r.parent(at) {
		item.Availability = availabilityIn(statements.in(r.elements[at].attribute("class")) & (inStock | outOfStock))
	}
	coded := r.within(c.element, r.coded)
	for _, at := range coded[:min(len(coded), 20)] {
		if label, value := r.codeOf(at); label == skuLabel && item.SKU == "" {
			item.SKU = value
		}
	}
	return item
}

// priceWithin returns the likeliest price in an element, or nil.
func (r *reading) priceWithin(at int) (best *mention) {
	e, bestScore := &r.elements[at], 0.0
	first := r.mentionFrom(int(e.from))
	for i := first; i < min(len(r.mentions), first+20) && r.mentions[i].Start < int(e.to); i++ {
		m := &r.mentions[i]
		score := weigh(m, m.cues|r.region(m.element, at)&(hidden|choice))
		if isPositive(m.amount) && r.contains(at, m.element) && (best == nil || score > bestScore) {
			best, bestScore = m, score
		}
	}
	return best
}

// titleOn prefers a card's heading, then the words of a link to the product, then its picture's.
func (r *reading) titleOn(c card) string {
	var title string
	usable := func(at int) bool {
		return r.textOf(at) != "" && r.priceWithin(at) == nil && !r.elements[at].own.has(buy|chore) && statements.whole(r.textOf(at)) == 0
	}
	headings := r.within(c.element, r.headings)
	if at := slices.IndexFunc(headings[:min(len(headings), 20)], usable); at >= 0 {
		title = r.wording(headings[at])
	}
	links := r.within(c.element, r.links)
	for _, at := range links[:min(len(links), 20)] {
		if title == "" && r.elements[at].attribute("href") == r.elements[c.link].attribute("href") && usable(at) {
			title = r.wording(at)
		}
	}
	if images := r.within(c.element, r.images); title == "" && len(images) > 0 {
		title = r.elements[images[0]].attribute("alt")
	}
	if price := r.priceWithin(c.element); title == "" && price != nil {
		title, _, _ = strings.Cut(strings.TrimSpace(r.text[min(int(r.elements[c.element].from), price.Start):price.Start]), "\n")
	}
	full := r.elements[c.link].attribute("title")
	if cut := strings.TrimRight(title, ".… "); cut != title && strings.HasPrefix(full, cut) {
		return full
	}
	return cmp.Or(title, full)
}
