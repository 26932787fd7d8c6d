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
	// homeLife is within the two seconds that any cached price may be old.
	homeLife = time.Second
)

type homePage struct {
	// Today has the drops of the last 24 hours. While they are few, Earlier has those of the month,
	// and while there are none of either, Others has any products.
	Today, Earlier []search.Deal
	Others         []search.Result
	Categories     []string
}

// keptHome is the home page of shoppers who name no market, which is most visits and several queries.
type keptHome struct {
	homePage
	until time.Time
}

func (s *Site) home(v *visit) (*page, error) {
	market, err := s.market(v)
	if err != nil {
		return nil, err
	}
	if kept := s.keptHome.Load(); market.Assumed && kept != nil && time.Now().Before(kept.until) {
		return &page{template: "home", Data: kept.homePage}, nil
	}
	until := time.Now().Add(homeLife)
	home, err := s.readHome(v, market)
	if err == nil && market.Assumed {
		s.keptHome.Store(&keptHome{home, until})
	}
	return &page{template: "home", Data: home}, err
}

func (s *Site) readHome(v *visit, market compare.Market) (home homePage, err error) {
	if home.Today, err = s.searches.Deals(v.ctx, market, time.Now().Add(-day), dealsShown); err != nil {
		return home, err
	}
	if len(home.Today) < oneRow {
		if home.Earlier, err = s.searches.Deals(v.ctx, market, time.Now().Add(-search.DropMemory), dealsShown); err != nil {
			return home, err
		}
		home.Earlier = slices.DeleteFunc(home.Earlier, func(earlier search.Deal) bool {
			return slices.ContainsFunc(home.Today, func(today search.Deal) bool { return today.Product.ID == earlier.Product.ID })
		})
	}
	sample, err := s.searches.Search(v.ctx, search.Query{Market: market, Sort: search.ByRelevance, Limit: resultsShown})
	if home.Categories = commonest(sample.Data, topCategory); len(home.Today)+len(home.Earlier) == 0 {
		home.Others = sample.Data[:min(len(sample.Data), dealsShown)]
	}
	return home, err
}
