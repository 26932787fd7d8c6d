package search

import (
	"context"
	"slices"
	"time"

	"lowtide/shared/compare"
)

// Standing is where a retailer's offer stands against the best of its rivals'.
type Standing struct {
	Product compare.Product
	Own     compare.Offer
	// Rival is nil if no other retailer has an offer that could be best.
	Rival *compare.Offer
	// Competes is false while the retailer's own offer could not be best at any price.
	Competes bool
	// Gap is how far apart the two totals are, if the offer competes with a rival, and Percent is
	// that as a part of the rival's: above zero when the retailer is dearer.
	Gap     string
	Percent float64
}

// Standings returns a page of the query's retailer's products, and the cursor of the next.
func (s *Service) Standings(ctx context.Context, q Query) (standings []Standing, next *string, err error) {
	page, err := s.Search(ctx, q)
	if err != nil {
		return nil, nil, err
	}
	market, _, err := s.market(ctx, &q)
	if err != nil {
		return nil, nil, err
	}
	ids := make([]int64, len(page.Data))
	for i, result := range page.Data {
		ids[i] = result.ID
	}
	_, listings, err := s.store.ProductsOffers(ctx, ids)
	for _, result := range page.Data {
		standings = append(standings, standingOf(result, market.Offers(result.Product, listings[result.ID], time.Now()), market))
	}
	return standings, page.NextCursor, err
}

func standingOf(result Result, offers []compare.Offer, market compare.Market) Standing {
	own := result.Offer
	s := Standing{
		Product: result.Product, Own: own, Competes: market.Best([]compare.Offer{own}) != nil,
		Rival: market.Best(slices.DeleteFunc(offers, func(o compare.Offer) bool { return o.Retailer == own.Retailer })),
	}
	if s.Competes && s.Rival != nil {
		rival := amount(s.Rival.Total, own.Currency)
		gap := amount(own.Total, own.Currency) - rival
		s.Gap, s.Percent = own.Currency.Format(max(gap, -gap)), 100*float64(gap)/float64(max(rival, 1))
	}
	return s
}
