package feed_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/charmap"

	"lowtide/shared/offer"
)

func rakutenRow(sku, sale, retail, change string) string {
	cells := make([]string, 38)
	cells[1], cells[2], cells[12], cells[13], cells[15] = "Thing", sku, sale, retail, "07/01/2030 00:00:00"
	return strings.TrimSuffix(strings.Join(cells, "|")+"|"+change, "|") + "\n"
}

var formatCases = []struct {
	format, country, file string
	want                  []string
}{
	{"Google Merchant", "US", "id\ttitle\tlink\tprice\tsale price\tavailability\na\tA\t/a\t9.00 USD\t7.00 USD\tin stock\n", []string{"a 7.00 in_stock"}},
	{"Google Merchant", "US", rss(
		`<g:shipping><g:price>2 USD</g:price><g:country>CA</g:country></g:shipping><g:shipping><g:price/><g:country>US</g:country></g:shipping>
		 <g:id>a</g:id><g:price>9 USD</g:price>`,
		`<g:id>b</g:id><g:shipping><g:country>US</g:country><g:price>3 USD</g:price></g:shipping><g:installment><g:amount>1</g:amount></g:installment>`,
	), []string{"a 9.00", "b !missing_price"}},
	{"Meta", "US", "id,price,availability,fb_product_category\na,5 USD,mark_as_sold,1\nb,6 USD,available for order,1\n", []string{"a 5.00 out_of_stock", "b 6.00 backorder"}},
	{"Awin", "GB", "aw_product_id,merchant_product_id,store_price,search_price,rrp_price,in_stock,pre_order,delivery_cost\n1,a,1,8,12,0,1,2.5\n", []string{"a 8.00 preorder +2.50"}},
	{"Awin", "GB", "product_id|deep_link|price|in_stock\na|/a|8|0\n", []string{"a 8.00 out_of_stock"}},
	{"CJ", "US", "PROGRAMNAME,SKU,BUYURL,RETAILPRICE,PRICE,SALEPRICE,INSTOCK,STANDARDSHIPPINGCOST\nP,a,/a,30,20,0.00,yes,4\n", []string{"a 20.00 in_stock +4.00"}},
	{"idealo", "DE", "sku;price;basePrice;deliveryCosts_pickup;deliveryCosts_ups;deliveryCosts_dhl;paymentCosts_paypal\na;8,50;1;0;6,90;4,90;0,35\n", []string{"a 8.50 +4.90"}},
	{"Rakuten", "GB", "HDR|1|Shop|06/15/2030\n" + rakutenRow("a", "7", "9", "") + rakutenRow("b", "0", "9", "") + rakutenRow("c|d", "7", "9", "") + "TRL|3\n",
		[]string{"a 7.00 9.00@2030-07-01T00:00", "b 9.00", "c !too_many_cells"}},
	{"Heureka", "CZ", `<SHOP><SHOPITEM><ITEM_ID>a</ITEM_ID><PRICE>100</PRICE><PRICE_VAT>121,50</PRICE_VAT><DELIVERY_DATE>0</DELIVERY_DATE>
		<DELIVERY><DELIVERY_ID>PPL</DELIVERY_ID><DELIVERY_PRICE_COD>9</DELIVERY_PRICE_COD><DELIVERY_PRICE>79</DELIVERY_PRICE></DELIVERY></SHOPITEM>
		<SHOPITEM><ITEM_ID>b</ITEM_ID><PRICE>100</PRICE></SHOPITEM></SHOP>`, []string{"a 121.50 in_stock +79.00", "b !missing_price"}},
	{"Shopify JSON", "US", `{"products":[{"handle":"cup","variants":[{"sku":"a","price":"4.00","available":false},{"sku":"b","price":450}]}]}`,
		[]string{"a 4.00 out_of_stock", "b !ambiguous_price"}},
	{"Shopify JSON", "US", `{"handle":"cup","price":450,"price_varies":false,"variants":[{"sku":"a","price":450}]}`, []string{"a 4.50"}},
	{"Shopify CSV", "US", "URL handle,Title,SKU,Price,Compare-at price,Inventory tracker,Inventory quantity,Status\ncup,Cup,a,4,6,,0,active\njug,Jug,b,5,,,,draft\n",
		[]string{"a 4.00", "b delisted"}},
	{"CSV", "DE", "Artikelnummer,Angebotspreis,Regulärer Preis,\"Datum, an dem Angebotspreis endet\"\na,5,8,2030-01-31\n", []string{"a 8.00"}},
	{"JSON", "US", "{\"sku\":7,\"price\":1.5e1,\"in_stock\":true}\n\n{\"sku\":\"b\",\"price\":{\"amount\":\"2\",\"currency\":\"EUR\"}}\n", []string{"7 15.00 in_stock", "b !wrong_currency"}},
	{"JSON", "US", `{"tags":[{"id":1}],"data":{"items":[{"id":"p","price":9,"sale_price":8,"variants":[{"sku":"a"},{"sku":"b","price":12}]},null]},"errors":[{"id":2}]}`,
		[]string{"a 8.00", "b 12.00"}},
	{"JSON", "US", `{"currency":"EUR","products":[{"sku":"a","price":1},{"sku":"b","price":1,"currency":"USD"}]}`, []string{"a !wrong_currency", "b 1.00"}},
	{"XML", "US", `<list currency="EUR"><product sku="a"><price currency="USD">3</price></product><product sku="b"><price>3</price></product></list>`, []string{"a 3.00", "b !wrong_currency"}},
}

func TestFormats(t *testing.T) {
	for _, c := range formatCases {
		t.Run(c.format, func(t *testing.T) {
			assert.Equal(t, c.want, brief(read(t, c.file, in(c.country))))
			summary, _ := verify(c.file, in(c.country))
			assert.Equal(t, c.format, summary.Format)
			assert.False(t, summary.Partial)
		})
	}
}

func TestRakutenDeltaAndTrailer(t *testing.T) {
	file := "HDR|1|Shop|06/15/2030\n" + rakutenRow("a", "", "9", "U") + rakutenRow("b", "", "", "D")
	assert.Equal(t, []string{"a 9.00", "b delisted"}, brief(read(t, file+"TRL|2\n", in("US"))))
	summary, _ := verify(file+"TRL|2\n", in("US"))
	assert.True(t, summary.Partial)
	assert.Equal(t, "count_mismatch", refusal(t, file+"TRL|3\n", in("US")).Code)
	assert.Equal(t, "truncated", refusal(t, file, in("US")).Code)
}

func TestXMLAsShopsWriteIt(t *testing.T) {
	rows := read(t, `<a:feed xmlns:a="http://www.w3.org/2005/Atom" xmlns:gg="http://base.google.com/ns/1.0"><a:entry>
		<a:id>urn:1</a:id><gg:id>a</gg:id><a:title>Nuts & bolts < 5 mm, 2&nbsp;&times; &#x26; more`+"\x0b"+`</a:title>
		<a:link rel="enclosure" href="/a.jpg"/><a:link href="/a?x=1&copy=2&amp;y=3"/><other:price>1</other:price>
		<a:summary>One<br>two <b>three</b><![CDATA[ <p>&amp; four</p>]]></a:summary><gg:price>9</gg:price></a:entry>
		<a:entry><a:id>b</a:id><gg:price>soon</gg:price></a:entry></a:feed>`, in("US"))
	require.Equal(t, []string{"a 9.00", "b !invalid_price"}, brief(rows))
	item := rows[0].Item
	assert.Equal(t, "Nuts & bolts < 5 mm, 2\u00a0× & more", item.Title)
	assert.Equal(t, "https://shop.example/a?x=1&copy=2&y=3", item.URL)
	assert.Equal(t, "One two three & four", item.Description)
	assert.Equal(t, [][]string{{"sku", "title", "url", "price"}, {"b", "", "", "soon"}}, [][]string{rows[1].Header[:4], rows[1].Cells[:4]})
}

func TestYandex(t *testing.T) {
	rows := read(t, encoded(t, charmap.Windows1251, `<?xml version="1.0" encoding="windows-1251"?><!DOCTYPE yml_catalog SYSTEM "shops.dtd">
		<yml_catalog><shop><name>Магазин</name><categories><category id="3">Лампы</category></categories><offers>
		<offer id="a" type="vendor.model" available="false"><typePrefix>Лампа</typePrefix><vendor>Луч</vendor><model>Л-2</model>
		<price>990</price><oldprice>1200</oldprice><currencyId>RUR</currencyId><categoryId>3</categoryId><param name="Цвет">белый</param>
		<param name="Цоколь">E27</param><pickup-options><option cost="0"/></pickup-options>
		<delivery-options><option cost="500"/><option cost="300"/></delivery-options></offer></offers></shop></yml_catalog>`), in("RU"))
	require.Equal(t, []string{"a 990.00 backorder +300.00"}, brief(rows))
	assert.Equal(t, offer.Details{Title: "Лампа Луч Л-2", Brand: "Луч", Category: "Лампы", Attributes: map[string]string{"color": "белый", "цоколь": "E27"}}, rows[0].Item.Details)
}

func TestShopifyVariantsHaveTheSameIdentityInCSVAndJSON(t *testing.T) {
	fromCSV := read(t, `Handle,Title,Vendor,Option1 Name,Option1 Value,Option2 Name,Option2 Value,Variant SKU,Variant Price,Variant Inventory Tracker,Variant Inventory Qty,Variant Inventory Policy,Image Src
tee,,,,L,,Red,,12,shopify,0,continue,
tee,Tee,Acme,Size,S,Colour,Red,,10,shopify,0,deny,/1.jpg
tee,,,,,,,,,,,,/2.jpg
pin,Pin,Acme,Title,Default Title,,,,2,shopify,4,deny,
`, in("US"))
	require.Equal(t, []string{"tee/L/Red 12.00 backorder", "tee/S/Red 10.00 out_of_stock", "pin 2.00 in_stock"}, brief(fromCSV))
	fromJSON := read(t, `{"products":[{"title":"Tee","handle":"tee","vendor":"Acme","variants":[{"id":5,"title":"L / Red","option1":"L","option2":"Red","option3":null,"sku":null,"price":"12"}],
		"images":[{"src":"/1.jpg"}],"options":[{"name":"Size"},{"name":"Colour"}]}]}`, in("US"))
	want := offer.Details{Title: "Tee - L / Red", Brand: "Acme", ImageURL: "https://shop.example/1.jpg", Attributes: map[string]string{"size": "L", "color": "Red"}}
	assert.Equal(t, []any{want, "https://shop.example/products/tee"}, []any{fromCSV[0].Item.Details, fromCSV[0].Item.URL})
	assert.Equal(t, []any{want, "https://shop.example/products/tee?variant=5", "tee/L/Red"}, []any{fromJSON[0].Item.Details, fromJSON[0].Item.URL, fromJSON[0].Item.SKU})
	assert.Equal(t, offer.Details{Title: "Pin", Brand: "Acme"}, fromCSV[2].Item.Details)
}

func TestWooCommerceVariationsTakeAfterTheirParent(t *testing.T) {
	rows := read(t, `ID,Type,SKU,Name,Published,In stock?,Regular price,Categories,Parent,Attribute 1 name,Attribute 1 value(s)
2,"variation, virtual",,Scarf,1,backorder,"7,5",,id:1,Colour,Teal
1,variable,,Scarf,1,1,,"Hats\, scarves, Sale",,Colour,"Teal, Rust"
3,variable,P,Draft,-1,1,,,,,
4,variation,P-1,Draft - S,1,1,5,,P,Size,S
5,simple,'-X,Pin,1,0,2,,,,
`, in("NL"))
	require.Equal(t, []string{"id:2 7.50 backorder", "P-1 delisted", "-X 2.00 out_of_stock"}, brief(rows))
	assert.Equal(t, offer.Details{Title: "Scarf - Teal", Category: "Hats, scarves", Attributes: map[string]string{"color": "Teal"}}, rows[0].Item.Details)
	assert.Equal(t, "https://shop.example/?p=2", rows[0].Item.URL)
}
