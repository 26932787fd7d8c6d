// Package history is the record of a product's prices. It is kept by listing, so a merge rewrites nothing.
package history

import (
	"time"

	"lowtide/shared/change"
	"lowtide/shared/money"
	"lowtide/shared/offer"
)

// Listing names one of a product's listings.
type Listing struct {
	ID            int64
	Retailer, SKU string
}

// Point is one entry of a history.
type Point struct {
	Retailer     string             `json:"retailer"`
	SKU          string             `json:"sku"`
	Price        *string            `json:"price"`
	Shipping     *string            `json:"shipping"`
	Currency     money.Currency     `json:"currency"`
	Availability offer.Availability `json:"availability"`
	Condition    offer.Condition    `json:"condition"`
	ObservedAt   time.Time          `json:"observed_at"`
}

// Points names the listing of each stored change.
func Points(listings []Listing, changes []change.Change) []Point {
	byID := make(map[int64]Listing, len(listings))
	for _, l := range listings {
		byID[l.ID] = l
	}
	points := make([]Point, len(changes))
	for i, c := range changes {
		l := byID[c.ListingID]
		points[i] = Point{
			Retailer: l.Retailer, SKU: l.SKU, Price: c.Currency.FormatMaybe(c.Price), Shipping: c.Currency.FormatMaybe(c.Shipping),
			Currency: c.Currency, Availability: c.Availability, Condition: c.Condition, ObservedAt: c.ObservedAt.UTC(),
		}
	}
	return points
}
