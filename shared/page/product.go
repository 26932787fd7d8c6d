package page

import (
	"cmp"
	"html"
	"iter"
	"net/url"
	"strings"

	"lowtide/shared/gtin"
	"lowtide/shared/money"
	"lowtide/shared/offer"
)

// product is what embedded data says of one product.
type product struct {
	// stated is the product as a whole, with the terms of its first offer.
	stated
	variants []stated
}

// stated is an offer as embedded data has it.
type stated struct {
	Offer
	// id is the shop's internal number, which may or may not be its SKU.
	id string
	// from is true if the price is only the lowest of a range.
	from bool
}

func isProduct(t *thing) bool {
	return t.is("product", "productgroup", "individualproduct", "productmodel", "someproducts", "vehicle", "car") || t.first(keyOffers) != nil
}

func (r *reading) productOf(t *thing) product {
	p := product{stated: r.describe(t, stated{})}
	p.variants = r.offersOf(t, p.stated)
	shared := p.stated
	shared.SKU, shared.GTIN, shared.MPN, shared.id = "", "", "", ""
	for variant := range t.all(keyVariants) {
		if variant = r.resolve(variant); len(p.variants) >= maxVariants {
			break
		}
		described := r.describe(variant, shared)
		if offers := r.offersOf(variant, described); len(offers) > 0 {
			described = offers[0]
		}
		p.variants = append(p.variants, r.addressed(described, variant))
	}
	if p.Price == "" && len(p.variants) > 0 {
		first := p.variants[0]
		p.Price, p.ListPrice, p.Currency, p.from = first.Price, first.ListPrice, first.Currency, first.from
	}
	return p
}

func (r *reading) offersOf(t *thing, described stated) (offers []stated) {
	for terms := range t.all(keyOffers) {
		if terms = r.resolve(terms); len(offers) >= maxVariants {
			break
		}
		outer, before := r.describe(terms, described), len(offers)
		for inner := range terms.all(keyOffers) {
			if len(offers) < maxVariants {
				offers = append(offers, r.describe(inner, outer))
			}
		}
		if len(offers) == before {
			offers = append(offers, outer)
		}
	}
	return offers
}

// describe lays what a thing says over what is known from the things around it.
func (r *reading) describe(t *thing, s stated) stated {
	s.Title = variantTitle(s.Title, cleanText(t.get(keyName, keyAmount)))
	s.SKU, s.id = cmp.Or(cleanCode(t.get(keySKU)), s.SKU), cmp.Or(cleanCode(t.get(keyID)), s.id)
	s.MPN = cmp.Or(cleanCode(t.get(keyMPN)), s.MPN)
	for code := range t.all(keyGTIN) {
		if valid, ok := gtin.Parse(code.text); ok {
			s.GTIN = valid
		}
	}
	s.Brand = cmp.Or(cleanText(t.get(keyBrand)), cleanText(r.resolve(t.first(keyBrand)).get(keyName)), s.Brand)
	s.ImageURL = cmp.Or(t.get(keyImage, keyURL), r.resolve(t.first(keyImage)).get(keyURL), s.ImageURL)
	s.URL = cmp.Or(t.get(keyURL), s.URL)
	s.Availability = cmp.Or(statedAvailability(t), s.Availability)
	s.Condition = cmp.Or(conditionIn(lastTerm(t.get(keyCondition, keyReference))), s.Condition)
	s.Currency = cmp.Or(currencyCode(t.get(keyCurrency)), s.Currency)
	s.Attributes = attributesOf(t, s.Attributes)
	r.describePrice(t, &s, 0)
	s.Shipping = cmp.Or(r.statedShipping(t, s.Currency), s.Shipping)
	return s
}

// variantTitle joins "Linen shirt" and "Blue / M".
func variantTitle(general, particular string) string {
	if particular == "" || particular == "Default Title" {
		return general
	}
	if general == "" || len(particular) >= len(general) || strings.Contains(general, particular) && len(particular) > 12 {
		return particular
	}
	return general + " - " + particular
}

// addressed gives a variant the address that selects it, on the platforms where that is known.
func (r *reading) addressed(s stated, variant *thing) stated {
	id, query := variant.first(keyID), url.Values{}
	switch {
	case id == nil || variant.get(keyURL) != "":
		return s
	case id.name == "variation_id":
		for part := range attributeParts(variant) {
			query.Set(part.name, part.text)
		}
		query.Set("variation_id", id.text)
	case r.data.shopify:
		query.Set("variant", id.text)
	default:
		return s
	}
	address := *r.address
	kept := address.Query()
	for name := range query {
		kept[name] = query[name]
	}
	address.RawQuery, address.Fragment = kept.Encode(), ""
	s.URL = address.String()
	return s
}

// attributeParts yields a thing's attributes, its own or those in an object of them.
func attributeParts(t *thing) iter.Seq[*thing] {
	return func(yield func(*thing) bool) {
		for _, holder := range append([]*thing{t}, t.named("attributes")) {
			for part := range holder.all(keyAttribute) {
				if part.text != "" && !yield(part) {
					return
				}
			}
		}
	}
}

func attributesOf(t *thing, inherited map[string]string) map[string]string {
	var attributes map[string]string
	for part := range attributeParts(t) {
		if attributes == nil {
			attributes = map[string]string{}
		}
		name := strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(lastTerm(part.name)), "attribute_"), "pa_")
		attributes[attributeNames.Replace(name)] = cleanText(part.text)
	}
	if attributes == nil {
		return inherited
	}
	for name, value := range inherited {
		attributes[name] = cmp.Or(attributes[name], value)
	}
	return attributes
}

var attributeNames = strings.NewReplacer("colour", "color", "public_title", "variant")

func statedAvailability(t *thing) offer.Availability {
	switch text := t.get(keyAvailability, keyReference); {
	case text == "false" || t.get(keySoldOut) == "true":
		return offer.OutOfStock
	case text == "true":
		return offer.InStock
	case text == "":
		return ""
	default:
		return availabilityIn(statements.in(lastTerm(text)))
	}
}

// statedShipping returns the cheapest rate to the shop's country. Without a country, rates must agree.
func (r *reading) statedShipping(t *thing, currency money.Currency) (cheapest amount) {
	for details := range t.all(keyShipping) {
		details = r.resolve(details)
		rate := details.first(keyShippingRate)
		cost := r.amountIn(cmp.Or(rate.get(keyAmount), rate.get(keyPrice)), currency)
		if in := currencyCode(rate.get(keyCurrency)); cost == "" || in != "" && in != currency || !r.reaches(details) {
			continue
		}
		if r.country == "" && cheapest != "" && cost != cheapest {
			return ""
		}
		if cheapest == "" || isLess(cost, cheapest) {
			cheapest = cost
		}
	}
	return cheapest
}

func (r *reading) reaches(details *thing) bool {
	limited, reached := false, false
	for _, destination := range details.parts[:min(len(details.parts), 300)] {
		for country := range destination.all(keyCountry) {
			limited, reached = true, reached || strings.EqualFold(cmp.Or(country.text, country.get(keyName)), r.country)
		}
	}
	return reached || !limited || r.country == ""
}

// cleanText undoes escaping, and drops a template's unfilled placeholder.
func cleanText(text string) string {
	if text == "" || strings.HasPrefix(text, "{{") || text[0] == '$' && !strings.ContainsAny(text, " 0123456789") {
		return ""
	}
	return oneLine(html.UnescapeString(text))
}
