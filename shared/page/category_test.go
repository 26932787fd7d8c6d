package page_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"lowtide/shared/offer"
	"lowtide/shared/page"
)

const lamps = "https://shop.example/c/lamps"

func listPage(list string) string {
	return `<title>Lamps</title><nav><ul><li><a href="/sale">Sale</a> from $5</li><li><a href="/gifts">Gifts</a> $20</li></ul></nav><h1>Lamps</h1>
		<div class="price-filter"><span>$10</span></div>` + list +
		`<div class="recently-viewed"><div><a href="/p/x"><img src="x.jpg">Rug</a> $90</div><div><a href="/p/y"><img src="y.jpg">Mat</a> $9</div></div>
		<footer>Example Shop has sold lamps, rugs and other things for the home for many years. <a href="/terms">Terms</a></footer>`
}

// cards fills a template, in which § is the product's number, for products 1 to count.
func cards(count int, template string) string {
	var list strings.Builder
	for n := range count {
		list.WriteString(strings.ReplaceAll(template, "§", fmt.Sprint(n+1)))
	}
	return list.String()
}

func itemLines(t *testing.T, html string, options page.Options) []string {
	return each(parse(t, html, lamps).Category(options).Items, func(o page.Offer) string {
		return fmt.Sprint(o.Title, " ", o.Price, " ", strings.TrimPrefix(o.URL, "https://shop.example"))
	})
}

func TestListsAreFoundWithoutSelectors(t *testing.T) {
	const pictured = `<div class="col"><a href="/p/§"><img src="§.jpg" alt="Club lamp §"></a><span>$§9</span></div>`
	for name, list := range map[string]string{
		"bare":    `<ul>` + cards(3, `<li><a href="/p/§">Club lamp §</a> $§9.00</li>`) + `</ul>`,
		"a table": `<table>` + cards(3, `<tr><td><a href="../p/§">Club lamp §</a></td><td>$§9.00</td></tr>`) + `</table>`,
		"links":   cards(3, `<a class="tile" href="/p/§"><img src="§.jpg"><h3>Club lamp §</h3><span class="price">$§9</span></a>`),
		"busy": cards(3, `<div class="post-§ product"><a class="wishlist" href="/wish/§">Save</a><a href="/p/§"><img src="§.jpg"></a>
			<div><h2><a href="/p/§">Club lamp §</a></h2><p class="price"><del>$99</del> <ins>$§9</ins> <a href="/shipping">plus shipping</a></p>
			<a class="add_to_cart" href="?add=§">Add to cart</a></div></div>`),
		"rows": `<div><div class="row">` + cards(2, pictured) + `</div><div class="row">` + strings.ReplaceAll(pictured, "§", "3") + `</div></div>`,
		"JSON-LD": jsonLD(`{"@type":"ItemList","itemListElement":[` +
			cards(3, `{"@type":"ListItem","item":{"@type":"Product","name":"Club lamp §","url":"/p/§","offers":{"price":"§9"}}},`) + `]}`),
		"state": `<script>window.state = {products: [` + cards(3, `{title: "Club lamp §", url: "/p/§", price: §9},`) + `]}</script>`,
	} {
		assert.Equal(t, []string{"Club lamp 1 19 /p/1", "Club lamp 2 29 /p/2", "Club lamp 3 39 /p/3"}, itemLines(t, listPage(list), page.Options{}), name)
		assert.Empty(t, parse(t, listPage(list), lamps).Offers(page.Options{}), "%s is no product page", name)
	}
}

const productCard = `<li class="product" data-sku="L-§"><a href="/p/§"><img data-src="/§.jpg"></a><h3>Lamp §</h3><span class="price">§9,00 €</span></li>`

func TestEverythingOnACard(t *testing.T) {
	soldOut := `<li class="product"><a href="/p/9"><img src="/9.jpg"></a><h3>Lamp 9</h3><span>Sold out</span></li>`
	for _, count := range []int{1, 2} {
		items := parse(t, listPage(`<ul>`+cards(count, productCard)+soldOut+`</ul>`), lamps).Category(page.Options{}).Items
		if assert.Len(t, items, count+1) {
			assert.Equal(t, page.Offer{SKU: "L-1", URL: "https://shop.example/p/1", Price: "19", Currency: "EUR",
				Details: offer.Details{Title: "Lamp 1", ImageURL: "https://shop.example/1.jpg"}}, items[0])
			assert.Equal(t, offer.OutOfStock, items[count].Availability)
		}
	}
}

func TestABadgeThatAClassShows(t *testing.T) {
	const card = `<li><a href="/p/§">Lamp §</a><div class="price state-§"><b>$§9</b><span class="price__badge">Sold out</span></div></li>`
	items := parse(t, listPage(strings.Replace(cards(2, card), "state-2", "price--sold-out", 1)), lamps).Category(page.Options{}).Items
	assert.Equal(t, []string{"", "out_of_stock"}, each(items, func(o page.Offer) string { return string(o.Availability) }))
}

func TestACardsPriceOverrulesTheMarkups(t *testing.T) {
	markup := jsonLD(`{"@type":"Product","url":"/p/1","gtin":"4006381333931","offers":{"price":25}}`)
	items := parse(t, listPage(markup+cards(2, productCard)), lamps).Category(page.Options{}).Items
	assert.Equal(t, []string{"19 04006381333931", "29 "}, each(items, func(o page.Offer) string { return o.Price + " " + o.GTIN }))
}

func TestAListInAWrapperNamedAfterItsSidebar(t *testing.T) {
	assert.Len(t, itemLines(t, listPage(`<div class="with-sidebar"><ul class="facets-vertical">`+cards(6, productCard)+`</ul></div>`), page.Options{}), 6)
}

func TestAnEmptyListHasNoItems(t *testing.T) {
	assert.Empty(t, itemLines(t, listPage(`<p>Nothing here.</p>`), page.Options{}))
}

func TestNextPage(t *testing.T) {
	for links, want := range map[string]string{
		`<link rel="next" href="?page=3">`:                                                        lamps + "?page=3",
		`<a href="?page=1">Previous</a><a href="?cursor=x">Next ›</a>`:                            lamps + "?cursor=x",
		`<a href="?page=1">1</a> 2 <a href="?page=3">3</a><a href="?page=9">»</a>`:                lamps + "?page=3",
		`<ul class="pager"><li class="next"><a href="more.html"><i></i></a></li></ul>`:            "https://shop.example/c/more.html",
		`<base href="/de/"><a href="lampen/3" aria-label="Nächste Seite"></a>`:                    "https://shop.example/de/lampen/3",
		`<div class="pagination"><a href="?page=1">1</a><a class="next disabled" href="?page=3">`: "",
		`<a rel="next" href="?page=2">Next</a>`:                                                   "",
		`<a rel="next" href="https://other.example/">Next</a>`:                                    "",
		`<a href="/delivery">Next day delivery</a><a class="carousel-next" href="/x">›</a>`:       "",
	} {
		assert.Equal(t, want, parse(t, listPage(links), lamps+"?page=2").Category(page.Options{}).Next, links)
	}
}
