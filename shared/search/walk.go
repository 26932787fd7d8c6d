package search

import (
	"context"

	"lowtide/shared/offer"
)

// Order is what products are sorted by.
type Order string

// The orders. Unsorted is fixed and means nothing; it is the relevance of a search with no name.
const (
	ByRelevance Order = "relevance"
	ByPrice     Order = "price"
	ByDrop      Order = "drop"
	Unsorted    Order = "unsorted"
)

// Selection is a query as the index understands it. One offer must pass all that is asked of offers.
type Selection struct {
	// Terms are set if there is a name, and then include the Facets.
	Terms, Facets Condition
	Retailer      string
	// Availability is empty for anything but delisted.
	Availability []offer.Availability
	// Scales are set if prices are filtered or sorted by.
	Scales []Scale
	Order  Order
}

// Stretch is a run of an order: the products that appear in it, and its last position.
type Stretch struct {
	Products []int64
	End      Position
}

// Index finds products. A product's position is that of the first of its offers that match.
type Index interface {
	// Ahead returns the next entries of the order, whether or not they match.
	Ahead(ctx context.Context, s *Selection, after *Position, count int) (Stretch, error)
	// Sifted is Ahead, by relevance or drop, among the entries that pass what their own row can show.
	// It reads as many as that takes.
	Sifted(ctx context.Context, s *Selection, after *Position, count int) (Stretch, error)
	// Matching returns the first matches within a stretch, or with none, in the whole index.
	Matching(ctx context.Context, s *Selection, after *Position, within *Stretch, limit int) ([]Position, error)
}

const (
	firstStride = 150
	// walkBudget is about how many entries can be walked in the time it takes to sort the matches,
	// when they are as rare as that walk would suggest.
	walkBudget = 2000
)

// find returns the first matches after a position. Common ones are met soon by walking along the
// order, and rare ones are few enough to gather and sort. Neither depends on how deep the page is.
func find(ctx context.Context, index Index, s *Selection, after *Position, limit int) ([]Position, error) {
	w := walk{index: index, selection: s, after: after, limit: limit}
	for walked, stride := 0, limit+firstStride; walked+stride <= walkBudget+limit; {
		if done, err := w.step(ctx, index.Ahead, stride); done || err != nil {
			return w.found, err
		}
		walked += stride
		stride = firstStride + (limit-len(w.found))*walked/(len(w.found)+1)
	}
	// A range of prices can hold a tenth of all offers, and yet none of the biggest drops.
	if s.Order == ByRelevance || s.Order == ByDrop && s.Terms+s.Facets == "" && s.Retailer == "" {
		if done, err := w.step(ctx, index.Sifted, 3*limit); done || err != nil {
			return w.found, err
		}
	}
	rest, err := index.Matching(ctx, s, w.after, nil, limit-len(w.found))
	return append(w.found, rest...), err
}

type walk struct {
	index     Index
	selection *Selection
	after     *Position
	limit     int
	found     []Position
}

func (w *walk) step(ctx context.Context, ahead func(context.Context, *Selection, *Position, int) (Stretch, error), count int) (done bool, err error) {
	stretch, err := ahead(ctx, w.selection, w.after, count)
	if err != nil || len(stretch.Products) == 0 {
		return true, err
	}
	found, err := w.index.Matching(ctx, w.selection, w.after, &stretch, w.limit-len(w.found))
	w.found, w.after = append(w.found, found...), &stretch.End
	return len(w.found) == w.limit || len(stretch.Products) < count, err
}
