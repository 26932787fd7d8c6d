package alert

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"

	"lowtide/shared/compare"
	"lowtide/shared/money"
	"lowtide/shared/problem"
	"lowtide/shared/retailer"
)

// Catalogue is what a new alert is checked against.
type Catalogue interface {
	FindProduct(ctx context.Context, ref compare.Ref) (int64, error)
	AlertOffers(ctx context.Context, product int64) ([]Offer, error)
	RetailersByID(ctx context.Context, ids []string) (map[string]retailer.Retailer, error)
}

// Draft returns an unconfirmed alert on a product. A wish with no currency gets the product's only
// one, or else that of the home market.
func (w Wish) Draft(ctx context.Context, catalogue Catalogue, productID string, home compare.Market) (a Alert, err error) {
	ref, err := compare.ParseID(productID)
	if err != nil {
		return a, err
	}
	a = Alert{ListingID: ref.ID, State: Unconfirmed}
	if a.ProductID, err = catalogue.FindProduct(ctx, ref); err != nil {
		return a, err
	}
	if err := checkRetailers(ctx, catalogue, w.Retailers); err != nil {
		return a, err
	}
	offers, err := catalogue.AlertOffers(ctx, a.ProductID)
	if err != nil {
		return a, err
	}
	market, err := home.For("", string(cmp.Or(w.Currency, onlyCurrency(offers))))
	if err != nil {
		return a, err
	}
	w.Currency = market.Currency
	a.Rule, err = w.Rule(offers, time.Now())
	return a, err
}

func onlyCurrency(offers []Offer) money.Currency {
	if len(offers) == 0 || slices.ContainsFunc(offers, func(o Offer) bool { return o.Currency != offers[0].Currency }) {
		return ""
	}
	return offers[0].Currency
}

func checkRetailers(ctx context.Context, catalogue Catalogue, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	known, err := catalogue.RetailersByID(ctx, slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !strconv.CanBackquote(id) }))
	for _, id := range ids {
		if _, found := known[id]; err == nil && !found {
			return problem.Invalid.Errorf("retailers: there is no retailer %.70q", id)
		}
	}
	return err
}
