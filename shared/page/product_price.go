package page

import (
	"cmp"
	"slices"
	"strings"

	"lowtide/shared/money"
)

// describePrice reads a thing's price, which may lie a few objects deep.
func (r *reading) describePrice(t *thing, s *stated, depth int) {
	if depth > 3 {
		return
	}
	s.Currency = cmp.Or(currencyCode(t.get(keyCurrency)), s.Currency)
	price := r.amountUnder(t, s, depth, keyPrice)
	listed := r.amountUnder(t, s, depth, keyListPrice)
	if sale := r.amountUnder(t, s, depth, keySalePrice); sale != "" && (price == "" || isLess(sale, price)) && t.get(keyOnSale) != "false" {
		price, listed = sale, cmp.Or(listed, price)
	}
	if price == "" && depth > 0 {
		price = r.amountUnder(t, s, depth, keyAmount)
	}
	if minor := t.get(keyCents); price == "" && minor != "" {
		price = shifted(minor, cmp.Or(s.Currency, "USD").Digits())
	}
	specified := r.specified(t, s.Currency, depth)
	s.Currency = cmp.Or(s.Currency, specified.Currency)
	price, listed = cmp.Or(price, specified.Price), cmp.Or(listed, specified.ListPrice)
	from := false
	if price == "" {
		price = r.amountUnder(t, s, depth, keyLowPrice)
		from = price != r.amountUnder(t, s, depth, keyHighPrice)
	}
	if price != "" {
		s.Price, s.ListPrice, s.from = price, listed, from
	}
}

// specified reads priceSpecification and its like, leaving out prices for members, months or kilos.
func (r *reading) specified(t *thing, currency money.Currency, depth int) (found stated) {
	for specification := range t.all(keyPrices) {
		one := stated{Offer: Offer{Currency: currency}}
		r.describePrice(specification, &one, depth+1)
		kind := strings.ToLower(lastTerm(specification.get(keyPriceType, keyReference)))
		switch {
		case specification.first(keyRestriction) != nil || specification.is("deliverychargespecification"):
		case kind == "listprice" || kind == "strikethroughprice" || kind == "msrp" || kind == "srp":
			found.ListPrice = one.Price
		case found.Price == "":
			found.Price, found.Currency, found.ListPrice = one.Price, one.Currency, cmp.Or(one.ListPrice, found.ListPrice)
		}
	}
	return found
}

func (r *reading) amountUnder(t *thing, s *stated, depth int, k key) amount {
	value := t.first(k)
	if value == nil {
		return ""
	}
	var found amount
	switch {
	case len(value.parts) > 0:
		inner := stated{Offer: Offer{Currency: s.Currency}}
		r.describePrice(value, &inner, depth+1)
		found, s.Currency = inner.Price, inner.Currency
	case value.number && depth == 0 && r.data.shopify && isShopifyRecord(t):
		found = shifted(value.text, 2)
	case value.number && programNumber.MatchString(value.text):
		found = rounded(value.text, cmp.Or(s.Currency, r.usualCurrency()).Digits())
	default:
		found = r.amountIn(value.text, s.Currency)
	}
	if !isPositive(found) {
		return ""
	}
	return found
}

// isShopifyRecord tells Shopify's products and variants, whose amounts are hundredths in every
// currency, from the analytics on the same page.
func isShopifyRecord(t *thing) bool {
	return t.first(keyType) == nil && (t.key == keyVariants || t.first(keyVariants, keyHandle) != nil || t.named("public_title") != nil)
}

// magentoVariants reads the tables, keyed by product number, that Magento has in place of a list.
func (r *reading) magentoVariants(config *thing) (variants []stated) {
	skus := map[string]string{}
	for table := range config.all(keySKU) {
		for _, entry := range table.parts {
			skus[entry.name] = entry.text
		}
	}
	prices := config.first(keyOptionPrices).parts
	for _, entry := range prices[:min(len(prices), maxVariants)] {
		variant := stated{Offer: Offer{SKU: cleanCode(skus[entry.name])}}
		r.describePrice(entry, &variant, 0)
		variants = append(variants, variant)
	}
	return slices.DeleteFunc(variants, func(s stated) bool { return s.SKU == "" })
}
