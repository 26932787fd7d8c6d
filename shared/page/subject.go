package page

import (
	"cmp"
	"net/url"
	"path"
	"strings"

	"lowtide/shared/offer"
	"lowtide/shared/pricetext"
)

// subject is what each kind of embedded data says of the product that the page is about.
type subject struct {
	markup, state []product
	tags          stated
	// loose are prices and codes in scripts that do not say whose they are. They only confirm.
	loose []stated
}

// sameProduct is the likeness from which two names are taken to be one product's.
const sameProduct = 0.7

// marked returns the markup's products, leaving out those that it lists or relates to another.
func (p *Page) marked() (products []*thing) {
	for _, root := range p.data.markup {
		before := len(products)
		var loose []*thing
		root.walk(func(t *thing) bool {
			switch {
			case t.key == keyListed || t.key == keyRelated || len(products) >= maxCandidates:
			case isProduct(t) && (t != root || len(t.parts) > 1 && t.first(keyName) != nil):
				products = append(products, t)
			case t.is("offer", "aggregateoffer") || t == root && t.first(keyPrice) != nil:
				loose = append(loose, t)
			default:
				return true
			}
			return false
		})
		if len(loose) == 1 && (len(products) == before || products[before].first(keyOffers) == nil) {
			products = append(products, loose[0])
		}
	}
	return products
}

func (r *reading) findSubject() subject {
	marked := r.marked()
	var names []string
	if len(marked) == 1 {
		names = append(names, cleanText(marked[0].get(keyName)))
	}
	r.findAnchor(names...)
	r.findCards()
	return subject{markup: r.ownMarkup(marked), state: r.ownState(), tags: r.tagged(), loose: r.looseState()}
}

// ownMarkup keeps the products that match the page best, and the nameless ones that are no aside.
func (r *reading) ownMarkup(marked []*thing) (own []product) {
	scores, best, named := make([]float64, len(marked)), 0.0, 0
	for i, t := range marked {
		name := cleanText(t.get(keyName))
		switch {
		case t.element != 0 && r.anchor != 0 && r.contains(t.element, r.anchor):
			scores[i] = 1
		case r.isAside(t.element):
			scores[i] = -1
			continue
		case r.isHere(t.get(keyURL)):
			scores[i] = 1
		default:
			scores[i] = r.likeness(name)
		}
		if best = max(best, scores[i]); name != "" {
			named++
		}
	}
	for i, t := range marked {
		matches := scores[i] >= max(best-0.05, 0.5)
		if len(own) < 64 && (matches || scores[i] >= 0 && (named == 1 && len(r.cards) < 2 || len(marked) <= 2 && t.get(keyName) == "")) {
			own = append(own, r.productOf(t))
		}
	}
	return own
}

// isHere reports whether a link leads to this page or a variant of it.
func (r *reading) isHere(link string) bool {
	target, err := url.Parse(r.absolute(link))
	if link == "" || err != nil {
		return false
	}
	if r.address.RawQuery != "" && (path.Ext(r.address.Path) != "" && target.RawQuery != "" || len(r.address.Path) <= 1) {
		return offer.PageOf(target.String()) == offer.PageOf(r.address.String())
	}
	return strings.TrimSuffix(target.Path, "/") == strings.TrimSuffix(r.address.Path, "/")
}

// ownState finds the objects in scripts that have a price and bear the product's name or address.
func (r *reading) ownState() (own []product) {
	tried := 0
	for _, root := range r.data.state {
		if tried > maxItems || r.isAside(root.element) {
			continue
		}
		root.walk(func(t *thing) bool {
			switch {
			case t.key == keyListed || t.key == keyRelated || len(own) >= 16 || tried > maxItems:
			case t.first(keyOptionPrices) != nil:
				own = append(own, product{variants: r.magentoVariants(t)})
			case !hasTerms(t):
				return true
			case r.isSubject(t):
				own = append(own, r.productOf(t))
			default:
				tried++
				return t.first(keyName) == nil || t.first(keyVariants) == nil
			}
			return false
		})
	}
	return own
}

// looseState returns nothing for a page whose scripts speak of many products.
func (r *reading) looseState() (loose []stated) {
	const most = 8
	for _, root := range r.data.state {
		root.walk(func(t *thing) bool {
			if t.key == keyListed || t.key == keyRelated || len(loose) > most || r.isAside(t.element) {
				return false
			}
			if t.first(keyPrice, keySalePrice, keySKU) != nil {
				loose = append(loose, r.describe(t, stated{}))
			}
			return true
		})
	}
	if len(loose) > most {
		return nil
	}
	return loose
}

func hasTerms(t *thing) bool {
	return t.first(keyPrice, keySalePrice, keyPrices, keyCents, keyVariants, keyOffers) != nil
}

func (r *reading) isSubject(t *thing) bool {
	if handle := t.get(keyHandle); handle != "" && strings.Contains(r.address.Path, "/products/") {
		return handle == path.Base(r.address.Path)
	}
	if name := t.get(keyName); name != "" {
		return r.likeness(cleanText(name)) >= 0.88
	}
	variant := t.first(keyVariants)
	if variant == nil {
		return false
	}
	general, _, _ := strings.Cut(variant.get(keyName), " - ")
	return variant.name == "data-product_variations" || r.likeness(general) >= sameProduct
}

// summarized returns the amounts in the title and the description that search results show.
func (r *reading) summarized() (amounts []stated) {
	for _, text := range []string{r.title, r.meta("description", "og:description"), r.meta("twitter:data1")} {
		text = pricetext.Plain(text)
		for found := range pricetext.All(text) {
			if found.Symbol != "" && !leadIns.in(text[max(found.Start-leadInLength, 0):found.Start]).has(notThePrice) {
				amounts = append(amounts, stated{Offer: Offer{Price: found.Decimal(r.expected...)}})
			}
		}
	}
	return amounts
}

// tagged reads OpenGraph and its extension for products.
func (r *reading) tagged() (s stated) {
	s.Currency = currencyCode(r.meta("product:price:currency", "og:price:currency"))
	s.Price = r.amountIn(r.meta("product:price:amount", "og:price:amount", "og:product:price:amount", "product:price"), s.Currency)
	if sale := r.amountIn(r.meta("product:sale_price:amount"), s.Currency); isPositive(sale) && isLess(sale, s.Price) {
		s.Price, s.ListPrice = sale, s.Price
	}
	s.ListPrice = cmp.Or(s.ListPrice, r.amountIn(r.meta("og:price:standard_amount", "product:original_price:amount"), s.Currency))
	s.Shipping = r.amountIn(r.meta("product:shipping_cost:amount"), s.Currency)
	s.SKU = cleanCode(r.meta("product:sku", "og:sku", "sku"))
	s.id = cleanCode(r.meta("product:retailer_item_id", "product:retailer_part_no", "product_id", "productid"))
	s.MPN = cleanCode(r.meta("product:mfr_part_no"))
	s.GTIN = barcode(r.meta("product:ean", "product:gtin", "product:upc", "og:upc", "og:ean", "product:isbn", "book:isbn"))
	s.Brand, s.ImageURL = r.meta("product:brand", "og:brand"), r.meta("og:image", "og:image:secure_url", "twitter:image", "image_src")
	s.Availability = availabilityIn(statements.in(lastTerm(r.meta("product:availability", "og:availability"))))
	s.Condition = conditionIn(r.meta("product:condition", "og:condition"))
	return s
}
