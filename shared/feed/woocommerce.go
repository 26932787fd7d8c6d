package feed

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
)

var wooCommerce = format{
	name: "WooCommerce", marks: "type+regularprice",
	names: names{
		sku: "sku", ownID: "id", productType: "type", parentID: "parent", published: "published", link: "externalurl",
		availability: "instock",
		barcode:      "gtinupceanorisbn", brand: "brands", optionName: "attribute#name", optionValue: "attribute#values",
	},
	family: &familyRules{
		heads:     func(e *entry) []string { return headsIf(isWooParent(e), e.text(sku), "id:"+e.text(ownID)) },
		memberOf:  parentID,
		inherited: []field{title, brand, category, image, description},
		imposed:   []field{published},
	},
	isOffer: func(e *entry) bool { return !isWooParent(e) },
	adjust:  adjustWooCommerce,
}

// isWooParent is true of the rows that only gather others, and are not sold themselves.
func isWooParent(e *entry) bool {
	kinds := strings.ToLower(e.text(productType))
	return strings.Contains(kinds, "variable") || strings.Contains(kinds, "grouped")
}

func adjustWooCommerce(e *entry, s *source) {
	for _, f := range []field{sku, title, description, price, salePrice, published, quantity} {
		// The export puts an apostrophe before what a spreadsheet would take for a formula.
		if text := e.text(f); len(text) > 1 && text[0] == '\'' && strings.IndexByte("=+-@", text[1]) >= 0 {
			e.values[f].text = text[1:]
		}
	}
	e.set(description, strings.ReplaceAll(e.text(description), `\n`, "\n"))
	e.set(category, firstOfList(e.text(category)))
	e.set(brand, firstOfList(e.text(brand)))
	for at, option := range e.options {
		e.options[at].value = strings.ReplaceAll(option.value, `\,`, ",")
	}
	if e.text(parentID) != "" {
		nameVariation(e)
	}
	id := e.text(ownID)
	switch {
	case e.text(sku) != "":
	case id != "":
		e.set(sku, "id:"+id)
	case e.text(parentID) != "":
		e.set(sku, variantSKU(e.text(parentID), e))
	}
	// WordPress leads from a post's number to its page.
	if site := s.opts.Retailer.Site; site != "" && id != "" {
		e.set(link, cmp.Or(e.text(link), site+"/?p="+url.QueryEscape(id)))
	}
	e.withdrawn = slices.Contains([]string{"0", "-1", "2"}, e.text(published))
}

// nameVariation adds the options to a variation's name, which WooCommerce does only for one or two.
func nameVariation(e *entry) {
	name := e.text(title)
	_, suffix, _ := strings.Cut(strings.ReplaceAll(name, " – ", " - "), " - ")
	if slices.ContainsFunc(e.options, func(o option) bool { return !strings.Contains(suffix, o.value) }) {
		e.set(title, strings.TrimPrefix(name+" - "+e.optionValues(", "), " - "))
	}
}

// firstOfList takes the first item of a list in which a comma that is text is written \,.
func firstOfList(list string) string {
	first, _, _ := strings.Cut(strings.ReplaceAll(list, `\,`, "\x00"), ",")
	return strings.ReplaceAll(first, "\x00", ",")
}
