package feed

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"lowtide/shared/feed/decode"
	"lowtide/shared/offer"
)

// format is a table of names, and what else it takes to make its rows mean what others' do.
type format struct {
	name string
	// marks recognise it: any one of the sets of names, joined by +, in a header or a first record.
	marks string
	names names
	// adjust rewrites an entry into the common fields.
	adjust func(*entry, *source)
	// family is set where variants take details from their product's row.
	family *familyRules
	// isOffer is set where some rows are no products.
	isOffer func(*entry) bool
}

// formats are tried in order, the more particular first.
var formats = []*format{
	&shopify, &shopifyAjax, &shopifyJSON, &wooCommerce,
	{
		name: "Awin", marks: "awdeeplink awproductid productid+deeplink",
		names: names{
			sku: "merchantproductid productid awproductid", link: "merchantdeeplink deeplink awdeeplink", price: "searchprice price",
			image: "merchantimageurl imageurl awimageurl", barcode: "productgtin", category: "merchantcategory categoryname",
			availability: "instock", preorder: "preorder", group: "parentproductid",
		},
		adjust: func(e *entry, _ *source) {
			if isYes(e.text(preorder)) {
				e.set(availability, string(offer.Preorder))
			}
		},
	},
	{
		name: "CJ", marks: "programname programurl buyurl",
		names: names{link: "link buyurl", shipping: "standardshippingcost", mpn: "mpn manufacturerid", category: "advertisercategory"},
	},
	{
		name: "idealo", marks: "eans categorypath deliverycosts*",
		names: names{shipping: "deliverycosts*", barcode: "eans", mpn: "hans", image: "imageurls"},
	},
	{
		name: "Heureka", marks: "<shopitem>",
		names: names{
			sku: "itemid", title: "productname product", price: "pricevat", unused: "price", mpn: "productno", image: "imgurl",
			category: "categorytext", deliveryDays: "deliverydate", condition: "itemtype", optionName: "paramparamname", optionValue: "paramval",
			shipping: "delivery", ratePrice: "deliverydeliveryprice", rateService: "deliverydeliveryid",
		},
		adjust: adjustHeureka,
	},
	{
		name: "Yandex YML", marks: "<ymlcatalog>",
		names: names{
			sku: "id", brand: "vendor", mpn: "vendorcode", typePrefix: "typeprefix", model: "model", categoryID: "categoryid", group: "groupid",
			optionName: "paramname", optionValue: "param", ratePrice: "deliveryoptionsoptioncost localdeliverycost",
			condition: "conditiontype", quantity: "count",
		},
		adjust: adjustYML,
	},
	{
		name: "Meta", marks: "quantitytosellonfacebook fbproductcategory",
		names: names{sku: "id", quantity: "quantitytosellonfacebook"},
	},
	{name: "Google Merchant", marks: "<rss> <feed> id+title+link+price", names: names{sku: "id"}},
}

// plainFormats name the files that no mark fits, which are read by the common names alone.
var plainFormats = map[decode.Kind]*format{
	decode.Delimited: {name: "CSV"}, decode.Workbook: {name: "xlsx"}, decode.XML: {name: "XML"}, decode.JSON: {name: "JSON"},
}

// recognise picks the format by column names and, in XML, the elements that hold the products.
func recognise(kind decode.Kind, header, elements []string) *format {
	var keys []string
	for _, name := range header {
		keys = append(keys, pathKey(name))
	}
	for _, name := range elements {
		keys = append(keys, "<"+key(name)+">")
	}
	lacks := func(mark string) bool {
		prefix, open := strings.CutSuffix(mark, "*")
		return !slices.ContainsFunc(keys, func(key string) bool { return key == mark || open && strings.HasPrefix(key, prefix) })
	}
	for _, format := range formats {
		for _, set := range splitNames(format.marks) {
			if !slices.ContainsFunc(strings.Split(set, "+"), lacks) {
				return format
			}
		}
	}
	return plainFormats[kind]
}

func adjustHeureka(e *entry, _ *source) {
	const week = 7
	switch days, err := strconv.Atoi(e.text(deliveryDays)); {
	case e.text(deliveryDays) == "":
	case err != nil && len(parseMoment(e.text(deliveryDays), false)) > 0:
		e.set(availability, string(offer.Preorder))
	case err != nil:
		e.set(availability, e.text(deliveryDays))
	case days == 0:
		e.set(availability, string(offer.InStock))
	case days > week:
		e.set(availability, string(offer.Backorder))
	}
	e.set(category, strings.ReplaceAll(e.text(category), "|", ">"))
}

func adjustYML(e *entry, s *source) {
	if e.text(title) == "" {
		e.set(title, strings.Join(strings.Fields(e.text(typePrefix)+" "+e.text(brand)+" "+e.text(model)), " "))
	}
	// Yandex's available="false" means that the delivery time is not known, not sold out.
	if strings.EqualFold(e.text(availability), "false") {
		e.set(availability, string(offer.Backorder))
	}
	e.set(category, cmp.Or(s.categories[e.text(categoryID)], e.text(category)))
}

func isYes(text string) bool {
	return text == "1" || strings.EqualFold(text, "true") || strings.EqualFold(text, "yes") || strings.EqualFold(text, "y")
}
