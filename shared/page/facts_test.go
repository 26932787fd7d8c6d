package page_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/money"
	"lowtide/shared/offer"
	"lowtide/shared/page"
)

const price = `<p class="price">$49.00</p>`

func TestSKUOnThePage(t *testing.T) {
	for _, body := range []string{
		`<p>SKU: WL-204</p>`, `<p>Item #WL-204 | Model #88</p>`, `<p><b>Art.-Nr.</b><span>WL-204</span></p>`, `<p>Réf. WL-204.</p>`,
		`<dl><dt>Codice articolo</dt><dd>WL-204</dd></dl>`, `<table><tr><th>Kod produktu</th><td>WL-204</td></tr></table>`,
		`<div>Артикул</div><div>WL-204</div>`, `<p>Ürün Kodu: WL-204</p>`, `<p>商品番号：WL-204</p>`, `<p>商品編號WL-204</p>`,
		`<span class="sku">WL-204</span>`, `<form data-product-sku="WL-204"></form>`, `<input type="hidden" name="sku" value="WL-204">`,
		`<p>Use code: SAVE10</p><p>Model: X-1</p><p>Product code: WL-204</p>`,
		`<div class="related"><p>SKU: S-2</p></div><p>SKU: WL-204</p>`,
	} {
		found := mainOffer(t, shop("", price+body))
		assert.Equal(t, "WL-204", found.SKU, body)
		assert.False(t, found.SKUInferred, body)
	}
	assert.Equal(t, "401 225 07", mainOffer(t, shop("", price+`<p>Art.-Nr.: 401 225 07</p>`)).SKU)
	for _, body := range []string{``, `<p>SKU: N/A</p>`, `<p>Promo code: SAVE10</p>`, `<p>This item 220V only</p>`, `<span class="sku">{{sku}}</span>`} {
		assert.Empty(t, mainOffer(t, shop("", price+body)).SKU, body)
	}
}

func TestACodeInTheAddressIsShownButIdentifiesNoListing(t *testing.T) {
	for path, want := range map[string]string{
		"/lamp-204881.html": "204881", "/dp/X01AB2C3D4": "X01AB2C3D4", "/index.php?route=x&product_id=52": "52", "/p/204881/lamp": "204881",
		"/lamps/2048-walnut-lamp.html": "2048", "/lamp-2000-lumen": "", "/lamp_WL20481": "WL20481", "/lamp-20000mah": "",
	} {
		offers := parse(t, shop("", price), "https://shop.example"+path).Offers(page.Options{})
		require.Len(t, offers, 1)
		assert.Equal(t, want, offers[0].SKU, path)
		item, err := offers[0].Item()
		require.NoError(t, err)
		assert.Empty(t, item.SKU)
	}
}

func TestLabelledDetails(t *testing.T) {
	found := mainOffer(t, shop("", price+`<div class="gallery"><img src="data:," data-src="//img.example/lamp.jpg"></div>
		<table><tr><th>Brand</th><td>Holm &amp; Sons</td></tr><tr><th>EAN</th><td>4006381333931</td></tr></table><p>Condition: Like new</p>`))
	assert.Equal(t, offer.Details{Title: "Walnut Desk Lamp", Brand: "Holm & Sons", GTIN: "04006381333931", ImageURL: "https://img.example/lamp.jpg"}, found.Details)
	assert.Equal(t, offer.Used, found.Condition)
}

func TestAvailabilityOnThePage(t *testing.T) {
	for body, want := range map[string]offer.Availability{
		price + `<p>Out of stock</p>`:                                           offer.OutOfStock,
		price + `<button disabled>Ausverkauft</button>`:                         offer.OutOfStock,
		price + `<p>Нет в наличии</p>`:                                          offer.OutOfStock,
		price + `<p>Pickup currently unavailable</p>`:                           "",
		price + `<p>Non disponible</p>`:                                         offer.OutOfStock,
		price + `<p class="product-stock">Sold out</p><button>Buy now</button>`: offer.OutOfStock,
		price + `<p>XL: sold out</p><button>Buy now</button>`:                   "",
		price + `<p hidden>Sold out</p><p>In stock</p>`:                         offer.InStock,
		price + `<button>Pre-order</button>`:                                    offer.Preorder,
		`<p>Price on request</p>`:                                               offer.QuoteOnly,
	} {
		assert.Equal(t, want, mainOffer(t, `<h1>Lamp</h1>`+body).Availability, body)
	}
}

func TestItem(t *testing.T) {
	item, err := page.Offer{SKU: "A", Price: "49.9", Shipping: "0", Currency: "EUR"}.Item()
	require.NoError(t, err)
	assert.Equal(t, offer.Item{SKU: "A", Currency: "EUR", Price: money.Some(4990), Shipping: money.Some(0)}, item)
	_, err = page.Offer{Price: "49.9"}.Item()
	assert.ErrorContains(t, err, "names no currency")
	_, err = page.Offer{Price: "49.9", Currency: "JPY"}.Item()
	assert.ErrorIs(t, err, money.ErrTooPrecise)
}

func TestWallsAndShells(t *testing.T) {
	const script = `<script src="/app.js"></script>`
	for _, c := range []struct {
		html                  string
		blocked, needsScripts bool
	}{
		{`<title>Just a moment...</title><p>Please wait.</p>`, true, false},
		{`<h1>Sorry</h1><p>Type the characters you see in this image.</p>`, true, false},
		{`<form><div class="g-recaptcha"></div></form>`, true, false},
		{`<iframe src="https://guard.example/captcha/?id=1"></iframe>`, true, false},
		{`<div id="root"></div>` + script, false, true},
		{`<h1>Lamp</h1><span class="price"></span>` + script, false, true},
		{shop(script, price+`<div class="g-recaptcha">I'm not a robot</div>`), false, false},
		{`<h1>Not found</h1>`, false, false},
	} {
		parsed := parse(t, c.html, address)
		assert.Equal(t, []bool{c.blocked, c.needsScripts}, []bool{parsed.Blocked(), parsed.NeedsScripts()}, c.html)
	}
}
