package matching_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/api"
	"lowtide/shared/match/grouping"
	"lowtide/tests/rig"
)

func TestTitlesMeetAndVariantsStayApart(t *testing.T) {
	t.Parallel()
	first, other := open(t, "Quorra Slate 7 Tablet 128GB Blue", ""), open(t, "Quorra Slate 7 Tablet 256GB Blue", "")
	second := stall{shared.Shop(t, "US"), t}
	second.sell("QUORRA Slate 7 (128 GB, Blue) - Refurbished", "", "https://img.example/slate.jpg")
	together(t, first, second)
	together(t, other)
	assert.Equal(t, "https://img.example/slate.jpg", first.Compare(t, "x").Product.ImageURL)

	placed := rig.RunJSON[api.List[grouping.Listing]](t, shared, "match", "explain", first.product()).Data
	require.Len(t, placed, 2)
	assert.Equal(t, "same name and specifications", placed[1].Reason)
	assert.Greater(t, placed[1].Confidence, 0.3)
}

func TestShopsThatSendNewProductsAtOnceEndWithOneEach(t *testing.T) {
	t.Parallel()
	const products = 60
	var feed strings.Builder
	feed.WriteString("id,title,link,price\n")
	for i := range products {
		fmt.Fprintf(&feed, "%d,Ostrel Kettle OK-%d7R,LINK/%[1]d,30.00 USD\n", i, 4100+i)
	}
	shops := []*rig.Shop{shared.Shop(t, "US"), shared.Shop(t, "US"), shared.Shop(t, "US"), shared.Shop(t, "US")}
	var pushes sync.WaitGroup
	for _, shop := range shops {
		pushes.Go(func() { shop.Push(feed.String()) })
	}
	pushes.Wait()
	for i := range products {
		assert.Len(t, shops[0].Compare(t, fmt.Sprint(i)).Offers, len(shops))
	}
}

func TestAListingIsMatchedAgainWhenItsIdentityChanges(t *testing.T) {
	t.Parallel()
	const toaster, blender = "Halvik Toaster HT-5520X", "Halvik Blender HB-8140Q"
	founder, second, third, blenders := open(t, toaster, ""), open(t, toaster, ""), open(t, toaster, ""), open(t, blender, "")
	together(t, founder, second, third)
	id := founder.product()

	third.sell("Toaster by Halvik, HT5520X", "", "")
	together(t, founder, second, third)

	founder.sell(blender, "", "")
	together(t, second, third)
	shows(t, "product_id="+id, founder, blenders)
	assert.Equal(t, toaster, second.Compare(t, "x").Product.Title)
	together(t, second, third, open(t, toaster, ""))
}

func TestAListingWithBothIdentifiersUnitesTwoProducts(t *testing.T) {
	t.Parallel()
	barcode := rig.Barcode()
	scanned, named := open(t, "Wasserkocher Brenmor", barcode), open(t, "Brenmor Kettle BK-7731T", "")
	together(t, named)
	id := named.product()
	both := open(t, "Brenmor BK-7731T Kettle", barcode)
	together(t, scanned, named, both)
	shows(t, "product_id="+id, scanned, named, both)
}

func TestAContestedBarcodeGoesWithMostRetailers(t *testing.T) {
	t.Parallel()
	barcode := rig.Barcode()
	sixPack := open(t, "Fizzel Cola 330ml 6 Pack", barcode)
	single := open(t, "Fizzel Cola 330ml", barcode)
	shows(t, "gtin="+barcode, sixPack)
	assert.Contains(t, single.review().Reason, "pack size")
	shows(t, "gtin="+barcode, single, open(t, "Fizzel Cola, 330 ml can", barcode))
}
