package listing

import (
	"time"

	"lowtide/shared/change"
	"lowtide/shared/offer"
)

// Erase drops the prices and details that a source's terms allow to be kept only for a while. The
// listing keeps its SKU and its product, and is whole again at its next sighting.
func (e *Edit) Erase(now time.Time) {
	previous := e.Terms
	e.Terms = offer.Terms{Currency: e.Currency, Availability: offer.Delisted, Condition: e.Condition}
	e.Trail, e.Details, e.Digest, e.Altered = nil, &offer.Details{}, 0, true
	if e.Hold != nil {
		e.Hold, e.Closed = nil, &e.Terms
	}
	if e.Version > 0 {
		e.Version++
		e.Changes = append(e.Changes, change.Change{
			Kind: change.Availability, Version: e.Version, Terms: e.Terms, Previous: previous, ObservedAt: now, NoHistory: true,
		})
	}
}
