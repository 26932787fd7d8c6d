package page

import (
	"cmp"
	"slices"
	"strings"

	"lowtide/shared/offer"
)

// Offers returns what a product page sells: the offer that it shows first, then its other variants.
// It returns none for a page that is not about one product.
func (p *Page) Offers(options Options) []Offer {
	r := p.read(options)
	s := r.findSubject()
	buttons, facts := r.buyButtons(), r.findFacts()
	price := r.choosePrice(s, buttons)
	variants := r.variantsOf(s, price)
	chosen, asked := r.chooseVariant(variants, price)
	var variant stated
	if chosen >= 0 {
		variant = variants[chosen]
	}
	main := r.mainOffer(s, variant, facts)
	r.setPrice(&main, price, variant, asked)
	main.SKU, main.SKUInferred = r.chooseSKU(s, variant, facts)
	if len(variants) > 1 {
		// A code that the variants share tells none of them apart.
		main.SKU, main.SKUInferred = cmp.Or(variant.SKU, main.SKU), variant.SKU == ""
		main.URL, main.GTIN = variant.URL, variant.GTIN
	}
	if main.Availability == "" && r.anchor != 0 {
		title := &r.elements[r.anchor]
		main.Availability = r.shownAvailability(int(title.from), min(int(title.to)+3000, len(r.text)), r.anchor, len(buttons) > 0)
	}
	selected := r.override(&main, r.document.Selection, options.Selectors.Product)
	if main.Price == "" && !selected && !r.isProductPage(s, main, buttons) {
		return nil
	}
	offers := []Offer{r.finished(main)}
	// The data's other prices are trusted only if it has the main one right, and was not overruled.
	if fields := options.Selectors.Product; len(variants) > 1 && variant.Price == main.Price && fields.SKU == "" && fields.Price == "" {
		for _, other := range slices.Delete(variants, chosen, chosen+1) {
			offers = append(offers, r.finished(sibling(main, other.Offer)))
		}
	}
	return offers
}

// isProductPage decides for a page without a price, which may be sold out or not a product's at all.
func (r *reading) isProductPage(s subject, main Offer, buttons []int) bool {
	signs := 0
	for _, sign := range []bool{main.SKU != "", main.SKU != "" && !main.SKUInferred, main.Availability != "", len(buttons) > 0, strings.Contains(r.meta("og:type"), "product")} {
		if sign {
			signs++
		}
	}
	return len(s.markup) > 0 && (signs > 0 || len(r.cards) == 0) || r.anchor != 0 && (signs >= 2 || signs == 1 && main.Availability != "" && len(r.cards) == 0)
}

// mainOffer takes each detail from the first part of the page that has it.
func (r *reading) mainOffer(s subject, variant stated, facts []fact) Offer {
	sources := []stated{variant}
	for _, p := range s.markup {
		sources = append(sources, p.stated)
	}
	sources = append(sources, s.tags)
	var shown stated
	if r.anchor != 0 {
		shown.Title = r.wording(r.anchor)
	}
	shown.GTIN, shown.Brand, shown.MPN = valueOf(facts, gtinLabel, barcode), valueOf(facts, brandLabel, cleanText), valueOf(facts, mpnLabel, cleanCode)
	shown.Condition = offer.Condition(valueOf(facts, conditionLabel, func(text string) string { return string(conditionIn(text)) }))
	sources = append(sources, shown)
	for _, p := range s.state {
		sources = append(sources, p.stated)
	}
	main := Offer{Details: offer.Details{Attributes: variant.Attributes}}
	for _, source := range sources {
		main.Title, main.Brand, main.ImageURL = cmp.Or(main.Title, source.Title), cmp.Or(main.Brand, source.Brand), cmp.Or(main.ImageURL, source.ImageURL)
		main.GTIN, main.MPN, main.Shipping = cmp.Or(main.GTIN, source.GTIN), cmp.Or(main.MPN, source.MPN), cmp.Or(main.Shipping, source.Shipping)
		main.Availability, main.Condition = cmp.Or(main.Availability, source.Availability), cmp.Or(main.Condition, source.Condition)
		if source.Price == variant.Price || variant.Price == "" {
			main.ListPrice = cmp.Or(main.ListPrice, source.ListPrice)
		}
	}
	main.Title = cmp.Or(main.Title, cleanText(r.meta("og:title")), r.title)
	if main.ImageURL == "" {
		main.ImageURL = r.shownImage()
	}
	return main
}

func (r *reading) setPrice(main *Offer, price *candidate, variant stated, asked bool) {
	switch {
	// A server often renders the first variant whichever one the address asks for.
	case asked && variant.Price != "" && (price == nil || price.claimed > 0 && price.amount != variant.Price):
		main.Price, main.Currency = variant.Price, cmp.Or(variant.Currency, r.bareCurrency())
		if price != nil {
			main.Currency = cmp.Or(variant.Currency, r.currencyFor(price))
		}
	case price == nil:
		main.Currency = cmp.Or(variant.Currency, r.bareCurrency())
	default:
		main.Price, main.Currency = price.amount, r.currencyFor(price)
		if price.shown != nil {
			main.ListPrice = cmp.Or(r.listPriceBeside(price.shown), main.ListPrice)
			main.Shipping = cmp.Or(main.Shipping, r.shippingBeside(price.shown))
		}
	}
}

// sibling completes another variant with what all variants share.
func sibling(main, other Offer) Offer {
	other.Title, other.Brand, other.ImageURL = cmp.Or(other.Title, main.Title), cmp.Or(other.Brand, main.Brand), cmp.Or(other.ImageURL, main.ImageURL)
	other.Currency, other.Condition = cmp.Or(other.Currency, main.Currency), cmp.Or(other.Condition, main.Condition)
	return other
}

func (r *reading) finished(o Offer) Offer {
	o.URL, o.ImageURL = cmp.Or(r.absolute(o.URL), r.address.String()), r.absolute(o.ImageURL)
	if o.Price == "" || !isLess(o.Price, o.ListPrice) {
		o.ListPrice = ""
	}
	if o.Price != "" && o.Availability == offer.QuoteOnly {
		o.Availability = ""
	}
	o.Tidy()
	return o
}
