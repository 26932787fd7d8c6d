package pipeline

import (
	"context"

	"lowtide/shared/listing"
)

// step is an event with its listing, and what it did to it. With no listing, it does nothing.
type step struct {
	*event
	edit    *listing.Edit
	outcome listing.Outcome
}

// observe applies the steps in order. Other retailers' prices are read only for those that need them.
func observe(ctx context.Context, tx Tx, steps []step) error {
	var judged []*listing.Edit
	for _, s := range steps {
		if s.edit != nil && s.edit.ProductID != 0 && s.edit.WantsMarket(&s.Observation) {
			judged = append(judged, s.edit)
		}
	}
	if err := loadMarkets(ctx, tx, judged); err != nil {
		return err
	}
	for i := range steps {
		if s := &steps[i]; s.edit != nil {
			s.outcome = s.edit.Observe(&s.Observation)
		}
	}
	return nil
}

// reconsider judges afresh the new listings that joined a product, now that it is known which.
func reconsider(ctx context.Context, tx Tx, steps []step, fresh []*listing.Edit) error {
	var joined []*listing.Edit
	again := map[*listing.Edit]bool{}
	for _, e := range fresh {
		if e.ProductID != e.ID {
			*e = listing.Edit{Listing: listing.Listing{ID: e.ID, ProductID: e.ProductID, Retailer: e.Retailer, SKU: e.SKU, Page: e.Page}, Left: e.Left}
			joined, again[e] = append(joined, e), true
		}
	}
	if len(joined) == 0 {
		return nil
	}
	if err := loadMarkets(ctx, tx, joined); err != nil {
		return err
	}
	for i := range steps {
		if s := &steps[i]; again[s.edit] {
			s.outcome = s.edit.Observe(&s.Observation)
		}
	}
	return nil
}

func loadMarkets(ctx context.Context, tx Tx, edits []*listing.Edit) error {
	products := make([]int64, len(edits))
	for i, e := range edits {
		products[i] = e.ProductID
	}
	stored, err := tx.ListingsOfProducts(ctx, products)
	markets := listing.Markets(stored)
	for _, e := range edits {
		e.Market = markets[e.ProductID]
	}
	return err
}
