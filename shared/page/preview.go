package page

import (
	"cmp"

	"lowtide/shared/offer"
)

// Preview is an offer in JSON, with null for what was not found.
type Preview struct {
	SKU          *string           `json:"sku"`
	Title        *string           `json:"title"`
	URL          string            `json:"url"`
	Price        *string           `json:"price"`
	ListPrice    *string           `json:"list_price"`
	Shipping     *string           `json:"shipping"`
	Total        *string           `json:"total"`
	Currency     *string           `json:"currency"`
	Availability *string           `json:"availability"`
	Condition    *string           `json:"condition"`
	GTIN         *string           `json:"gtin"`
	MPN          *string           `json:"mpn"`
	Brand        *string           `json:"brand"`
	ImageURL     *string           `json:"image_url"`
	Attributes   map[string]string `json:"attributes,omitempty"`
}

// Preview shows the offer as a new listing would have it: with a price, it is new and in stock
// unless the page says otherwise.
func (o Offer) Preview() Preview {
	if o.Price != "" {
		o.Availability, o.Condition = cmp.Or(o.Availability, offer.InStock), cmp.Or(o.Condition, offer.New)
	}
	preview := Preview{
		SKU: orNull(o.SKU), Title: orNull(o.Title), URL: o.URL, Currency: orNull(o.Currency),
		Price: o.format(o.Price), ListPrice: o.format(o.ListPrice), Shipping: o.format(o.Shipping),
		Availability: orNull(o.Availability), Condition: orNull(o.Condition),
		GTIN: orNull(o.GTIN), MPN: orNull(o.MPN), Brand: orNull(o.Brand), ImageURL: orNull(o.ImageURL), Attributes: o.Attributes,
	}
	if item, err := o.Item(); err == nil {
		preview.Total = o.Currency.FormatMaybe(offer.Terms{Price: item.Price, Shipping: item.Shipping}.Total())
	}
	return preview
}

// format gives an amount its currency's decimal places, and cents if it has any in an unknown one.
func (o Offer) format(a amount) *string {
	currency := o.Currency
	if currency == "" && leadingDigits(a) < len(a) {
		currency = "USD"
	}
	if exact, err := currency.Parse(a); err == nil && currency != "" {
		a = currency.Format(exact)
	}
	return orNull(a)
}

func orNull[T ~string](text T) *string {
	if text == "" {
		return nil
	}
	return new(string(text))
}
