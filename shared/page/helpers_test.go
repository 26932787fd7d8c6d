package page_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"lowtide/shared/page"
)

const address = "https://shop.example/products/walnut-desk-lamp"

// shop puts a product's part of a page among what every shop has around it.
func shop(head, body string) string {
	return `<!doctype html><html><head><title>Walnut Desk Lamp | Example Shop</title>` + head + `</head><body>
		<header><a href="/">Example Shop</a><p>Free delivery on orders over $50</p><a class="minicart" href="/cart"><span class="price">$7.50</span></a></header>
		<main><h1>Walnut Desk Lamp</h1>` + body + `<button>Add to cart</button>
		<p>A lamp of oiled walnut with a 6 ft cable. It gives a warm light, and running it for a year costs about $3 at the usual rates in most places.</p>
		<div><div><a href="/products/bulb"><img src="/bulb.jpg">Bulb</a><span class="price">$4.00</span></div>
		<div><a href="/products/shade"><img src="/shade.jpg">Shade</a><span class="price">$12.00</span></div></div>
		</main><footer>Gift cards from $10</footer></body></html>`
}

func jsonLD(data string) string { return `<script type="application/ld+json">` + data + `</script>` }

func lampAt(price string) string {
	return jsonLD(`{"@type":"Product","name":"Walnut Desk Lamp","offers":{"@type":"Offer","price":"` + price + `","priceCurrency":"USD"}}`)
}

func parse(t *testing.T, html, from string) *page.Page {
	t.Helper()
	parsed, err := page.Parse([]byte(html), "text/html; charset=utf-8", from)
	require.NoError(t, err)
	return parsed
}

func offersOf(t *testing.T, html string) []page.Offer {
	t.Helper()
	return parse(t, html, address).Offers(page.Options{})
}

func mainOffer(t *testing.T, html string) page.Offer {
	t.Helper()
	if offers := offersOf(t, html); len(offers) > 0 {
		return offers[0]
	}
	return page.Offer{}
}

// each describes offers in a line apiece.
func each(offers []page.Offer, describe func(page.Offer) string) (lines []string) {
	for _, o := range offers {
		lines = append(lines, describe(o))
	}
	return lines
}
