package scraping_test

import (
	"fmt"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/crawl"
	"lowtide/tests/rig"
)

// listings returns the shop's, but for delisted ones, as "SKU=cents".
func (s *site) listings() []string {
	rows, _ := s.lowtide.Database(s.t).Query(s.t.Context(),
		`SELECT sku || '=' || price FROM listings WHERE retailer_id = $1 AND availability <> 'delisted' ORDER BY price`, s.ID)
	all, err := pgx.CollectRows(rows, pgx.RowTo[string])
	require.NoError(s.t, err)
	return all
}

func (s *site) ageFeed() {
	s.sql(`UPDATE listings SET seen_at = seen_at - interval '3 days', stated_at = stated_at - interval '3 days', stale_at = stale_at - interval '3 days'
		WHERE retailer_id = $1 AND source = 'feed'`)
}

func TestAFreshFeedIsLeftAloneAndAStaleOneTakenOver(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared)
	s.stock("/c/all", "", "a=10.00", "b=20.00", "c=30.00")
	s.feed("feed-1,The feed's kettle,SITE/p/a?utm_source=feed,11.00,")

	run := s.first("categories: [SITE/c/all]")
	is(t, run, crawl.Done, 3, 2, 0)
	assert.Equal(t, 1, run.Covered)
	assert.NotContains(t, s.paths(isCrawl), "/p/a")

	s.ageFeed()
	is(t, s.scrape(), crawl.Done, 3, 3, 0)
	assert.Equal(t, []string{"feed-1=1000", "B=2000", "C=3000"}, s.listings())
	assert.Equal(t, "The feed's kettle", s.shows("a", "10.00").Title)
}

func TestAFeedRowTakesOverTheScrapeOfItsPage(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared)
	s.sell("a", "10.00")
	s.sell("b", "20.00")
	s.first("products: [SITE/p/a, SITE/p/b]")
	scraped := s.shows("a", "10.00")

	s.feed("feed-1,Kettle,SITE/p/a,11.00,\nB-XL,Teapot XL,SITE/p/b,22.00,\nB,Teapot,SITE/p/b,21.00,")
	assert.Equal(t, []string{"feed-1=1100", "B=2100", "B-XL=2200"}, s.listings())
	assert.Equal(t, scraped.ListingID, s.shows("a", "11.00").ListingID)
	assert.Equal(t, 3, s.scrape().Covered)
}

func TestVariantsStayApartAndFindTheirFeedRows(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared)
	small, large := rig.Barcode(), rig.Barcode()
	variant := func(size, barcode, price string) string {
		return fmt.Sprintf(`{"@type": "Product", "name": "Apron %s", "size": %[1]q, "sku": "page-%[1]s", "gtin13": %q,
			"offers": {"@type": "Offer", "price": %q, "priceCurrency": "USD"}}`, size, barcode, price)
	}
	s.put("/p/apron", `<script type="application/ld+json">{"@type": "ProductGroup", "name": "Apron", "hasVariant": [`+
		variant("S", small, "10.00")+","+variant("L", large, "12.00")+`]}</script><h1>Apron</h1>`)
	is(t, s.first("products: [SITE/p/apron]"), crawl.Done, 2, 2, 0)
	assert.Equal(t, []string{"page-S=1000", "page-L=1200"}, s.listings())

	s.feed("feed-L,Apron L,SITE/p/apron,13.00," + large)
	s.ageFeed()
	is(t, s.scrape(), crawl.Done, 2, 2, 0)
	assert.Equal(t, []string{"page-S=1000", "feed-L=1200"}, s.listings())
}

func TestASKUThatEveryPageShowsMergesNothing(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared)
	for name, price := range map[string]string{"a": "10.00", "b": "11.00", "c": "12.00"} {
		s.put("/p/"+name, productPage(s.title(name), "10001", price))
	}
	s.first("products: [SITE/p/a, SITE/p/b, SITE/p/c]")
	is(t, s.scrape(), crawl.Done, 3, 3, 0)
	assert.Equal(t, []string{"10001=1000", "=1100", "=1200"}, s.listings())
}

func TestARenamedProductKeepsItsListingAndASuccessorGetsItsOwn(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared)
	s.stock("/c/all", "", "a=10.00", "b=20.00", "c=30.00")
	s.first("categories: [SITE/c/all]")
	renamed := s.shows("a", "10.00")

	s.list("/c/all", "", "new-a=11.00", "b=20.00", "c=30.00")
	s.put("/p/new-a", productPage(s.title("new-a"), "A", "11.00"))
	s.put("/p/b2", productPage(s.title("b"), "B2", "25.00"))
	s.redirect("/p/b", "/p/b2")
	is(t, s.scrape(), crawl.Done, 3, 3, 0)
	assert.Equal(t, []string{"A=1100", "B=2000", "B2=2500", "C=3000"}, s.listings())
	assert.Equal(t, renamed.ListingID, s.shows("new-a", "11.00").ListingID)
}
