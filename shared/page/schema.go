package page

import (
	"path"

	"github.com/tidwall/gjson"

	"lowtide/shared/money"
	"lowtide/shared/offer"
	"lowtide/shared/pricetext"
)

type product struct{ variants []Offer }

func readJSONLD(text string) gjson.Result { return gjson.Parse(text) }

func productsIn(data gjson.Result) (products []product) {
	items := data.Array()
	if list := data.Get("itemListElement.#.item"); list.Exists() {
		items = list.Array()
	}
	for _, item := range items {
		var variants []Offer
		for _, terms := range item.Get("offers").Array() {
			found := Offer{SKU: item.Get("sku").String(), URL: item.Get("url").String()}
			found.Title = item.Get("name").String()
			found.Currency, _ = money.ParseCurrency(terms.Get("priceCurrency").String())
			if mention, ok := pricetext.Find(terms.Get("price").String(), ""); ok {
				found.Price = mention.Decimal()
			}
			if path.Base(terms.Get("availability").String()) == "OutOfStock" {
				found.Availability = offer.OutOfStock
			}
			variants = append(variants, found)
		}
		products = append(products, product{variants})
	}
	return products
}
