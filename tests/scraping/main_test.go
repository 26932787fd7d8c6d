// Package scraping_test crawls shops that the tests serve on loopback.
package scraping_test

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/api"
	"lowtide/shared/compare"
	"lowtide/shared/crawl"
	"lowtide/tests/rig"
)

const allowLoopback = "LOWTIDE_ALLOW_NETWORKS=127.0.0.1/32"

var shared = &rig.Lowtide{Settings: []string{allowLoopback, "LOWTIDE_ALERT_WINDOW=1s", "LOWTIDE_CRAWLER_CONTACT=https://prices.example/bot"}}

func TestMain(m *testing.M) { rig.Main(m, shared) }

// site is a retailer with a web site, whose pages a test can change.
type site struct {
	*rig.Shop
	t       *testing.T
	lowtide *rig.Lowtide
	url     string

	mutex  sync.Mutex
	pages  map[string]http.HandlerFunc
	visits []visit
}

type visit struct {
	path   string
	at     time.Time
	header http.Header
}

func newSite(t *testing.T, lowtide *rig.Lowtide) *site {
	s := &site{Shop: lowtide.Shop(t, "US"), t: t, lowtide: lowtide, pages: map[string]http.HandlerFunc{}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mutex.Lock()
		s.visits = append(s.visits, visit{r.URL.RequestURI(), time.Now(), r.Header})
		page := s.pages[r.URL.RequestURI()]
		if page == nil {
			page = s.pages[r.URL.Path]
		}
		s.mutex.Unlock()
		if page == nil {
			page = http.NotFound
		}
		page(w, r)
	}))
	// It is never closed, or the next server on its port would get this one's link checks and back-off.
	s.url = server.URL
	return s
}

func (s *site) handle(path string, page http.HandlerFunc) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.pages[path] = page
}

// put serves a text with an ETag. In it, SITE stands for the site's address.
func (s *site) put(path, text string) {
	text = strings.ReplaceAll(text, "SITE", s.url)
	s.handle(path, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("ETag", fmt.Sprintf(`"%x"`, crc32.ChecksumIEEE([]byte(text))))
		http.ServeContent(w, r, r.URL.Path, time.Time{}, strings.NewReader(text))
	})
}

func (s *site) answer(path string, status int) {
	s.handle(path, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) })
}

func (s *site) redirect(path, target string) {
	s.handle(path, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, target, http.StatusFound) })
}

// requests returns those so far that a filter wants.
func (s *site) requests(wanted func(visit) bool) []visit {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.DeleteFunc(slices.Clone(s.visits), func(v visit) bool { return !wanted(v) })
}

func anyVisit(visit) bool { return true }

// isCrawl tells the crawler's requests for pages from link checks, which accept anything.
func isCrawl(v visit) bool { return v.header.Get("Accept") != "" }

func (s *site) paths(wanted func(visit) bool) (paths []string) {
	for _, v := range s.requests(wanted) {
		paths = append(paths, v.path)
	}
	return paths
}

// title is one that no other test's product has.
func (s *site) title(name string) string { return "Kettle " + name + " " + s.ID }

// sell serves a product's page, whose SKU is its name in capitals.
func (s *site) sell(name, price string) {
	s.put("/p/"+name, productPage(s.title(name), strings.ToUpper(name), price))
}

func productPage(title, sku, price string) string {
	return fmt.Sprintf(`<!DOCTYPE html><title>%s</title><script type="application/ld+json">{"@type": "Product", "name": %[1]q, "sku": %q,
		"offers": {"@type": "Offer", "price": %q, "priceCurrency": "USD", "availability": "https://schema.org/InStock"}}</script><h1>%[1]s</h1><p>$%[3]s</p>`, title, sku, price)
}

// list serves a category page of "name=price" tiles.
func (s *site) list(path, next string, tiles ...string) {
	html := `<!DOCTYPE html><title>Kettles</title><h1>Kettles</h1><ul class="products">`
	for _, tile := range tiles {
		name, price, _ := strings.Cut(tile, "=")
		html += fmt.Sprintf(`<li class="product"><a href="../p/%s"><img src="/i/%[1]s.jpg"><h2>%s</h2></a><span class="price">$%s</span></li>`, name, s.title(name), price)
	}
	if html += "</ul>"; next != "" {
		html += `<a rel="next" href="` + next + `">Next</a>`
	}
	s.put(path, html)
}

// stock serves a category page and its products' pages.
func (s *site) stock(path, next string, tiles ...string) {
	s.list(path, next, tiles...)
	for _, tile := range tiles {
		name, price, _ := strings.Cut(tile, "=")
		s.sell(name, price)
	}
}

func (s *site) file(text string) string {
	path := filepath.Join(s.t.TempDir(), "shop.yaml")
	require.NoError(s.t, os.WriteFile(path, []byte("retailer: "+s.ID+"\n"+strings.ReplaceAll(text, "SITE", s.url)), 0o600))
	return path
}

// add has the site scraped, briskly, until the test ends.
func (s *site) add(text string) {
	s.lowtide.Run(s.t, "scrape", "add", s.file("terms: {allow_crawling: true, basis: the test owns it}\nrequests_per_second: 100\n"+text))
	s.t.Cleanup(func() { _, _, _ = s.lowtide.Try("scrape", "remove", s.ID) })
}

// first is add, and returns the run that the schedule then starts.
func (s *site) first(text string) crawl.Run {
	s.add(text)
	return s.ended()
}

func (s *site) status(t require.TestingT) crawl.Status {
	return rig.Call[crawl.Status](t, s.lowtide, "GET /admin/shops/"+s.ID, nil)
}

func (s *site) ended() crawl.Run {
	rig.Eventually(s.t, func(t *assert.CollectT) { assert.NotNil(t, s.status(t).LastRun) })
	return *s.status(s.t).LastRun
}

// scrape runs the command, whose exit code must say whether all went well.
func (s *site) scrape(flags ...string) crawl.Run {
	stdout, stderr, err := s.lowtide.Try(append([]string{"scrape", "--retailer", s.ID, "--json"}, flags...)...)
	var runs api.List[crawl.Run]
	require.NoError(s.t, json.Unmarshal([]byte(stdout), &runs), stderr)
	require.Len(s.t, runs.Data, 1)
	assert.Equal(s.t, runs.Data[0].Outcome == crawl.Done, err == nil, stderr)
	return runs.Data[0]
}

// is checks a run's outcome, and its listings seen, matched and failed.
func is(t *testing.T, run crawl.Run, outcome crawl.Outcome, seen, matched, failed int) {
	t.Helper()
	require.Equal(t, []any{outcome, seen, matched, failed}, []any{run.Outcome, run.Seen, run.Matched, run.Failed}, "%+v", run)
}

func (s *site) offers(t require.TestingT, name string) []compare.Offer {
	return rig.Call[compare.Answer](t, s.lowtide, "GET /compare?url="+url.QueryEscape(s.url+"/p/"+name), nil).Offers
}

// shows waits until a page's product has one offer, at a price.
func (s *site) shows(name, price string) (o compare.Offer) {
	s.t.Helper()
	rig.Eventually(s.t, func(t *assert.CollectT) {
		offers := s.offers(t, name)
		require.Len(t, offers, 1)
		o = offers[0]
		assert.Equal(t, &price, o.Price)
	})
	return o
}

// feed pushes rows in which SITE stands for the site's address.
func (s *site) feed(rows string) {
	s.Push("id,title,link,price,gtin\n" + strings.ReplaceAll(rows, "SITE", s.url))
}

func (s *site) sql(statement string) {
	_, err := s.lowtide.Database(s.t).Exec(s.t.Context(), statement, s.ID)
	require.NoError(s.t, err)
}
