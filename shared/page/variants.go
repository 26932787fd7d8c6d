package page

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"lowtide/shared/offer"
)

// variantsOf returns the fullest list of variants that the page has, each told apart by SKU or address.
func (r *reading) variantsOf(s subject, price *candidate) (fullest []stated) {
	var shown amount
	if price != nil {
		shown = price.amount
	}
	var marked []stated
	for _, p := range s.markup {
		if marked = append(marked, p.variants...); len(p.variants) == 0 {
			marked = append(marked, p.stated)
		}
	}
	fullest = r.distinct(marked, shown)
	for _, p := range s.state {
		if own := r.distinct(p.variants, shown); len(own) > len(fullest) || len(own) == len(fullest) && len(own) > 1 && fullest[0].SKU == "" {
			fullest = own
		} else {
			complete(fullest, own)
		}
	}
	return fullest
}

// distinct keeps one entry for each variant. Two plug-ins may describe the same one, and one SKU may
// have a new and a used offer; the entry at the shown price is then kept.
func (r *reading) distinct(offers []stated, shown amount) (kept []stated) {
	skus, addresses := map[string]bool{}, map[string]bool{}
	offers = slices.DeleteFunc(slices.Clone(offers), func(s stated) bool { return s.Price == "" && len(offers) > 1 && s.Availability == "" })
	for i := range offers {
		if offers[i].URL != "" && !r.isOnSite(offers[i].URL) {
			offers[i].URL = ""
		}
		skus[offers[i].SKU], addresses[offers[i].URL] = true, true
	}
	// Variants that all carry their parent's SKU differ only in their address.
	byAddress := len(skus) == 1 && len(addresses) > 1 && !addresses[""]
	places := map[string]int{}
	for _, s := range offers {
		if byAddress {
			s.SKU = ""
		}
		identity := cmp.Or(s.SKU, s.URL)
		at, seen := places[identity]
		switch {
		case len(kept) == 0 || !seen && identity != "" && len(kept) < maxVariants && kept[0].SKU+kept[0].URL != "":
			places[identity], places[s.URL], kept = len(kept), len(kept), append(kept, s)
		case seen && s.Price == shown && kept[at].Price != shown && s.SKU == kept[at].SKU:
			kept[at] = s
		}
	}
	return kept
}

// complete adds what a second list knows of the same variants.
func complete(variants, others []stated) {
	bySKU := map[string]stated{}
	for _, other := range others {
		bySKU[other.SKU] = other
	}
	for i := range variants {
		if v, other := &variants[i], bySKU[variants[i].SKU]; v.SKU != "" {
			v.GTIN, v.URL, v.Availability = cmp.Or(v.GTIN, other.GTIN), cmp.Or(v.URL, other.URL), cmp.Or(v.Availability, other.Availability)
			if v.Price == other.Price {
				v.ListPrice = cmp.Or(v.ListPrice, other.ListPrice)
			}
		}
	}
}

// chooseVariant returns the variant that the address asks for, else the first at the shown price, or -1.
func (r *reading) chooseVariant(variants []stated, price *candidate) (chosen int, asked bool) {
	values := map[string]bool{}
	for _, list := range r.address.Query() {
		values[list[0]] = list[0] != ""
	}
	best, here := -1, offer.CanonicalURL(r.address.String())
	chosen = -1
	for i, v := range variants {
		score := 0
		if len(values) > 0 && len(variants) > 1 && (values[v.SKU] || values[v.id] || r.selects(v.URL, here)) {
			score += 8
		}
		if price != nil && v.Price == price.amount {
			score += 4
		}
		if len(v.SKU) >= 4 && i < 64 && strings.Contains(r.text, v.SKU) {
			score += 2
		}
		if v.Availability != offer.OutOfStock {
			score++
		}
		if score > best {
			chosen, best = i, score
		}
	}
	return chosen, best >= 8
}

func (r *reading) selects(link, here string) bool {
	target, err := url.Parse(r.absolute(link))
	return err == nil && target.RawQuery != "" && offer.CanonicalURL(target.String()) == here
}
