package alert

import (
	"cmp"
	"slices"

	"lowtide/shared/change"
	"lowtide/shared/money"
	"lowtide/shared/offer"
)

// Due is a product whose alerts the next window checks.
type Due struct {
	ProductID int64
	// Moved means that some of its alerts may belong to another product by now.
	Moved bool
}

// Low is the lowest in-stock price among a product's changes. If none was in stock, it is above every target.
type Low struct {
	ProductID int64
	Price     money.Minor
}

// Sift reduces a batch of changes to a low for each product, by ID, and the products on both ends of
// each move. It only chooses what is checked, so order and repeats do not matter.
func Sift(changes []change.Change) (lows []Low, moves []Due) {
	lows = make([]Low, 0, len(changes))
	for i := range changes {
		c := &changes[i]
		if c.PreviousProductID != 0 {
			moves = append(moves, Due{c.PreviousProductID, true}, Due{c.ProductID, true})
		}
		low := Low{ProductID: c.ProductID, Price: AnyPrice + 1}
		if c.Availability == offer.InStock && c.Price.Known {
			low.Price = c.Price.Minor
		}
		lows = append(lows, low)
	}
	slices.SortFunc(lows, func(a, b Low) int {
		return cmp.Or(cmp.Compare(a.ProductID, b.ProductID), cmp.Compare(a.Price, b.Price))
	})
	return slices.CompactFunc(lows, func(a, b Low) bool { return a.ProductID == b.ProductID }), moves
}
