package search

import (
	"cmp"
	"context"
	"slices"
	"time"

	"lowtide/shared/compare"
	"lowtide/shared/listing"
	"lowtide/shared/money"
)

const (
	// A deal saves at least this many percent.
	leastSaving = 5
	// candidatesPerDeal allows for the falls that turn out to be no deal.
	candidatesPerDeal = 10
	latestPrices      = 9
)

// Deal is a product whose best offer has really become cheaper.
type Deal struct {
	compare.Answer
	// Was is what it would have cost otherwise, and Percent how much less it costs.
	Was     string
	Percent int
}

// Deals returns the biggest real drops since a time. A drop is measured from the shop's
// earlier prices and the product's typical one, so that raising a price in order to cut it gains nothing.
func (s *Service) Deals(ctx context.Context, market compare.Market, since time.Time, limit int) ([]Deal, error) {
	ids, err := s.store.FallenProducts(ctx, since, candidatesPerDeal*limit)
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	if market, _, err = s.market(ctx, &Query{Market: market}); err != nil {
		return nil, err
	}
	products, listings, err := s.store.ProductsOffers(ctx, slices.Compact(slices.Sorted(slices.Values(ids))))
	var deals []Deal
	for id, product := range products {
		if deal := dealOf(product, listings[id], market, since, time.Now()); deal.Percent >= leastSaving {
			deals = append(deals, deal)
		}
	}
	slices.SortFunc(deals, func(a, b Deal) int {
		return cmp.Or(cmp.Compare(b.Percent, a.Percent), cmp.Compare(a.Product.ID, b.Product.ID))
	})
	return deals[:min(len(deals), limit)], err
}

func dealOf(product compare.Product, listings []compare.Listing, market compare.Market, since, now time.Time) Deal {
	answer, _ := compare.Rank(product, listings, market, now)
	if answer.Best == nil {
		return Deal{}
	}
	best := &listings[slices.IndexFunc(listings, func(l compare.Listing) bool { return l.ID == answer.Best.ListingID })]
	if _, fellAt := Drop(best.Price, best.Trail, now); fellAt == nil || fellAt.Before(since) {
		return Deal{}
	}
	currency, was := answer.Best.Currency, ownReference(best.Trail, answer.Verdict.TypicalPrice != nil)
	if answer.Best.Original != nil {
		was = market.Rates[best.Currency].Convert(was)
	}
	if typical := answer.Verdict.TypicalPrice; typical != nil {
		was = min(was, amount(typical, currency))
	}
	return Deal{Answer: answer, Was: currency.Format(was), Percent: int(100 * (was - amount(answer.Best.Price, currency)) / max(was, 1))}
}

// ownReference is the lower of a listing's previous price and the middle one of its latest. With too
// short a past for a typical price, only a new low counts.
func ownReference(trail listing.Trail, longPast bool) money.Minor {
	var prices []money.Minor
	for span := range trail.All() {
		prices = append(prices, span.Price)
	}
	if !longPast {
		return slices.Min(prices)
	}
	latest := slices.Sorted(slices.Values(prices[max(0, len(prices)-latestPrices):]))
	return min(prices[len(prices)-1], latest[(len(latest)-1)/2])
}

// amount reads back what a comparison wrote.
func amount(text *string, currency money.Currency) money.Minor {
	minor, _ := currency.Parse(*text)
	return minor
}
