package page

import (
	"fmt"

	"lowtide/shared/money"
	"lowtide/shared/offer"
	"lowtide/shared/pricetext"
)

// Offer is what a page says of one sellable variant. What it does not say is empty.
type Offer struct {
	SKU string
	// SKUInferred is true if the SKU is a code from the address or the page's workings, which the
	// shop does not itself call a SKU.
	SKUInferred bool
	URL         string
	offer.Details
	// Amounts are plain decimals such as "1299.5", because a page may not name its currency.
	Price        string
	ListPrice    string
	Shipping     string
	Currency     money.Currency
	Availability offer.Availability
	Condition    offer.Condition
}

// Item converts the offer for the pipeline. It fails if the price is not an exact amount of a
// known currency.
func (o Offer) Item() (offer.Item, error) {
	item := offer.Item{
		SKU: o.SKU, URL: o.URL, Details: o.Details,
		Currency: o.Currency, Availability: o.Availability, Condition: o.Condition,
	}
	// The shop's feed would not know an inferred SKU, so the address identifies the listing.
	if o.SKUInferred {
		item.SKU = ""
	}
	if o.Price == "" {
		return item, nil
	}
	if o.Currency == "" {
		return item, fmt.Errorf("the price %s %w", o.Price, pricetext.ErrNoCurrency)
	}
	price, err := o.Currency.Parse(o.Price)
	if err != nil {
		return item, fmt.Errorf("the price in %s: %w", o.Currency, err)
	}
	item.Price = money.Some(price)
	if shipping, err := o.Currency.ParseMaybe(o.Shipping); err == nil {
		item.Shipping = shipping
	}
	return item, nil
}
