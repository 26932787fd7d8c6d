package scraping_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/api"
	"lowtide/shared/link"
	"lowtide/tests/rig"
)

// awaitChecks waits until the shop has that many links, and none is due.
func (s *site) awaitChecks(links int) {
	database := s.lowtide.Database(s.t)
	rig.Eventually(s.t, func(t *assert.CollectT) {
		var checked int
		require.NoError(t, database.QueryRow(s.t.Context(), `SELECT count(*) FROM links WHERE retailer_id = $1 AND due_at > now()`, s.ID).Scan(&checked))
		assert.Equal(t, links, checked)
	})
}

// brisk spares a test the default second between link checks, with a description that is never acted on.
func (s *site) brisk() {
	s.sql(`INSERT INTO crawl_shops (retailer_id, definition, paused) VALUES ($1, jsonb_build_object('retailer', $1::text, 'requests_per_second', 100), true)`)
}

func (s *site) dead() map[string]string {
	reasons := map[string]string{}
	for _, l := range rig.RunJSON[api.List[link.Dead]](s.t, s.lowtide, "link", "list", "--retailer", s.ID).Data {
		reasons[l.URL[len(s.url):]] = l.Reason
	}
	return reasons
}

func TestWhichAnswersMakeALinkDead(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared)
	s.brisk()
	s.put("/", "Welcome")
	s.sell("fine", "10.00")
	s.answer("/p/gone", http.StatusGone)
	s.answer("/p/closed", http.StatusForbidden)
	s.answer("/p/broken", http.StatusInternalServerError)
	s.redirect("/p/home", "/")
	s.redirect("/p/moved", "/p/fine")
	var rows string
	for i, page := range []string{"fine?utm_source=feed", "missing", "gone", "closed", "broken", "home", "moved", "paid?aff_id=7"} {
		rows += fmt.Sprintf("%d,%s,SITE/p/%s,10.00,%s\n", i, s.title(page), page, rig.Barcode())
	}
	s.feed(rows + "reserved,Anvil," + s.Link("a") + ",10.00,")
	s.awaitChecks(7)
	gone := map[string]string{"/p/missing": "the site answered 404 Not Found", "/p/gone": "the site answered 410 Gone", "/p/home": "it redirects to the home page"}
	assert.Equal(t, gone, s.dead())
	assert.Equal(t, []string{"/", "/p/broken", "/p/closed", "/p/fine", "/p/gone", "/p/home", "/p/missing", "/p/moved", "/robots.txt"},
		slices.Compact(slices.Sorted(slices.Values(s.paths(anyVisit)))))

	s.sql(`UPDATE links SET failing_since = failing_since - interval '73 hours', failures = 2 * failures WHERE retailer_id = $1`)
	shared.Run(t, "link", "check", "--retailer", s.ID, "--all")
	s.awaitChecks(7)
	gone["/p/broken"] = "the site answered 500 Internal Server Error"
	assert.Equal(t, gone, s.dead())
}

func TestADeadLinkLeavesComparisonsAndAlertsAndComesBack(t *testing.T) {
	t.Parallel()
	s, rival, barcode := newSite(t, shared), shared.Shop(t, "US"), rig.Barcode()
	s.brisk()
	s.sell("a", "10.00")
	rival.Push("id,title,link,price,gtin\nr,Kettle,LINK/a,12.00," + barcode)
	s.feed("a,Kettle,SITE/p/a,10.00," + barcode)
	s.awaitChecks(1)
	bestIs := func(retailer string, offers int) {
		rig.Eventually(t, func(t *assert.CollectT) {
			answer := rival.Compare(t, "a")
			assert.Equal(t, retailer, answer.Best.Retailer)
			assert.Len(t, answer.Offers, offers)
		})
	}
	bestIs(s.ID, 2)

	s.answer("/p/a", http.StatusNotFound)
	shared.Run(t, "link", "check", "--retailer", s.ID, "--all")
	bestIs(rival.ID, 1)

	// An alert that the rival meets is fired in a window that has passed over the other.
	database, product := shared.Database(t), fmt.Sprint(rival.Compare(t, "a").Product.ID)
	alert := func(target string) {
		rig.Call[any](t, shared, "POST /alerts", map[string]string{"product_id": product, "target_price": target, "currency": "USD", "email": s.ID + target + "@shopper.example"})
	}
	firedAre := func(count int) {
		rig.Eventually(t, func(c *assert.CollectT) {
			var fired int
			require.NoError(c, database.QueryRow(t.Context(), `SELECT count(fired_at) FROM alerts WHERE product_id = $1::text::bigint`, product).Scan(&fired))
			assert.Equal(c, count, fired)
		})
	}
	alert("10.50")
	s.feed("a,Kettle,SITE/p/a,9.50," + barcode)
	alert("12.00")
	firedAre(1)
	bestIs(rival.ID, 1)

	s.sell("a", "9.50")
	shared.Run(t, "link", "check", "--retailer", s.ID)
	bestIs(s.ID, 2)
	firedAre(2)

	// A new address needs no check to be believed.
	s.answer("/p/a", http.StatusNotFound)
	shared.Run(t, "link", "check", "--retailer", s.ID, "--all")
	bestIs(rival.ID, 1)
	s.sell("new", "9.50")
	s.feed("a,Kettle,SITE/p/new,9.50," + barcode)
	bestIs(s.ID, 2)
}

func TestBestOffersAreCheckedFirstAndOnlyWithPermission(t *testing.T) {
	t.Parallel()
	s, unasked, rival := newSite(t, shared), newSite(t, shared), shared.Shop(t, "US")
	unasked.Send(unasked.Event("a", "10.00", time.Now(), rig.Fields{"product_url": unasked.url + "/p/a"}))
	beaten, leading := rig.Barcode(), rig.Barcode()
	rival.Push("id,title,link,price,gtin\n1,Anvil,LINK/1,12.00," + beaten + "\n2,Bellows,LINK/2,12.00," + leading)
	s.feed("1,Anvil,SITE/p/beaten,13.00," + beaten + "\n2," + s.title("sole") + ",SITE/p/sole,10.00,\n3,Bellows,SITE/p/leading,11.00," + leading)
	s.awaitChecks(3)
	assert.Equal(t, []string{"/robots.txt", "/p/leading", "/p/sole", "/p/beaten"}, s.paths(anyVisit))
	assert.Empty(t, unasked.paths(anyVisit))
}

func TestAPageThatTheCrawlerFindsGoneLeavesComparisons(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared)
	s.stock("/c/all", "", "a=10.00", "b=20.00", "c=30.00")
	s.first("categories: [SITE/c/all]")
	s.awaitChecks(3)
	s.put("/", productPage("Today's offer", "Z", "15.00"))
	s.redirect("/p/b", "/")
	assert.Equal(t, 1, s.scrape().Failed)
	rig.Eventually(t, func(t *assert.CollectT) { assert.Empty(t, s.offers(t, "b")) })
}
