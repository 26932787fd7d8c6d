package page_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/offer"
	"lowtide/shared/page"
)

func selecting(t *testing.T, yaml string) page.Options {
	t.Helper()
	selectors, err := page.ParseSelectors([]byte(yaml))
	require.NoError(t, err)
	return page.Options{Selectors: selectors}
}

func TestSelectorsOverrideTheAutomaticReading(t *testing.T) {
	html := shop(lampAt("49"), price+`<div id="trade" data-ship="3.50"><s>45,00 €</s> 39<sup>90</sup> €</div><i>No. 7</i><u>Ref: T-7</u><em>0</em>`)
	offers := parse(t, html, address).Offers(selecting(t, `product: {price: "#trade", shipping: "#trade@data-ship", title: i, sku: u, availability: em}`))
	assert.Equal(t, []page.Offer{{SKU: "T-7", URL: address, Details: offer.Details{Title: "No. 7"},
		Price: "39.9", Shipping: "3.5", Currency: "EUR", Availability: offer.OutOfStock}}, offers)
}

func TestASelectorThatMatchesNothingHasNoFallback(t *testing.T) {
	offers := parse(t, shop(lampAt("49"), price), address).Offers(selecting(t, `product: {price: .gone}`))
	assert.Equal(t, []string{""}, each(offers, func(o page.Offer) string { return o.Price }))
	assert.Empty(t, itemLines(t, listPage(cards(2, productCard)), selecting(t, `category: {item: .gone}`)))
}

func TestCategorySelectors(t *testing.T) {
	html := listPage(cards(2, `<p data-to="/p/§"><b>Lamp §</b><i>§9</i></p>`) + `<span id="on"><a href="?from=2">…</a></span>`)
	options := selecting(t, `category: {item: "p[data-to]", url: "@data-to", title: b, price: i, next: "#on"}`)
	assert.Equal(t, []string{"Lamp 1 19 /p/1", "Lamp 2 29 /p/2"}, itemLines(t, html, options))
	assert.Equal(t, lamps+"?from=2", parse(t, html, lamps).Category(options).Next)
	assert.Equal(t, []string{"Lamp 1 19 /p/1"}, itemLines(t, listPage(cards(2, productCard)), selecting(t, `category: {item: "li[data-sku=L-1]"}`)))
}

func TestBadSelectorsAreNamed(t *testing.T) {
	for yaml, want := range map[string]string{
		`product: {price: "div["}`:   `selector product.price: "div[" is not CSS`,
		`product: {cost: .price}`:    `unknown field "cost"`,
		`category: {price: .price}`:  `category.item is missing`,
		`category: {item: a@href}`:   `category.item must name elements`,
		"product:\n  price: #amount": `selector product.price is empty`,
	} {
		_, err := page.ParseSelectors([]byte(yaml))
		assert.ErrorContains(t, err, want)
	}
}
