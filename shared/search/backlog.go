package search

import (
	"slices"

	"lowtide/shared/change"
)

// Backlog is what the index must read again. It names things and holds none of their values, so the
// order of changes does not matter.
type Backlog struct {
	// Listings have new terms.
	Listings []int64
	// Products have new words.
	Products []int64
	// Left are the products that a listing moved out of.
	Left []int64
}

// BacklogOf returns what a run of changes outdates.
func BacklogOf(changes []change.Logged) (b Backlog) {
	for _, c := range changes {
		b.Listings = append(b.Listings, c.ListingID)
		switch c.Kind {
		case change.Listed:
			b.Products = append(b.Products, c.ProductID)
		case change.Moved:
			b.Products, b.Left = append(b.Products, c.ProductID, c.PreviousProductID), append(b.Left, c.PreviousProductID)
		}
	}
	slices.Sort(b.Listings)
	b.Listings = slices.Compact(b.Listings)
	return b
}
