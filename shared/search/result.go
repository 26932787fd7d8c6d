package search

import (
	"cmp"
	"context"
	"slices"
	"time"

	"lowtide/shared/compare"
	"lowtide/shared/offer"
)

// Result is a product, with the offer that best answers the search.
type Result struct {
	compare.Product
	Offer       compare.Offer `json:"offer" doc:"Of the offers that pass the filters: the one sorted by, else the best, else the cheapest"`
	OfferCount  int           `json:"offer_count" doc:"How many offers pass the filters"`
	DropPercent float64       `json:"drop_percent" doc:"How far that offer fell from its previous price, within the last 30 days"`
}

func (s *Service) results(ctx context.Context, found []Position, selection *Selection, market compare.Market, now time.Time) ([]Result, error) {
	ids := make([]int64, len(found))
	for i, position := range found {
		ids[i] = position.Product
	}
	products, listings, err := s.store.ProductsOffers(ctx, ids)
	results := make([]Result, 0, len(ids))
	for _, id := range ids {
		matching := slices.DeleteFunc(listings[id], func(l compare.Listing) bool { return !selection.allows(&l) })
		if len(matching) > 0 {
			results = append(results, selection.result(products[id], matching, market, now))
		}
	}
	return results, err
}

func (s *Selection) allows(l *compare.Listing) bool {
	wanted := slices.Contains(s.Availability, l.Availability) || len(s.Availability) == 0 && l.Availability != offer.Delisted
	_, inRange := s.scaleOf(l)
	return wanted && (s.Retailer == "" || s.Retailer == l.Retailer) && (inRange || len(s.Scales) == 0)
}

func (s *Selection) scaleOf(l *compare.Listing) (scale Scale, inRange bool) {
	for _, scale := range s.Scales {
		if l.Price.Known && scale.Currency == l.Currency || !l.Price.Known && scale.Currency == "" {
			return scale, scale.Min <= l.Price.Minor && l.Price.Minor <= scale.Max
		}
	}
	return scale, false
}

func (s *Selection) result(product compare.Product, matching []compare.Listing, market compare.Market, now time.Time) Result {
	fall := func(l compare.Listing) int64 {
		fall, _ := Drop(l.Price, l.Trail, now)
		return fall
	}
	// Of the listings that tie for the product's place in the order, a comparison picks one.
	order := func(a, b compare.Listing) int {
		switch s.Order {
		case ByPrice:
			first, _ := s.scaleOf(&a)
			second, _ := s.scaleOf(&b)
			return first.key(a.Price.Minor).Cmp(second.key(b.Price.Minor))
		case ByDrop:
			return cmp.Compare(fall(b), fall(a))
		}
		return 0
	}
	leader := slices.MinFunc(matching, order)
	leaders := slices.DeleteFunc(slices.Clone(matching), func(l compare.Listing) bool { return order(l, leader) != 0 })
	offers := market.Offers(product, leaders, now)
	shown := cmp.Or(market.Best(offers), &offers[0])
	listing := leaders[slices.IndexFunc(leaders, func(l compare.Listing) bool { return l.ID == shown.ListingID })]
	return Result{Product: product, Offer: *shown, OfferCount: len(matching), DropPercent: float64(fall(listing)) / 100}
}
