package page_test

import (
	"fmt"
	"html"
	"testing"

	"github.com/stretchr/testify/assert"

	"lowtide/shared/offer"
	"lowtide/shared/page"
)

func TestEverythingThatJSONLDStates(t *testing.T) {
	markup := jsonLD(`{"@graph": [
		{"@type": "Brand", "@id": "#maker", "name": "Holm &amp; Sons"},
		{"@type": ["Thing", "Product"], "name": "Walnut Desk Lamp", "sku": 4711, "gtin13": "4006381333931", "mpn": "WL-2",
		 "brand": {"@id": "#maker"}, "image": [{"@type": "ImageObject", "url": "/lamp.jpg"}], "offers": {"@id": "#terms"},
		 "isRelatedTo": {"@type": "Product", "name": "Walnut Desk Lamp", "offers": {"price": 4}}},
		{"@type": "Offer", "@id": "#terms", "availability": "https://schema.org/PreOrder", "itemCondition": "https://schema.org/UsedCondition",
		 "priceSpecification": [
			{"price": 60, "priceCurrency": "EUR", "priceType": "https://schema.org/StrikethroughPrice"},
			{"price": 44, "priceCurrency": "EUR", "validForMemberTier": {"@id": "#gold"}},
			{"price": 49, "priceCurrency": "EUR"}],
		 "shippingDetails": [
			{"shippingRate": {"value": 3, "currency": "EUR"}, "shippingDestination": {"addressCountry": "FR"}},
			{"shippingRate": {"value": "4.90", "currency": "EUR"}, "shippingDestination": {"addressCountry": "DE"}}]}]}`)
	assert.Equal(t, []page.Offer{{
		SKU: "4711", URL: address, Price: "49", ListPrice: "60", Shipping: "4.9", Currency: "EUR", Availability: offer.Preorder, Condition: offer.Used,
		Details: offer.Details{Title: "Walnut Desk Lamp", Brand: "Holm & Sons", GTIN: "04006381333931", MPN: "WL-2", ImageURL: "https://shop.example/lamp.jpg"},
	}}, parse(t, shop(markup, ""), address).Offers(page.Options{Country: "DE"}))
}

func TestEachKindOfEmbeddedData(t *testing.T) {
	for name, data := range map[string]string{
		"broken JSON-LD": jsonLD("//<![CDATA[\n" + `{"@type":"Product", /* lamp */ "description":"A 14" shade,
			in linen", "name":"Walnut Desk Lamp", 'sku':'WL-1', "offers":[{"price":"49,00","priceCurrency":"usd",},],};` + "\n//]]>"),
		"escaped JSON-LD": jsonLD(html.EscapeString(`{"@type":"Product","sku":"WL-1","offers":{"price":49}}`)),
		"aggregate offer": jsonLD(`{"@type":"Product","sku":"WL-1","offers":{"@type":"AggregateOffer","lowPrice":49,"highPrice":49}}`),
		"among others": jsonLD(`[{"@type":"Product","name":"Linen Shade","sku":"S-2","offers":{"price":12}},
			{"@type":"WebPage","mainEntity":{"@type":"Product","name":"Walnut Desk Lamp","sku":"WL-1","offers":{"price":49}}}]`),
		"microdata": `<div itemscope itemtype="http://schema.org/Product"><meta itemprop="sku" content="WL-1">
			<div itemprop="offers" itemscope itemtype="http://schema.org/Offer"><meta itemprop="price" content="49.00"></div></div>`,
		"RDFa": `<div typeof="schema:Product"><meta property="schema:sku" content="WL-1">
			<div property="schema:offers" typeof="schema:Offer"><meta property="schema:price" content="49.00"></div></div>`,
		"OpenGraph": `<meta property="product:price:amount" content="60"><meta property="product:sale_price:amount" content="49">
			<meta property="product:retailer_item_id" content="WL-1">`,
		"gtag": `<script>// it's measured
			gtag('event', 'view_item', {currency: 'USD', items: [{item_id: 'WL-1', item_name: 'Walnut Desk Lamp', price: 49.0}]});</script>`,
		"Next.js": `<script id="__NEXT_DATA__" type="application/json">{"props":{"more":[{"name":"Shade","price":12}],
			"product":{"title":"Walnut Desk Lamp","sku":"WL-1","price":{"value":{"centAmount":4900,"currencyCode":"USD"}}}}}</script>`,
		"streamed state": `<script>self.__next_f.push([1,"5:[\"$\",{\"product\":{\"name\":\"Walnut Desk Lamp\",\"sku\":\"WL-1\",\"price\":60,\"salePrice\":49}}]"])</script>`,
		"Salesforce":     `<script>var p = {"productName":"Walnut Desk Lamp","id":"WL-1","price":{"sales":{"value":49,"currency":"USD"},"list":{"value":60}}}</script>`,
		"PrestaShop":     `<div data-product="` + html.EscapeString(`{"name":"Walnut Desk Lamp","reference":"WL-1","price":"49,00\u00a0$"}`) + `"></div>`,
	} {
		found := mainOffer(t, shop("", data))
		assert.Equal(t, "WL-1 49", found.SKU+" "+found.Price, name)
	}
}

func variantLine(o page.Offer) string {
	return fmt.Sprintf("%s %s %s %s", o.SKU, o.Price, o.Availability, o.URL[len(address):])
}

const shopify = `<script src="//cdn.shopify.com/theme.js"></script><script type="application/json">{"title":"Walnut Desk Lamp","handle":"walnut-desk-lamp","price":4900,
	"variants":[{"id":11,"title":"Small","sku":"WL-S","price":4900,"compare_at_price":null,"available":false},
	{"id":12,"title":"Large","sku":"WL-L","price":7900,"compare_at_price":9900,"available":true}]}</script>`

func TestEachVariantIsAnOffer(t *testing.T) {
	for name, c := range map[string]struct {
		data string
		want []string
	}{
		"Shopify": {shopify, []string{"WL-L 79 in_stock ?variant=12", "WL-S 49 out_of_stock ?variant=11"}},
		"a product group": {jsonLD(`{"@type":"ProductGroup","name":"Walnut Desk Lamp","sku":"WL","hasVariant":[
			{"@type":"Product","sku":"WL-S","offers":{"price":49,"url":"?size=s","availability":"OutOfStock"}},
			{"@type":"Product","sku":"WL-L","offers":{"price":79,"url":"?size=l","availability":"InStock"}}]}`),
			[]string{"WL-L 79 in_stock ?size=l", "WL-S 49 out_of_stock ?size=s"}},
		"offers under one SKU": {jsonLD(`{"@type":"Product","name":"Walnut Desk Lamp","sku":"WL","offers":[{"price":49,"url":"?v=1"},{"price":79,"url":"?v=2"}]}`),
			[]string{"WL 79  ?v=2", " 49  ?v=1"}},
		"offers that nothing tells apart": {jsonLD(`{"@type":"Product","name":"Walnut Desk Lamp","sku":"WL","offers":[{"price":49},{"price":79}]}`),
			[]string{"WL 79  "}},
		"WooCommerce": {`<form data-product_variations="` + html.EscapeString(`[
			{"attributes":{"attribute_pa_size":"s"},"display_price":49,"is_in_stock":true,"sku":"WL-S","variation_id":7},
			{"attributes":{"attribute_pa_size":"l"},"display_price":79,"is_in_stock":true,"sku":"WL-L","variation_id":8}]`) + `"></form>`,
			[]string{"WL-L 79 in_stock ?attribute_pa_size=l&variation_id=8", "WL-S 49 in_stock ?attribute_pa_size=s&variation_id=7"}},
		"Magento": {`<script type="text/x-magento-init">{"#form":{"spConfig":{"optionPrices":{"7":{"finalPrice":{"amount":49}},"8":{"finalPrice":{"amount":79}}},
			"sku":{"7":"WL-S","8":"WL-L"}}}}</script>`, []string{"WL-L 79  ", "WL-S 49  "}},
	} {
		assert.Equal(t, c.want, each(offersOf(t, shop("", `<p class="price">$79.00</p>`+c.data)), variantLine), name)
	}
}

func TestOfTwoOffersForOneSKUTheShownOneCounts(t *testing.T) {
	markup := jsonLD(`{"@type":"Product","sku":"WL","offers":[
		{"price":30,"itemCondition":"UsedCondition","url":"https://a.example/1"},{"price":49,"itemCondition":"NewCondition","url":"https://b.example/2"}]}`)
	assert.Equal(t, []string{"WL 49 new " + address},
		each(offersOf(t, shop(markup, price)), func(o page.Offer) string { return fmt.Sprint(o.SKU, " ", o.Price, " ", o.Condition, " ", o.URL) }))
}

func TestTheAddressChoosesTheMainVariant(t *testing.T) {
	offers := parse(t, shop(shopify, `<p class="price">$49.00</p>`), address+"?variant=12").Offers(page.Options{})
	assert.Equal(t, []string{"Walnut Desk Lamp - Large 79 99 USD", "Walnut Desk Lamp - Small 49  USD"},
		each(offers, func(o page.Offer) string { return fmt.Sprint(o.Title, " ", o.Price, " ", o.ListPrice, " ", o.Currency) }))
}

func TestVariantsAreLeftOutWhenTheirPricesAreNotTheShownOnes(t *testing.T) {
	offers := offersOf(t, shop(shopify, `<p class="price"><s>$49.00</s> $39.20</p>`))
	assert.Equal(t, []string{"39.2"}, each(offers, func(o page.Offer) string { return o.Price }))
}
