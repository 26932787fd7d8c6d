package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/api"
	"lowtide/shared/match/grouping"
	"lowtide/shared/review"
	"lowtide/tests/rig"
)

func TestAnOperatorReviewsByKeyboard(t *testing.T) {
	t.Parallel()
	p := newPerson(t, site())
	p.signIn(demo.Admin().Token)
	p.sees(".rows", "price-pipeline")
	p.audit()
	read[bool](p, p, `window.fetch = () => Promise.reject(new Error("down")); true`)
	p.sees("[role=alert]", "out of date")

	p.finds("/operator/matches", "h2", "Are these the same product?")
	assert.NotEmpty(t, p.text(t, ".titles mark"))
	p.audit()
	products := read[[]string](p, p, `[...document.querySelectorAll(".sides a[href*=products]")].map(a => a.href.split("/").pop())`)
	together := func() bool {
		productOf := func(id string) int64 { return rig.Call[api.Product](t, demo, "GET /products/"+id, nil).ID }
		return productOf(products[0]) == productOf(products[1])
	}
	p.press("y")
	assert.True(t, together())
	p.press("u")
	assert.False(t, together())
	pair := p.text(t, ".titles")
	p.press("s")
	assert.NotEqual(t, pair, p.text(t, ".titles"))
	p.press("n")
	p.sees("[role=status]", "Kept apart")
	p.follow("Products")
	p.sees(".rows", "Kept product")
	p.audit()

	var scraped review.Item
	rig.Eventually(t, func(t *assert.CollectT) {
		for _, item := range rig.Call[api.List[review.Item]](t, demo, "GET /admin/reviews?kind=price", nil).Data {
			if item.Retailer == "demo-driftwood" && item.RawHTMLKey != "" {
				scraped = item
			}
		}
		assert.NotZero(t, scraped.ID)
	})
	p.finds("/operator/prices?review="+scraped.ID, "#history", "Held price")
	assert.Equal(t, scraped.Price, p.text(t, "#evidence mark"))
	p.audit()
	p.press("n")
	p.sees(".notice.good", "$"+scraped.Price+" at demo-driftwood is rejected")
}

func TestAnOperatorMergesSplitsAndSetsUp(t *testing.T) {
	t.Parallel()
	one, other := demo.Shop(t, "US"), demo.Shop(t, "US")
	one.Push("id,title,link,price\na,Copper Funnel,LINK/a,10.00 USD\n")
	other.Push("id,title,link,price\na,Wide Pouring Cone,LINK/a,11.00 USD\n")
	p := newPerson(t, site())
	p.signIn(demo.Admin().Token)
	p.finds("/operator/products?q=copper+funnel", ".rows", "Copper Funnel")
	p.follow("Copper Funnel")
	p.fill("into", site()+pageOf(t, other))
	p.press("\r")
	assert.Len(t, one.Compare(t, "a").Offers, 2)
	p.audit()
	p.click("label", "Copper Funnel")
	p.follow("Split off")
	assert.Len(t, one.Compare(t, "a").Offers, 1)
	p.press("u")
	assert.Len(t, rig.Call[api.List[grouping.Listing]](t, demo, fmt.Sprintf("GET /admin/products/%d/listings", one.Compare(t, "a").Product.ID), nil).Data, 2)

	p.follow("Retailers")
	p.fill("id", "aaa-corner")
	p.fill("country", "de")
	p.follow("Add retailer")
	p.sees(".rows", "DE · EUR")
	p.audit()
	p.follow("New key")
	p.follow("Make key")
	p.audit()
	s := newScript(t, site())
	s.signIn(p.text(t, ".secret"))
	assert.Equal(t, []string{"aaa-corner"}, s.ask("GET /retailer", nil).texts(t, ".who"))

	p.follow("Sources")
	p.audit()
	p.follow("Run now")
	p.sees(".notice", "is being polled")
	one.Send(`{"retailer_id": "` + one.ID + `", "price": "a lot"}`)
	p.finds("/operator/dead-letters", "pre", "a lot")
	p.audit()
	stale := newScript(t, site())
	discard := url.Values{"guard": {stale.signIn(demo.Admin().Token)}, "do": {"discard"}, "shown": {"1"}, "digest": {"of other letters"}}
	assert.Equal(t, http.StatusConflict, stale.ask("POST /operator/dead-letters", discard).status)
	p.follow("Replay these")
	p.sees(".notice", "sent to the pipeline again")
}

func TestARetailerTriesAFeedUploadsItAndSeesWhereItStands(t *testing.T) {
	t.Parallel()
	assert.Contains(t, demo.Banner, filepath.Join(demo.Data, "retailer-key"))
	p := newPerson(t, site())
	choose := func(file string) {
		p.open("/retailer")
		p.do(chromedp.SetUploadFiles(chromedp.CSS("[type=file]"), []string{file}))
	}
	p.signIn(demoFile(t, "retailer-key"))
	p.finds("/retailer", ".rows", "Done")
	p.audit()

	choose(filepath.Join(demo.Data, "admin-token"))
	p.follow("Dry run")
	p.sees(".notice", "would be refused")
	choose(filepath.Join(demo.Data, "sample-feed.csv"))
	p.follow("Dry run")
	p.sees(".problems", "Row 13:")
	p.audit()
	choose(filepath.Join(demo.Data, "sample-feed.csv"))
	assert.Equal(t, 1, p.count(".rows li"), "a dry run is no upload")

	p.leave(func() { p.click("button", "Upload") })
	p.sees("h1", "sample-feed.csv Done")
	p.sees(".problems", "Row 13:")
	p.audit()
	report := read[string](p, p, `location.pathname`)
	assert.Contains(t, read[string](p, p, `fetch(document.querySelector("a[href$=csv]").href).then(r => r.text())`), "from ")
	p.follow("Your prices")
	p.sees(".standings", "dearer")
	p.audit()

	rival := newScript(t, site())
	rival.signIn(keyOf(t, demo.Shop(t, "US")).Secret)
	for _, path := range []string{report, report + "/rejected.csv"} {
		assert.Equal(t, http.StatusNotFound, rival.ask("GET "+path, nil).status)
	}
}

func TestStandingsCountShippingAndOnlyRivalsThatCouldBeBest(t *testing.T) {
	t.Parallel()
	own, rival, codes := demo.Shop(t, "US"), demo.Shop(t, "US"), []any{rig.Barcode(), rig.Barcode(), rig.Barcode()}
	const header = "id,title,link,price,shipping,availability,gtin\n"
	own.Push(header + fmt.Sprintf("a,Awl,LINK/a,10.00 USD,3.00 USD,in_stock,%s\nb,Brace,LINK/b,20.00 USD,0.00 USD,in_stock,%s\nc,Chisel,LINK/c,30.00 USD,0.00 USD,in_stock,%s\n", codes...))
	rival.Push(header + fmt.Sprintf("a,Awl,LINK/a,11.00 USD,0.00 USD,in_stock,%s\nb,Brace,LINK/b,19.00 USD,1.50 USD,in_stock,%s\nc,Chisel,LINK/c,25.00 USD,0.00 USD,out_of_stock,%s\n", codes...))
	s := newScript(t, site())
	s.signIn(keyOf(t, own).Secret)
	rig.Eventually(t, func(t *assert.CollectT) {
		page := s.ask("GET /retailer/prices", nil)
		require.Equal(t, "Awl Chisel Brace", strings.Join(page.texts(t, ".standings h3"), " "))
		assert.Equal(t, []string{"$2.00 dearer", "Only you", "$0.50 cheaper"}, page.texts(t, ".amount .tag"))
	})
}
