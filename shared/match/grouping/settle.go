package grouping

import (
	"cmp"
	"context"
	"math"
	"slices"

	"lowtide/shared/match"
)

func (w *workspace) settle(ctx context.Context, m *Member) error {
	if m.DecisionID != 0 {
		w.file(m)
		return nil
	}
	outcome := m.profile().Resolve(w.candidates(m))
	if err := w.carryOut(ctx, m, outcome); err != nil {
		return err
	}
	if len(m.profile().Keys()) > 0 || m.ProductID != 0 {
		w.place(m, placementOf(outcome))
	}
	w.file(m)
	return nil
}

func placementOf(outcome match.Outcome) Placement {
	if outcome.Doubted != 0 {
		return Placement{Confidence: 1 - outcome.Confidence, Reason: "awaits review: " + outcome.Reason}
	}
	return Placement{Confidence: outcome.Confidence, Reason: outcome.Reason}
}

func (w *workspace) carryOut(ctx context.Context, m *Member, outcome match.Outcome) (err error) {
	// A founder that leaves takes its product's ID with it, so the doubt points to a listing that stays.
	if outcome.Doubted != 0 {
		others := slices.DeleteFunc(listingIDs(w.rosters[outcome.Doubted]), func(id int64) bool { return id == m.ID })
		w.changes.Doubts = append(w.changes.Doubts, Doubt{
			ListingID: m.ID, OtherID: others[0], Score: outcome.Confidence, Reason: outcome.Reason,
			Worth: outcome.Confidence * math.Log2(1+float64(len(others))),
		})
	}
	switch {
	case m.ProductID == 0:
		w.members[m.ID] = m
		w.seat(Seat{ListingID: m.ID, ProductID: cmp.Or(outcome.ProductID, m.ID), Retailer: m.Retailer})
	case outcome.ProductID == 0:
		err = w.separate(ctx, []int64{m.ID})
	case slices.Contains(outcome.Twins, w.productOf[m.ID]):
		// It moves with its whole product, if that may be merged at all.
	default:
		err = w.relocate(ctx, m.ID, outcome.ProductID)
	}
	if err != nil {
		return err
	}
	return w.unite(ctx, outcome)
}

// unite merges products into the oldest, unless an operator has had a say in one of them.
func (w *workspace) unite(ctx context.Context, outcome match.Outcome) error {
	products := slices.Concat(outcome.Twins, []int64{outcome.ProductID})
	if len(products) < 2 || slices.ContainsFunc(products, func(id int64) bool { return w.members[id] == nil || w.members[id].DecisionID != 0 }) {
		return nil
	}
	if w.shareRetailer(products) {
		return nil
	}
	slices.Sort(products)
	for _, product := range products[1:] {
		founder := w.members[product]
		w.place(founder, Placement{Confidence: outcome.Confidence, Reason: "a later listing matches both this and the product: " + outcome.Reason})
		if err := w.merge(ctx, product, products[0]); err != nil {
			return err
		}
	}
	return nil
}

// shareRetailer looks through whole rosters, where the matcher saw only a few listings of each.
func (w *workspace) shareRetailer(products []int64) bool {
	sells := map[string]int64{}
	for _, product := range products {
		for _, seat := range w.rosters[product] {
			if other := sells[seat.Retailer]; other != 0 && other != product {
				return true
			}
			sells[seat.Retailer] = product
		}
	}
	return false
}
