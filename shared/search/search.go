// Package search finds products by name, and filters and sorts them by their offers.
package search

import (
	"context"
	"slices"
	"strings"
	"time"

	"lowtide/shared/compare"
	"lowtide/shared/money"
	"lowtide/shared/offer"
	"lowtide/shared/rate"
	"lowtide/shared/retailer"
)

// Query is a search as it was asked. Prices are in the market's currency.
type Query struct {
	Name, Retailer, Brand, Category string
	Availability                    []offer.Availability
	MinPrice, MaxPrice              string
	Market                          compare.Market
	Sort                            Order
	Cursor                          string
	Limit                           int
}

func (q *Query) limitsPrice() bool { return q.MinPrice+q.MaxPrice != "" }

// Page is some of a search's results.
type Page struct {
	Data       []Result `json:"data"`
	NextCursor *string  `json:"next_cursor" doc:"null on the last page"`
}

// Store has the index, and the current offers that results show.
type Store interface {
	Index
	// AnyProductHas reports whether a condition holds for any product.
	AnyProductHas(ctx context.Context, terms Condition) (bool, error)
	// WordsNear returns the known words that may be a typo or two from any of these.
	WordsNear(ctx context.Context, words []string) ([]string, error)
	// IndexedCurrencies returns those that any offer has a price in, in order.
	IndexedCurrencies(ctx context.Context) ([]money.Currency, error)
	// FallenProducts returns those of the offers in stock that have fallen most since a time.
	FallenProducts(ctx context.Context, since time.Time, limit int) ([]int64, error)
	Rates(ctx context.Context) ([]rate.Rate, error)
	RetailersByID(ctx context.Context, ids []string) (map[string]retailer.Retailer, error)
	ProductsOffers(ctx context.Context, ids []int64) (map[int64]compare.Product, map[int64][]compare.Listing, error)
}

// Service answers searches.
type Service struct{ store Store }

// NewService returns one that reads a store.
func NewService(store Store) *Service { return &Service{store: store} }

// Search returns a page. The index can be a moment behind, so each result is checked against its
// current offers, and a page can be short without being the last.
func (s *Service) Search(ctx context.Context, q Query) (page Page, err error) {
	at, err := q.start()
	if err != nil {
		return page, err
	}
	market, currencies, err := s.market(ctx, &q)
	if err != nil {
		return page, err
	}
	selection := &Selection{Facets: has(facets(q.Brand, q.Category)...), Retailer: q.Retailer, Availability: q.Availability, Order: q.Sort}
	if q.limitsPrice() || q.Sort == ByPrice {
		if selection.Scales, err = q.scales(market, currencies); err != nil {
			return page, err
		}
	}
	found, err := s.find(ctx, &q, selection, &at)
	if err != nil {
		return page, err
	}
	if len(found) > q.Limit {
		found, at.after = found[:q.Limit], &found[q.Limit-1]
		page.NextCursor = q.write(at)
	}
	page.Data, err = s.results(ctx, found, selection, market, time.Now())
	return page, err
}

// market gives a shopper who named no currency the retailer's, or the only one that anything is sold in.
func (s *Service) market(ctx context.Context, q *Query) (market compare.Market, currencies []money.Currency, err error) {
	market = q.Market
	if currencies, err = s.store.IndexedCurrencies(ctx); err != nil {
		return market, nil, err
	}
	if market.Assumed && len(currencies) == 1 {
		market.Currency = currencies[0]
	} else if market.Assumed && q.Retailer != "" {
		shops, err := s.store.RetailersByID(ctx, []string{q.Retailer})
		if err != nil {
			return market, nil, err
		}
		if shop, known := shops[q.Retailer]; known && !shop.Accepts(market.Currency) {
			market.Currency = shop.Currency()
		}
	}
	var rates []rate.Rate
	if !slices.Equal(currencies, []money.Currency{market.Currency}) {
		rates, err = s.store.Rates(ctx)
	}
	market.Rates = rate.Into(market.Currency, rates)
	return market, currencies, err
}

// find returns one more than a page, reading the name ever more leniently until some product has it.
func (s *Service) find(ctx context.Context, q *Query, selection *Selection, at *cursor) ([]Position, error) {
	asked := readName(q.Name)
	if len(asked) == 0 && strings.TrimSpace(q.Name) != "" || q.limitsPrice() && len(selection.Scales) == 0 {
		return nil, nil
	}
	if len(asked) == 0 && q.Sort == ByRelevance {
		selection.Order = Unsorted
	}
	for ; ; at.level++ {
		name, err := s.nameCondition(ctx, asked, at.level)
		if err != nil {
			return nil, err
		}
		if name != "" {
			selection.Terms = allOf(name, selection.Facets)
		}
		found, err := find(ctx, s.store, selection, at.after, q.Limit+1)
		if err != nil || len(found) > 0 || name == "" || at.after != nil || at.level == mendAll {
			return found, err
		}
		if filteredOut, err := s.store.AnyProductHas(ctx, name); filteredOut || err != nil {
			return nil, err
		}
	}
}
