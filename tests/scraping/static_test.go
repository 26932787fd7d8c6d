package scraping_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/api"
	"lowtide/shared/client"
	"lowtide/shared/crawl"
	"lowtide/shared/offer"
	"lowtide/tests/rig"
)

func TestAPagedShop(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared)
	s.stock("/c/kettles", "?page=2", "a=10.00", "b=20.00", "c=30.00")
	s.stock("/c/kettles?page=2", "", "c=30.00", "d=40.00", "e=50.00")
	s.stock("/c/teapots", "", "f=60.00", "g=70.00", "h=80.00")
	s.answer("/p/e", http.StatusNotFound)

	run := s.first("categories: [SITE/c/kettles, SITE/c/teapots]")
	is(t, run, crawl.Done, 8, 7, 1)
	assert.Equal(t, s.url+"/p/e", run.Failures[0].URL)
	assert.Len(t, s.paths(isCrawl), 11, "each page once")
	assert.Equal(t, "Lowtide/1.0 (price comparison bot; +https://prices.example/bot)", s.requests(anyVisit)[0].header.Get("User-Agent"))
	assert.WithinDuration(t, run.StartedAt.Add(24*time.Hour), s.status(t).NextRunAt, time.Minute)
	before := s.shows("a", "10.00")
	assert.Equal(t, []string{"A", s.title("a"), s.url + "/p/a"}, []string{before.SKU, before.Title, before.URL})

	s.sell("b", "18.00")
	// This page has no ETag, so only its hash can tell that it is the same.
	s.handle("/p/d", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, productPage(s.title("d"), "D", "40.00")) })
	run = s.scrape("--category", "kettles")
	is(t, run, crawl.Done, 5, 4, 1)
	assert.Equal(t, []int{6, 5}, []int{run.Pages, run.Unchanged})
	assert.NotEmpty(t, s.requests(func(v visit) bool { return v.path == "/p/a" && v.header.Get("If-None-Match") != "" }))
	s.shows("b", "18.00")
	rig.Eventually(t, func(t *assert.CollectT) {
		after := s.offers(t, "a")[0]
		assert.True(t, after.ObservedAt.After(before.ObservedAt), "an unchanged page keeps its offer fresh")
		assert.Equal(t, before.Version, after.Version)
	})
	assert.Regexp(t, `SEEN +MATCHED +FAILED.*\n\S+ +done +8 +7 +1 `, shared.Run(t, "scrape", "--retailer", s.ID))
	_, complaint, _ := shared.Try("scrape", "--retailer", s.ID, "--category", "shoes")
	assert.Contains(t, complaint, `no category has "shoes"`)
}

func TestTheManualsShopWorks(t *testing.T) {
	t.Parallel()
	manual, err := os.ReadFile(filepath.Join(rig.Root, "docs", "scraping.md"))
	require.NoError(t, err)
	blocks := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(string(manual), 2)
	s := newSite(t, shared)
	s.put("/c/kettles", `<div class="card"><a class="more" href="/p/a"><b>Kettle</b></a></div>`)
	s.put("/p/a", `<h1>`+s.title("a")+`</h1><div id="buy"><i class="ours">12.50</i><i>99.00</i><button data-ean="`+rig.Barcode()+`"></button></div>`)
	s.stock("/c/toasters", "")
	text := strings.NewReplacer("retailer: acme\n", "", "https://www.acme.example", "SITE").Replace(blocks[0][1] + blocks[1][1])
	shared.Run(t, "scrape", "add", s.file(text))
	assert.Equal(t, 1, s.ended().Matched)
	assert.Len(t, s.shows("a", "12.50").GTIN, 14)
}

func TestACategoryAloneGivesOffers(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared)
	s.list("/c/all", "?page=2", "a=10.00", "b=20.00", "c=30.00")
	// Like many shops, this one answers every page past the end with the last.
	for page := 2; page < 9; page++ {
		s.stock(fmt.Sprint("/c/all?page=", page), fmt.Sprint("?page=", page+1), "d=40.00", "e=50.00", "f=60.00")
	}
	is(t, s.first("categories: [SITE/c/all]\ncategory_only: true"), crawl.Done, 6, 6, 0)
	assert.Equal(t, []string{"/c/all", "/c/all?page=2", "/c/all?page=3"}, s.paths(isCrawl))
	o := s.shows("e", "50.00")
	assert.Equal(t, []any{s.title("e"), s.url + "/p/e", offer.InStock}, []any{o.Title, o.URL, o.Availability})
}

func TestAThingIsBackInStockWhenItsPageStopsSayingSoldOut(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared)
	page := productPage(s.title("a"), "A", "10.00")
	s.put("/p/a", strings.Replace(page, "InStock", "OutOfStock", 1))
	s.first("products: [SITE/p/a]")
	assert.Equal(t, offer.OutOfStock, s.shows("a", "10.00").Availability)
	s.put("/p/a", strings.Replace(page, `, "availability": "https://schema.org/InStock"`, "", 1))
	s.scrape()
	rig.Eventually(t, func(t *assert.CollectT) { assert.Equal(t, offer.InStock, s.offers(t, "a")[0].Availability) })
}

func TestSitemaps(t *testing.T) {
	t.Parallel()
	s, stranger := newSite(t, shared), newSite(t, shared)
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	fmt.Fprintf(writer, `<?xml version="1.0"?><urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"><url><loc> %s/p/a </loc></url>
		<url><loc>%[1]s/p/about-us</loc></url><url><loc>%[1]s/blog/1</loc></url><url><loc>%s/p/a</loc></url></urlset>`, s.url, stranger.url)
	require.NoError(t, writer.Close())
	s.put("/robots.txt", "Sitemap: SITE/index.xml")
	s.put("/index.xml", `<sitemapindex><sitemap><loc>SITE/1.xml.gz</loc></sitemap><sitemap><loc>SITE/2.txt</loc></sitemap><sitemap><loc>SITE/index.xml</loc></sitemap></sitemapindex>`)
	s.put("/1.xml.gz", packed.String())
	s.put("/2.txt", "SITE/p/b\r\nSITE/p/a\r\n")
	s.put("/p/about-us", "<h1>About us</h1><p>We have sold kettles since 1921.</p>")
	s.sell("a", "10.00")
	s.sell("b", "20.00")

	is(t, s.first("sitemaps: [SITE/robots.txt]\ninclude: /p/"), crawl.Done, 2, 2, 0)
	s.shows("b", "20.00")
	assert.NotContains(t, s.paths(anyVisit), "/blog/1")
	assert.Empty(t, stranger.paths(anyVisit), "one shop's terms permit nothing at another")
}

func TestEvidenceIsKeptCitedAndExpired(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared)
	s.sell("a", "100.00")
	s.first("products: [SITE/p/a]")
	s.sell("a", "1.00")
	s.scrape()

	var key string
	require.NoError(t, shared.Database(t).QueryRow(t.Context(), `SELECT hold->>'RawHTMLKey' FROM listings WHERE retailer_id = $1`, s.ID).Scan(&key))
	assert.Equal(t, productPage(s.title("a"), "A", "1.00"), shared.Run(t, "scrape", "page", key))
	stored, err := os.ReadFile(filepath.Join(shared.Data, "s3", key))
	require.NoError(t, err)
	assert.Equal(t, "application/x-gzip", http.DetectContentType(stored))
	_, complaint, _ := shared.Try("scrape", "page", "pages/../incoming/x")
	assert.Contains(t, complaint, "no page is stored")

	s.sql(`UPDATE crawl_evidence SET stored_at = now() - interval '31 days' WHERE key LIKE 'pages/' || $1 || '/%'`)
	rig.Eventually(t, func(t *assert.CollectT) { assert.NoFileExists(t, filepath.Join(shared.Data, "s3", key)) })
}

func TestAChangedLayoutIsDriftAndDelistsNothing(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared)
	s.stock("/c/all", "?page=2", "a=10.00", "b=20.00", "c=30.00")
	s.stock("/c/all?page=2", "", "d=40.00", "e=50.00", "f=60.00", "g=70.00")
	is(t, s.first("categories: [SITE/c/all]\ncategory_only: true"), crawl.Done, 7, 7, 0)

	s.list("/c/all", "", "a=10.00", "b=20.00", "c=30.00")
	run := s.scrape()
	is(t, run, crawl.Drift, 3, 3, 0)
	assert.Contains(t, run.Problem, "only 3 listings were found, where 7 are usual")

	const redesign = `<h1>Our new look</h1><p>Browse the range in our app, with thousands of things for the kitchen.</p>`
	s.put("/c/all", redesign)
	run = s.scrape()
	is(t, run, crawl.Drift, 0, 0, 1)
	assert.Equal(t, redesign, shared.Run(t, "scrape", "page", run.Failures[0].HTMLKey))
	status := s.status(t)
	assert.Contains(t, status.Trouble(), "drift: no listings were found")
	told, _, _ := shared.Try("status")
	assert.Contains(t, told, s.ID)
	assert.Equal(t, offer.InStock, s.shows("g", "70.00").Availability)
}

func TestARunGoesOnWhereItsWorkerStopped(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared)
	s.stock("/c/all", "", "a=10.00", "b=20.00", "c=30.00")
	reached := make(chan struct{})
	s.handle("/p/b", func(_ http.ResponseWriter, r *http.Request) { close(reached); <-r.Context().Done() })
	s.add("categories: [SITE/c/all]\ntimeout: 1m")
	<-reached
	s.sell("b", "20.00")
	s.sql(`UPDATE crawl_shops SET claim = claim + 1, claimed_until = now() WHERE retailer_id = $1`)

	is(t, s.ended(), crawl.Done, 3, 3, 0)
	assert.Equal(t, []string{"/c/all", "/p/a", "/p/b", "/p/c", "/p/b"}, s.paths(isCrawl))
}

func TestAShopThatIsDownStopsNoOther(t *testing.T) {
	t.Parallel()
	down, up := newSite(t, shared), newSite(t, shared)
	down.answer("/robots.txt", http.StatusServiceUnavailable)
	up.stock("/c/upordown", "", "a=10.00", "b=20.00", "c=30.00")
	down.add("categories: [SITE/c/upordown]")
	up.add("categories: [SITE/c/upordown]")

	runs := rig.Call[api.List[crawl.Run]](t, shared, "POST /admin/crawls", api.NewCrawl{Category: "upordown"})
	assert.Len(t, runs.Data, 2)
	is(t, up.ended(), crawl.Done, 3, 3, 0)
	run := down.ended()
	is(t, run, crawl.Failed, 0, 0, 1)
	assert.Contains(t, run.Problem, "robots.txt: the site answered 503")
	assert.Equal(t, []string{"/robots.txt"}, slices.Compact(down.paths(anyVisit)))
}

func TestEndlessHugeAndSlowPagesEnd(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared)
	s.sell("fine", "10.00")
	s.redirect("/p/loop", "/p/loop")
	s.handle("/p/slow", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "<html>")
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	run := s.first("products: [SITE/p/slow, SITE/p/loop, SITE/p/fine]\ntimeout: 1s")
	is(t, run, crawl.Done, 3, 1, 2)
	assert.Contains(t, fmt.Sprint(run.Failures), "no whole answer came within 1s")
	assert.Contains(t, fmt.Sprint(run.Failures), "redirects more than 10 times")

	s = newSite(t, shared)
	s.handle("/p/endless", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		for packer, err := gzip.NewWriter(w), error(nil); err == nil; err = packer.Flush() {
			_, _ = packer.Write(make([]byte, 1<<20))
			_ = http.NewResponseController(w).Flush()
		}
	})
	s.handle("/c/endless", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `<li><a href="/p/%s">Kettle</a><b>$10.00</b></li><a rel="next" href="?%[1]sx">Next</a>`, "k"+r.URL.RawQuery)
	})
	run = s.first("products: [SITE/p/endless]\ncategories: [SITE/c/endless]\ncategory_only: true\nmax_pages: 9\nselectors: {category: {item: li, price: b}}")
	assert.Contains(t, fmt.Sprint(run.Failures), "larger than 16 MB")
	assert.Equal(t, 9, run.Queued)
	assert.Contains(t, run.Problem, "max_pages left out")
}

func TestADescriptionIsCheckedAndNeedsTheAdmin(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared)
	const terms = "terms: {allow_crawling: true, basis: agreed}\n"
	for text, complaint := range map[string]string{
		"products: [SITE/p/a]": "only if its terms allow",
		"products: [SITE/p/a]\nterms: {allow_crawling: false, basis: they said no}": "only if its terms allow",
		terms:                                  "under categories, sitemaps or products",
		terms + "products: [shop.example/p/a]": "starts with https://",
		terms + "products: [SITE]\ninclude: \"a\\0\"":                   "has a NUL character",
		terms + "products: [SITE]\nrobots: false":                       `unknown field "robots"`,
		terms + "products: [SITE]\nselectors: {product: {price: '[['}}": "product.price",
	} {
		_, said, err := shared.Try("scrape", "add", s.file(text))
		require.Error(t, err)
		assert.Contains(t, said, complaint)
	}
	_, said, _ := shared.Try("scrape", "--retailer", s.ID)
	assert.Contains(t, said, "is not set up for scraping")
	assert.Empty(t, s.paths(anyVisit))
	_, err := client.Call[any](t.Context(), client.Client{URL: shared.Admin().URL}, "POST /admin/crawls", api.NewCrawl{})
	assert.True(t, client.HasStatus(err, http.StatusUnauthorized))
}
