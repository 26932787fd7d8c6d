package crawl

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"lowtide/shared/offer"
)

// Known is a listing that is on a page or, if it is Elsewhere, only has a SKU that the page shows or an address that redirects there.
type Known struct {
	SKU, URL, Title, GTIN string
	Attributes            map[string]string
	// Fed means that a feed or an API supplied it, and Covered that its word is still fresh.
	Fed, Covered, Delisted, Elsewhere bool
}

// coverage counts a page's listings if a fresh feed or API covers them all, and is otherwise zero.
func coverage(known []Known) (covered int) {
	for _, listing := range known {
		if listing.Covered {
			covered++
		} else if !listing.Delisted {
			return 0
		}
	}
	return covered
}

// name returns the items with SKUs that tell them apart. One that another product has taken is no
// SKU, and variants that share both a SKU and an address get theirs from what differs.
func name(items []offer.Item, taken []string) []offer.Item {
	items = slices.Clone(items)
	identity := func(item *offer.Item) string { return cmp.Or(item.SKU, offer.CanonicalURL(item.URL)) }
	bearers := map[string]int{}
	for i := range items {
		if slices.Contains(taken, items[i].SKU) {
			items[i].SKU = ""
		}
		bearers[identity(&items[i])]++
		if items[i].SKU != "" {
			bearers[offer.CanonicalURL(items[i].URL)]++
		}
	}
	var distinct []offer.Item
	named := map[string]bool{}
	for _, item := range items {
		if bearers[identity(&item)] > 1 {
			item.SKU = fmt.Sprintf("%.50s~%x", item.SKU, variantOf(&item))
		}
		if !named[identity(&item)] {
			named[identity(&item)], distinct = true, append(distinct, item)
		}
	}
	return distinct
}

func variantOf(item *offer.Item) uint64 {
	traits := fmt.Sprint(offer.CanonicalURL(item.URL), item.GTIN, item.Attributes, item.Condition)
	if len(item.Attributes) == 0 {
		traits += item.Title
	}
	return xxhash.Sum64String(traits)
}

// finding is what to do with a page's items.
type finding struct {
	// items name their listings as the pipeline knows them.
	items []offer.Item
	// doubles delist what was scraped before a feed brought the same variant under another SKU.
	doubles          []offer.Item
	covered, unclear int
}

// identify finds each item's listing. A page and a feed often have different SKUs for one thing.
func identify(items []offer.Item, known []Known) (found finding) {
	pairs := pair(items, known)
	for i, item := range items {
		listing := pairs[i]
		if listing == nil {
			found.addUnpaired(item, known, pairs)
			continue
		}
		isDouble := func(k Known) bool { return !k.Fed && !k.Delisted && !k.Elsewhere && k.SKU != "" && k.SKU == item.SKU }
		if listing.Fed && !listing.Elsewhere && slices.ContainsFunc(known, isDouble) {
			found.doubles = append(found.doubles, offer.Item{SKU: item.SKU, URL: item.URL, Currency: item.Currency, Availability: offer.Delisted})
		}
		switch {
		case listing.Covered:
			found.covered++
			continue
		case listing.Fed:
			// The feed's link and description stay, being better than the page's.
			item.SKU, item.URL, item.Details = listing.SKU, cmp.Or(listing.URL, item.URL), offer.Details{}
		case listing.SKU == "":
			item.URL = listing.URL
		default:
			item.SKU = listing.SKU
		}
		// A list's tile has no barcode, and must not erase the one that the product's page gave.
		if item.GTIN == "" && listing.GTIN != "" {
			item.Details = offer.Details{}
		}
		found.items = append(found.items, item)
	}
	return found
}

// addUnpaired makes an item a new listing, unless it could be one that is there.
func (f *finding) addUnpaired(item offer.Item, known []Known, pairs []*Known) {
	var rivals []Known
	for i := range known {
		k := &known[i]
		if k.Elsewhere && k.SKU == item.SKU {
			item.SKU = ""
		}
		if !k.Elsewhere && !k.Delisted && !slices.Contains(pairs, k) {
			rivals = append(rivals, *k)
		}
	}
	switch {
	case coverage(rivals) > 0:
		f.covered++
	case slices.ContainsFunc(rivals, func(k Known) bool { return k.Fed }) || item.SKU == "" && len(rivals) > 1:
		f.unclear++
	default:
		f.items = append(f.items, item)
	}
}

// sign is a reason to take an item for a listing.
type sign func(item *offer.Item, listing *Known) bool

// signs run from the surest to the weakest.
var signs = []sign{
	func(item *offer.Item, k *Known) bool {
		return item.SKU != "" && strings.EqualFold(item.SKU, k.SKU) && (!k.Elsewhere || !k.Fed || !offer.Differ(item.GTIN, k.GTIN))
	},
	func(item *offer.Item, k *Known) bool { return item.GTIN != "" && item.GTIN == k.GTIN },
	func(item *offer.Item, k *Known) bool { return agree(item, k) && item.URL == k.URL },
	agree,
	// A feed has other words for a colour or a size than the page has.
	func(item *offer.Item, k *Known) bool {
		return k.Fed && isOpen(item, k) && offer.MayBeOneSize(item.Attributes["size"], k.Attributes["size"])
	},
}

func isOpen(item *offer.Item, k *Known) bool {
	return !k.Elsewhere && (!k.Delisted || k.Covered) && !offer.Differ(item.GTIN, k.GTIN)
}

func agree(item *offer.Item, k *Known) bool {
	for name, value := range item.Attributes {
		if offer.Differ(value, k.Attributes[name]) {
			return false
		}
	}
	// A page that now shows another SKU under another title has gone on to another variant.
	return isOpen(item, k) && (k.Fed || !offer.Differ(item.SKU, k.SKU) || !offer.Differ(item.Title, k.Title))
}

// pair returns each item's listing, or nil. A sign counts only where it fits one item and one
// listing, and a feed's listings come before those that were scraped.
func pair(items []offer.Item, known []Known) []*Known {
	pairs, isPaired := make([]*Known, len(items)), make([]bool, len(known))
	for _, fed := range []bool{true, false} {
		for _, fits := range signs {
			if !slices.Contains(pairs, nil) {
				return pairs
			}
			for i, j := range onlyFits(items, known, func(item *offer.Item, k *Known) bool { return k.Fed == fed && fits(item, k) }) {
				if pairs[i] == nil && !isPaired[j] {
					pairs[i], isPaired[j] = &known[j], true
				}
			}
		}
	}
	return pairs
}

// onlyFits maps items to listings where neither fits anything else.
func onlyFits(items []offer.Item, known []Known, fits sign) map[int]int {
	choice, ofItem, ofListing := map[int]int{}, make([]int, len(items)), make([]int, len(known))
	for i := range items {
		for j := range known {
			if fits(&items[i], &known[j]) {
				choice[i] = j
				ofItem[i]++
				ofListing[j]++
			}
		}
	}
	maps.DeleteFunc(choice, func(i, j int) bool { return ofItem[i] > 1 || ofListing[j] > 1 })
	return choice
}
