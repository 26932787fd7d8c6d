package scraping_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/crawl"
	"lowtide/tests/rig"
)

func TestAShopThatForbidsCrawlingIsAskedOnlyForRobots(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared)
	s.put("/robots.txt", "User-agent: *\nAllow: /\n\nUser-agent: Lowtide\nDisallow: /")
	s.stock("/c/all", "", "a=10.00", "b=20.00", "c=30.00")
	s.feed("x,Anvil,SITE/p/x,10.00,")
	run := s.first("categories: [SITE/c/all]\nsitemaps: [SITE/sitemap.xml]\nproducts: [SITE/p/a]")
	is(t, run, crawl.Forbidden, 0, 0, 0)
	s.awaitChecks(1)
	assert.Equal(t, []string{"/robots.txt"}, slices.Compact(s.paths(anyVisit)))
}

func TestRobotsHoldForRedirectsAndTheirDelayForAllWorkers(t *testing.T) {
	t.Parallel()
	const delay = 400 * time.Millisecond
	s := newSite(t, shared)
	s.put("/robots.txt", "User-agent: *\nDisallow: /members\nDisallow: /p/c\nCrawl-delay: 0.4")
	s.stock("/c/all", "", "a=10.00", "b=20.00", "c=30.00")
	s.redirect("/p/b", "/members/b")
	s.feed("x,Anvil,SITE/c/all?x,10.00,\ny,Axe,SITE/c/all?y,10.00,")

	run := s.first("categories: [SITE/c/all]")
	is(t, run, crawl.Done, 3, 3, 0)
	assert.Equal(t, 2, run.Forbidden)
	s.shows("c", "30.00")
	s.awaitChecks(5)
	assert.NotContains(t, s.paths(anyVisit), "/members/b")
	assert.NotContains(t, s.paths(anyVisit), "/p/c")
	// A busy machine can hold one request up, so it is the whole that is measured, with a gap to spare.
	visits := s.requests(func(v visit) bool { return v.path != "/robots.txt" })
	assert.GreaterOrEqual(t, visits[len(visits)-1].at.Sub(visits[0].at), delay*time.Duration(len(visits)-2))
}

func TestABlockMeansBackingOffAndTellingTheOperator(t *testing.T) {
	t.Parallel()
	for name, refuse := range map[string]http.HandlerFunc{
		"403": func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) },
		"429": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "7200")
			w.WriteHeader(http.StatusTooManyRequests)
		},
		"CAPTCHA": func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, `<title>Are you a robot?</title><h1>Please verify you are a human</h1><div class="g-recaptcha"></div><script></script>`)
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, shared)
			s.handle("/c/all", refuse)
			s.sell("a", "10.00")
			is(t, s.first("categories: [SITE/c/all]\nproducts: [SITE/p/a]"), crawl.Blocked, 0, 0, 0)
			status := s.status(t)
			assert.Contains(t, status.Trouble(), "blocked: ")
			assert.Greater(t, time.Until(status.NextRunAt), 50*time.Minute)
			assert.Contains(t, s.scrape().Problem, "is left alone for another")
			assert.Equal(t, []string{"/robots.txt", "/c/all"}, s.paths(anyVisit))
		})
	}
}

func TestAShortRetryAfterIsWaitedOutAndOneClosedPageIsNoBlock(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared)
	s.handle("/p/a", func(w http.ResponseWriter, _ *http.Request) {
		s.sell("a", "10.00")
		w.Header().Set("Retry-After", "5")
		w.WriteHeader(http.StatusTooManyRequests)
	})
	s.answer("/p/trade-only", http.StatusForbidden)
	is(t, s.first("products: [SITE/p/a, SITE/p/trade-only]"), crawl.Done, 2, 1, 1)
	visits := s.requests(isCrawl)
	assert.GreaterOrEqual(t, visits[1].at.Sub(visits[0].at), 5*time.Second)
}

func TestPausingStopsARunAtOnce(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared)
	hungUp := make(chan struct{})
	s.handle("/p/a", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done(); close(hungUp) })
	s.add("products: [SITE/p/a, SITE/p/b]\ntimeout: 1m")
	rig.Eventually(t, func(t *assert.CollectT) { assert.Contains(t, s.paths(isCrawl), "/p/a") })
	shared.Run(t, "scrape", "pause", s.ID)
	<-hungUp
	assert.Equal(t, crawl.Stopped, s.ended().Outcome)
	_, complaint, err := shared.Try("scrape", "--retailer", s.ID)
	require.Error(t, err)
	assert.Contains(t, complaint, "is paused")
	assert.Equal(t, []string{"/p/a"}, s.paths(isCrawl))
}
