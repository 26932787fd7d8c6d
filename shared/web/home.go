package web

import (
	"slices"
	"time"

	"lowtide/shared/compare"
	"lowtide/shared/search"
)

const (
	day        = 24 * time.Hour
	dealsShown = 12
	// oneRow is how many cards fill a row on a wide screen.
	oneRow = 4
)

type homePage struct {
	// Today has the drops of the last 24 hours. While they are few, Earlier has those of the month,
	// and while there are none of either, Others has any products.
	Today, Earlier []search.Deal
	Others         []search.Result
	Categories     []string
}

func (s *Site) home(v *visit) (*page, error) {
	market, err := s.market(v)
	if err != nil {
		return nil, err
	}
	var home homePage
	if home.Today, err = s.searches.Deals(v.ctx, market, time.Now().Add(-day), dealsShown); err != nil {
		return nil, err
	}
	if len(home.Today) < oneRow {
		if home.Earlier, err = s.searches.Deals(v.ctx, market, time.Now().Add(-search.DropMemory), dealsShown); err != nil {
			return nil, err
		}
		home.Earlier = slices.DeleteFunc(home.Earlier, func(earlier search.Deal) bool {
			return slices.ContainsFunc(home.Today, func(today search.Deal) bool { return today.Product.ID == earlier.Product.ID })
		})
	}
	sample, err := s.searches.Search(v.ctx, search.Query{Market: market, Sort: search.ByRelevance, Limit: resultsShown})
	if home.Categories = commonest(sample.Data, topCategory); len(home.Today)+len(home.Earlier) == 0 {
		home.Others = sample.Data[:min(len(sample.Data), dealsShown)]
	}
	return &page{template: "home", Data: home}, err
}

func (s *Site) market(v *visit) (compare.Market, error) {
	query := v.r.URL.Query()
	return s.Home().For(query.Get("country"), query.Get("currency"))
}
