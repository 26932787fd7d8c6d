package offer

import "lowtide/shared/money"

// Preview is the offer that an item would be, less what only a server knows.
type Preview struct {
	SKU          string         `json:"sku"`
	Title        string         `json:"title"`
	URL          string         `json:"url"`
	Price        *string        `json:"price"`
	Shipping     *string        `json:"shipping"`
	Total        *string        `json:"total"`
	Currency     money.Currency `json:"currency"`
	Availability Availability   `json:"availability"`
	Condition    Condition      `json:"condition"`
	GTIN         string         `json:"gtin"`
}

// Preview shows the item as a new listing would have it.
func (item *Item) Preview() Preview {
	terms := Terms{Price: item.Price, Shipping: item.Shipping, Availability: item.Availability, Condition: item.Condition}.Completed()
	format := item.Currency.FormatMaybe
	return Preview{
		SKU: item.SKU, Title: item.Title, URL: item.URL, GTIN: item.GTIN, Currency: item.Currency,
		Price: format(terms.Price), Shipping: format(terms.Shipping), Total: format(terms.Total()),
		Availability: terms.Availability, Condition: terms.Condition,
	}
}
