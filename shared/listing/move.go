package listing

import (
	"time"

	"lowtide/shared/change"
)

// Move puts a stored listing in another product. That is a change with a version, but no price history.
func (e *Edit) Move(product int64, at time.Time) {
	if product == e.ProductID {
		return
	}
	left := e.ProductID
	e.ProductID, e.Altered, e.Left = product, true, append(e.Left, left)
	if e.Version > 0 {
		e.Version++
		e.Changes = append(e.Changes, change.Change{
			Kind: change.Moved, Version: e.Version, PreviousProductID: left, Terms: e.Terms, Previous: e.Terms, ObservedAt: at,
		})
	}
}
