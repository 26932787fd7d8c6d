package compare

import (
	"cmp"
	"maps"
	"slices"

	"lowtide/shared/offer"
)

// Description is a product with all that its listings say of it.
type Description struct {
	Product
	Description string            `json:"description"`
	GTINs       []string          `json:"gtins"`
	MPNs        []string          `json:"mpns"`
	Attributes  map[string]string `json:"attributes"`
}

// Describe gathers listings' details. Where they differ, the earlier listing is believed.
func Describe(product Product, listings []offer.Details) Description {
	d := Description{Product: product, GTINs: []string{}, MPNs: []string{}, Attributes: map[string]string{}}
	for _, l := range slices.Backward(listings) {
		d.Description = cmp.Or(l.Description, d.Description)
		d.GTINs, d.MPNs = append(d.GTINs, l.GTIN), append(d.MPNs, l.MPN)
		maps.Copy(d.Attributes, l.Attributes)
	}
	d.GTINs, d.MPNs = distinct(d.GTINs), distinct(d.MPNs)
	return d
}

func distinct(codes []string) []string {
	slices.Sort(codes)
	return slices.DeleteFunc(slices.Compact(codes), func(code string) bool { return code == "" })
}
