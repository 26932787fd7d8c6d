package crawl

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"lowtide/shared/offer"
)

const apron = "https://shop.example/apron"

func variant(sku, barcode, size string) offer.Item {
	item := offer.Item{SKU: sku, URL: apron, Details: offer.Details{Title: "Apron", GTIN: barcode}}
	if size != "" {
		item.Attributes = map[string]string{"size": size}
	}
	return item
}

func scraped(sku, barcode, size string) Known {
	return Known{SKU: sku, URL: apron, GTIN: barcode, Attributes: variant("", "", size).Attributes}
}

func fed(sku, barcode, size string) Known {
	listing := scraped(sku, barcode, size)
	listing.Fed = true
	return listing
}

func TestWhichListingAnItemIs(t *testing.T) {
	type items = []offer.Item
	elsewhere := fed("7", "111", "")
	elsewhere.Elsewhere = true
	for _, c := range []struct {
		name  string
		items items
		known []Known
		want  string
	}{
		{"the only one, though a size has another word", items{variant("7", "", "Small")}, []Known{fed("K", "111", "S")}, "[K] 0 unclear"},
		{"the only one, with another barcode", items{variant("7", "222", "")}, []Known{fed("K", "111", "")}, "[] 1 unclear"},
		{"the only one, in another size", items{variant("7", "", "43")}, []Known{fed("K", "", "EU 42")}, "[] 1 unclear"},
		{"another SKU and title on the page", items{variant("8", "", "")}, []Known{{SKU: "7", URL: apron, Title: "Apron, short"}}, "[8] 0 unclear"},
		{"by size", items{variant("7", "", "S"), variant("8", "", "L")}, []Known{fed("K", "", "l")}, "[7 K] 0 unclear"},
		{"nothing to go by", items{variant("7", "", "S"), variant("8", "", "L")}, []Known{fed("K", "", "")}, "[] 2 unclear"},
		{"one price for several variants", items{variant("", "", "")}, []Known{scraped("7", "", "S"), scraped("8", "", "L")}, "[] 1 unclear"},
		{"a size in place of another", items{variant("7", "", "S"), variant("9", "", "XL")}, []Known{scraped("7", "", "S"), scraped("8", "", "L")}, "[7 9] 0 unclear"},
		{"the feed's SKU under another link", items{variant("7", "", "")}, []Known{elsewhere}, "[7] 0 unclear"},
		{"the feed's SKU for something else", items{variant("7", "222", "")}, []Known{elsewhere}, "[] 0 unclear"},
	} {
		found := identify(c.items, c.known)
		var skus []string
		for _, item := range found.items {
			skus = append(skus, item.SKU)
		}
		assert.Equal(t, c.want, fmt.Sprintf("[%s] %d unclear", strings.Join(skus, " "), found.unclear), c.name)
	}
}

func TestVariantsWithOneSKUOrNoneGetSteadyOnesOfTheirOwn(t *testing.T) {
	for _, sku := range []string{"", "7"} {
		small, large := variant(sku, "", "S"), variant(sku, "", "L")
		first, second := name([]offer.Item{small, large, small}, nil), name([]offer.Item{large, small}, nil)
		assert.Len(t, first, 2)
		assert.NotEqual(t, first[0].SKU, first[1].SKU)
		assert.ElementsMatch(t, first, second)
	}
}
