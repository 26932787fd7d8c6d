package connector

import (
	"fmt"

	"github.com/tidwall/gjson"

	"lowtide/shared/gtin"
	"lowtide/shared/money"
	"lowtide/shared/offer"
	"lowtide/shared/retailer"
	"lowtide/shared/source"
)

// digits is an amount as the API wrote it, never by way of a float.
func digits(amount gjson.Result) string {
	if amount.Type == gjson.Number {
		return amount.Raw
	}
	return amount.Str
}

func firstBarcode(codes ...gjson.Result) string {
	for _, code := range codes {
		if parsed, valid := gtin.Parse(code.String()); valid {
			return parsed
		}
	}
	return ""
}

// addPriced puts an item on a page with its price, or else the reason why it cannot be used.
func addPriced(page *source.Page, shop retailer.Retailer, item offer.Item, price, currency gjson.Result) {
	var err error
	if item.Currency, err = money.ParseCurrency(currency.Str); err == nil {
		item.Price, err = item.Currency.ParseMaybe(digits(price))
	}
	if err != nil {
		page.Problems = append(page.Problems, fmt.Sprintf("%s: the price %.100v", item.SKU, err))
	} else if fault := item.Check(shop); fault != nil {
		page.Problems = append(page.Problems, item.SKU+": "+fault.Message)
	} else {
		page.Items = append(page.Items, item)
	}
}

func addDelisted(page *source.Page, shop retailer.Retailer, sku string) {
	page.Items = append(page.Items, offer.Item{SKU: sku, Currency: shop.Currency(), Availability: offer.Delisted})
}
