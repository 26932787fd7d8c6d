package grouping

import (
	"context"
	"slices"
)

// transfer moves listings of one product, whose roster is whole, into another.
func (w *workspace) transfer(ids []int64, to int64) {
	if len(ids) == 0 || w.productOf[ids[0]] == to {
		return
	}
	from := w.productOf[ids[0]]
	for _, id := range ids {
		w.productOf[id] = to
		if w.moved[id] == 0 {
			w.moved[id] = from
		}
	}
	staying := []Seat{}
	for _, seat := range w.rosters[from] {
		if seat.ProductID = w.productOf[seat.ListingID]; seat.ProductID == to {
			w.rosters[to] = append(w.rosters[to], seat)
		} else {
			staying = append(staying, seat)
		}
	}
	w.rosters[from] = staying
}

// separate parts some of a product's listings from the others. The half with the founder keeps the
// ID; the other takes that of its oldest listing.
func (w *workspace) separate(ctx context.Context, ids []int64) error {
	product := w.productOf[ids[0]]
	others, err := w.wholeRoster(ctx, product)
	if err != nil {
		return err
	}
	leaving := distinct(ids)
	if slices.Contains(ids, product) {
		leaving = slices.DeleteFunc(others, func(id int64) bool { return slices.Contains(ids, id) })
	}
	if len(leaving) > 0 {
		w.transfer(leaving, leaving[0])
	}
	return nil
}

// relocate moves one listing into a product whose roster is loaded.
func (w *workspace) relocate(ctx context.Context, id, to int64) error {
	if w.productOf[id] == to {
		return nil
	}
	err := w.separate(ctx, []int64{id})
	if err == nil {
		w.transfer([]int64{id}, to)
	}
	return err
}

func (w *workspace) merge(ctx context.Context, product, into int64) error {
	ids, err := w.wholeRoster(ctx, product)
	w.transfer(ids, into)
	return err
}
