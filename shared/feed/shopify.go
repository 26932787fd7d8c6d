package feed

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"lowtide/shared/offer"
)

var shopify = format{
	name: "Shopify CSV", marks: "handle+variantprice urlhandle+price handle+option1value",
	names: names{
		group: "handle urlhandle", sku: "variantsku sku", price: "variantprice price", barcode: "variantbarcode variantbarcodes barcode",
		description: "bodyhtml", brand: "vendor", category: "type productcategory", published: "status",
		image:    "variantimage variantimageurl imagesrc productimageurl",
		quantity: "variantinventoryqty inventoryquantity", stockTracker: "variantinventorytracker inventorytracker",
		stockPolicy: "variantinventorypolicy continuesellingwhenoutofstock",
		mpn:         "googleshoppingmpn", condition: "googleshoppingcondition", optionName: "option#name", optionValue: "option#value",
		unused: "id",
	},
	family: &familyRules{
		heads:     func(e *entry) []string { return headsIf(e.text(title) != "", e.text(group)) },
		memberOf:  group,
		inherited: []field{title, brand, category, image, condition, published, description},
	},
	// A row with an image and nothing of a variant only adds a picture.
	isOffer: func(e *entry) bool {
		return e.text(title) != "" && e.text(image) == "" || e.text(sku) != "" || e.text(price) != "" || e.optionValues("") != ""
	},
	adjust: adjustShopify,
}

var shopifyJSONNames = names{
	group: "handle", sku: "variantssku", ownID: "variantsid", description: "bodyhtml", brand: "vendor", published: "status",
	image:    "variantsfeaturedimagesrc imagessrc",
	quantity: "variantsinventoryquantity", stockTracker: "variantsinventorymanagement", stockPolicy: "variantsinventorypolicy",
	optionName: "optionsname", optionValue: "variantsoption#",
	unused: "id available price",
}

var shopifyJSON = format{
	name: "Shopify JSON", marks: "handle+variantsprice handle+bodyhtml", names: shopifyJSONNames,
	adjust: func(e *entry, s *source) {
		if v := e.values[price]; v.number != nil && v.text != "0" && !strings.Contains(v.text, ".") {
			e.fault = offer.Faultf("ambiguous_price", `the price %.40s could be whole units or hundredths; send products.json, which writes prices as "21.99"`, v.text)
		}
		nameNumberedOptions(e)
		adjustShopify(e, s)
	},
}

// shopifyAjax is what a shop's /products/HANDLE.js gives: prices in hundredths, even of a yen.
var shopifyAjax = format{
	name: "Shopify JSON", marks: "handle+variantsprice+pricevaries", names: shopifyJSONNames,
	adjust: func(e *entry, s *source) {
		if v := &e.values[price]; v.number != nil && !strings.ContainsAny(v.text, ".-") {
			padded := "00" + v.text
			v.text = padded[:len(padded)-2] + "." + padded[len(padded)-2:]
		}
		nameNumberedOptions(e)
		adjustShopify(e, s)
	},
}

// nameNumberedOptions gives option1, option2 and option3 the names that the product lists in order.
func nameNumberedOptions(e *entry) {
	var listed []string
	for _, option := range e.options {
		if option.slot == 0 && option.value == "" {
			listed = append(listed, option.name)
		}
	}
	for at, option := range e.options {
		if option.slot > 0 && int(option.slot) <= len(listed) {
			e.options[at].name = listed[option.slot-1]
		}
	}
}

func adjustShopify(e *entry, s *source) {
	e.options = slices.DeleteFunc(e.options, func(o option) bool { return o.value == "" || strings.EqualFold(o.value, "Default Title") })
	if values := e.optionValues(" / "); values != "" {
		e.set(title, strings.TrimPrefix(e.text(title)+" - "+values, " - "))
	}
	handle := e.text(group)
	if e.set(sku, strings.TrimPrefix(e.text(sku), "'")); e.text(sku) == "" && handle != "" {
		e.set(sku, variantSKU(handle, e))
	}
	if site := s.opts.Retailer.Site; site != "" && handle != "" && e.text(link) == "" {
		page := site + "/products/" + url.PathEscape(handle)
		if len(e.options) > 0 && e.text(ownID) != "" {
			page += "?variant=" + url.QueryEscape(e.text(ownID))
		}
		e.set(link, page)
	}
	status := strings.ToLower(e.text(published))
	e.withdrawn = status == "draft" || status == "archived"
	e.set(availability, cmp.Or(e.text(availability), string(shopifyStock(e))))
	e.set(quantity, "")
}

// shopifyStock says nothing of a variant at zero whose stock Shopify does not track.
func shopifyStock(e *entry) offer.Availability {
	count, counted := parseCount(e.text(quantity))
	switch policy := e.text(stockPolicy); {
	case count > 0:
		return offer.InStock
	case !counted || e.text(stockTracker) == "":
		return ""
	case strings.EqualFold(policy, "continue") || isYes(policy):
		return offer.Backorder
	}
	return offer.OutOfStock
}
