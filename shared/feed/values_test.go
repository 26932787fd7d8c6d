package feed_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/feed"
	"lowtide/shared/offer"
)

// assertRows reads each key as the cells after the SKU, and expects its value as the row's brief.
func assertRows(t *testing.T, opts feed.Options, header string, cases map[string]string) {
	t.Helper()
	for cells, want := range cases {
		assert.Equal(t, []string{"a " + want}, brief(read(t, "sku|"+header+"\na|"+cells+"\n", opts)), cells)
	}
}

func TestPrices(t *testing.T) {
	assertRows(t, in("CA"), "price|currency|availability", map[string]string{
		"$1,050||":                "1050.00",
		"5|cad|":                  "5.00",
		"0||in stock":             "quote_only",
		"Price on request||":      "quote_only",
		"0||sold out":             "out_of_stock",
		"$5, call for bulk||":     "!invalid_price",
		"||in stock":              "!missing_price",
		"N/A||":                   "!missing_price",
		"-5||":                    "!price_not_positive",
		"19.990||":                "!ambiguous_price",
		"$5|USD|":                 "!wrong_currency",
		"5 €||":                   "!wrong_currency",
		"5 CAD|USD|":              "!wrong_currency",
		"5|doubloons|":            "!invalid_currency",
		"5||nicht lieferbar":      "5.00 out_of_stock",
		"5||Not in stock":         "5.00 out_of_stock",
		"5||schema.org/InStock":   "5.00 in_stock",
		"5||Pre-order":            "5.00 preorder",
		"5||12":                   "5.00 in_stock",
		"5||0 - 2 days":           "5.00 in_stock",
		"5||Available in 3 weeks": "5.00 backorder",
		"5||Não disponível":       "5.00 out_of_stock",
		"5||Не в наличии":         "5.00 out_of_stock",
		"5||2-3 days":             "5.00 in_stock",
		"5||Ships within 48h":     "5.00 in_stock",
		"5||4 bis 6 Wochen":       "5.00 backorder",
		"5||not yet available":    "5.00 out_of_stock",
		"5||ask the warehouse":    "5.00 out_of_stock ?unknown_availability",
	})
	assert.EqualValues(t, "USD", read(t, "sku,price\na,5 USD\n", in("CA", "CAD", "USD"))[0].Item.Currency)
}

func TestThePriceColumnIsWhatAShopperPays(t *testing.T) {
	assertRows(t, in("GB"), "Price|Price (inc. VAT)|RRP", map[string]string{"10|12|15": "12.00", "10||15": "!missing_price"})
	assertRows(t, in("GB"), "Price (EUR)|Price £", map[string]string{"12|10": "10.00"})
	assertRows(t, in("GB"), "Price (EUR)", map[string]string{"12": "!wrong_currency"})
	assertRows(t, in("GB"), "Type|Regular price|Price", map[string]string{"Hat|12|10": "10.00"})
	assertRows(t, in("GB"), "Price / 100 GBP|MRP|Sale price", map[string]string{"900|12|10": "10.00"})
}

func TestAnExportWithThreeDecimalPlacesIsNotReadAsThousands(t *testing.T) {
	rows := read(t, "sku;price;shipping\na;19,990 €;4,900\nb;1049,000 €;\n", in("DE"))
	assert.Equal(t, []string{"a 19.99 +4.90", "b 1049.00"}, brief(rows))
	rows = read(t, "sku;price\na;19.990\nb;1.049.000\n", in("DE"))
	assert.Equal(t, []string{"a 19990.00", "b 1049000.00"}, brief(rows))
}

func TestSales(t *testing.T) {
	assertRows(t, in("GB"), "price|sale_price|sale_price_effective_date", map[string]string{
		"10|8|":                      "8.00",
		"10|0|":                      "10.00",
		"10|10|x":                    "10.00",
		"10|12|":                     "10.00 ?sale_above_price",
		"|8|":                        "8.00",
		"10|-2|":                     "!price_not_positive",
		"10|#REF!|":                  "!invalid_price",
		"10|20%|":                    "!invalid_price",
		"10|8 EUR|":                  "!wrong_currency",
		"10|8|June":                  "!invalid_sale_dates",
		"10|8|2030-06-01/2030-06-14": "10.00",
		"10|8|2030-06-01/2030-06-15": "8.00 10.00@2030-06-16T00:00",
		"10|8|2030-06-15T05:00-0800/2030-06-20T23:59+01:00": "10.00 8.00@2030-06-15T13:00 10.00@2030-06-20T23:00",
		"10|8|2030-06-01T00:00:00Z/2030-06-15T12:00:00Z":    "10.00",
		"10|8|2030-06-15T0:00-23:59/2030-06-15T0:00-23:59":  "8.00 10.00@2030-06-16T00:00",
		"10|8|2030-07-01/":           "10.00 8.00@2030-07-01T00:00",
		"10|8|2030-08-01/2030-07-01": "!invalid_sale_dates",
	})
	assertRows(t, in("GB"), "price|special_price|special_to_date|Promo photo", map[string]string{"10|8|2030-01-31|a.jpg": "10.00"})
	assertRows(t, in("GB"), "price|Special price|Sale valid from|Sale valid until", map[string]string{
		"10|8||30.06.2030":                   "8.00 10.00@2030-07-01T00:00",
		"10|8|1 June 2030|6/30/2030 5:30 PM": "8.00 10.00@2030-06-30T17:30",
		"10|8|01/02/2030|":                   "8.00",
		"10|8||07/08/2030":                   "8.00 10.00@2030-08-08T00:00 ?ambiguous_sale_date",
		"10|8||01/07/2030":                   "!ambiguous_sale_date",
		"10|8||47664":                        "8.00 10.00@2030-07-01T00:00",
		"10|8||2030-02-30":                   "!invalid_sale_dates",
	})
}

func TestShipping(t *testing.T) {
	assertRows(t, in("DE"), "price|shipping", map[string]string{
		"9|":     "9.00",
		"9|Free": "9.00 +0.00",
		"9|4,90": "9.00 +4.90",
		"9|AT::Post:2,50 EUR,DE::Express:9,90 EUR,DE::Post:4,90 EUR": "9.00 +4.90",
		"9|DE:BY:Post:1 EUR,DE:::5 EUR,:::3 EUR":                     "9.00 +5.00",
		"9|DE:BY:Post:1 EUR,DE:HH:Post:2 EUR":                        "9.00 +2.00",
		"9|DE::Abholung:0 EUR,AT:::2 EUR":                            "9.00",
		"9|4 USD":                                                    "9.00 ?invalid_shipping",
		"9|free over 50":                                             "9.00 ?invalid_shipping",
	})
	assertRows(t, in("GB"), "price|shipping(price:country)|shipping(country:postal_code:price)", map[string]string{"9|3 GBP:UK|": "9.00 +3.00", "9|3 GBP:IE|GB::4 GBP": "9.00 +4.00"})
}

func TestBarcodes(t *testing.T) {
	for text, want := range map[string]string{
		"'036000291452": "00036000291452", "4-000000-000013": "04000000000013", "4,000,000,000,013": "04000000000013",
		"1;4000000000013": "04000000000013", "4000000000013.0": "04000000000013", "0000000000000": "", "n/a": "",
		"4,00001E+12": "damaged_gtin", "4000000000014": "invalid_gtin",
	} {
		row := read(t, "sku|price|ean\na|1|"+text+"\n", in("US"))[0]
		got := row.Item.GTIN
		for _, warning := range row.Warnings {
			got += warning.Code
		}
		assert.Equal(t, want, got, text)
	}
}

func TestConditions(t *testing.T) {
	for text, want := range map[string]offer.Condition{"": "", "NEW": offer.New, "Like new": offer.Used, "Renewed": offer.Refurbished, "gebraucht": offer.Used} {
		assert.Equal(t, want, read(t, "sku,price,condition\na,1,"+text+"\n", in("US"))[0].Item.Condition, text)
	}
}

func TestLinks(t *testing.T) {
	for text, want := range map[string]string{
		"/p/1": "https://shop.example/p/1", "p.html": "https://shop.example/p.html", "other.example/p": "https://other.example/p",
		"//other.example/p": "https://other.example/p", "javascript:alert(1)": "",
	} {
		assert.Equal(t, want, read(t, "sku,price,url\na,1,"+text+"\n", in("US"))[0].Item.URL, text)
	}
}

func TestIdentity(t *testing.T) {
	rows := read(t, "sku,price,url,size,Our margin\na,1,,,\na,2,,,\nb,x,,,\nb,2,,,\n,3,/p,S,9\n,4,/p,M,\n,5,/q,,\n,6,/q,,\n,7,,,\n1.23457E+11,8,,,\n", in("US"))
	assert.Equal(t, []string{
		"a 1.00", "a !duplicate_sku", "b !invalid_price", "b !duplicate_sku", "https://shop.example/p/S 3.00", "https://shop.example/p/M 4.00",
		"5.00", "!duplicate_sku", "!missing_identity", "1.23457E+11 !invalid_sku",
	}, brief(rows))
	assert.Equal(t, map[string]string{"size": "S"}, rows[4].Item.Attributes)
}

func TestMapping(t *testing.T) {
	file, opts := "Rates for June\nStock ref,Cost price,Our rate,Shade\na,1,5,Teal\n", in("US")
	refused := refusal(t, file, opts)
	assert.Equal(t, "no_price_column", refused.Code)
	assert.Contains(t, refused.Message, `{"price":"Our rate","sku":"Stock ref"}`)

	opts.Mapping = feed.Mapping{"sku": "stock REF", "price": "Our rate", "attribute:Color": "Shade"}
	rows := read(t, strings.Replace(file, "Cost price", "Price", 1), opts)
	require.Equal(t, []string{"a 5.00"}, brief(rows))
	assert.Equal(t, map[string]string{"color": "Teal"}, rows[0].Item.Attributes)
	assert.Equal(t, "mapping_mismatch", refusal(t, "Stock ref,Price,Shade\na,1,\n", opts).Code)

	opts.Mapping = feed.Mapping{"price": "pricing/gross"}
	assert.Equal(t, []string{"a 6.00"}, brief(read(t, `[{"sku":"a","price":5,"pricing":{"gross":6}}]`, opts)))
	assert.Equal(t, "mapping_mismatch", refusal(t, `[{"sku":"a","price":5}]`, opts).Code)

	for _, wrong := range []feed.Mapping{{"cost": "a"}, {"price": " "}, {"price": "a", "sku": "A"}, {"attribute:": "a"}} {
		assert.Error(t, wrong.Validate(), fmt.Sprint(wrong))
	}
}

func TestAConditionThatIsNotKnownIsNotTakenForNew(t *testing.T) {
	rows := read(t, "sku,price,condition\na,5,ex-display\nb,5,nearly new\nc,5,Brand new\n", in("US", "USD"))
	assert.EqualValues(t, "used", rows[0].Item.Condition)
	assert.Equal(t, "unknown_condition", rows[0].Warnings[0].Code)
	assert.EqualValues(t, "used", rows[1].Item.Condition)
	assert.EqualValues(t, "new", rows[2].Item.Condition)
}
