package scraping_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/crawl"
)

func TestRunsOfFewPagesGetRoundToAll(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared)
	s.stock("/c/1", "/c/2", "a=10.00", "b=10.00", "c=10.00", "d=10.00")
	s.stock("/c/2", "/c/3", "e=10.00", "f=10.00", "a=10.00")
	s.stock("/c/3", "", "g=10.00", "h=10.00")
	all := []string{"/c/1", "/c/2", "/c/3", "/p/a", "/p/b", "/p/c", "/p/d", "/p/e", "/p/f", "/p/g", "/p/h"}

	finishRound := func(run crawl.Run) crawl.Run {
		for runs := 1; ; runs++ {
			require.Equal(t, crawl.Done, run.Outcome, run.Problem)
			if run.LeftOut == 0 {
				assert.Equal(t, []int{4, 2, 8}, []int{runs, run.Pages, run.FoundBefore + run.Found()})
				return run
			}
			require.Equal(t, 3, run.Pages)
			require.Less(t, runs, 4)
			run = s.scrape()
		}
	}
	finishRound(s.first("categories: [SITE/c/1]\nmax_pages: 3"))
	assert.ElementsMatch(t, all, s.paths(isCrawl))

	s.sell("h", "9.00")
	assert.Equal(t, 8, finishRound(s.scrape()).Usual)
	assert.ElementsMatch(t, slices.Repeat(all, 2), s.paths(isCrawl))
	s.shows("h", "9.00")
}

func TestACategorysRunTakesNoPagesThatAnotherRunLeft(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared)
	s.stock("/c/alpha", "", "a=10.00", "b=10.00", "c=10.00")
	s.stock("/c/beta", "", "x=10.00", "y=10.00", "z=10.00")
	s.first("categories: [SITE/c/alpha, SITE/c/beta]\nmax_pages: 2")
	require.Positive(t, s.scrape("--category", "alpha").LeftOut)
	require.Positive(t, s.scrape().LeftOut)

	before, run := len(s.paths(isCrawl)), s.scrape("--category", "alpha")
	assert.Equal(t, run.ID, run.Round)
	assert.Subset(t, []string{"/c/alpha", "/p/a", "/p/b", "/p/c"}, s.paths(isCrawl)[before:])
}
