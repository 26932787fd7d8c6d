// Package change is the one log of accepted changes: the outbox for price-changes and the cache,
// and what /products/changes reads.
package change

import (
	"time"

	"github.com/segmentio/encoding/json"

	"lowtide/shared/money"
	"lowtide/shared/offer"
)

// Kind says what happened to a listing.
type Kind string

// The kinds of change. Price also covers shipping and condition; Moved is a merge or a split.
const (
	Listed       Kind = "listed"
	Price        Kind = "price"
	Availability Kind = "availability"
	Moved        Kind = "moved"
	// Withdrawn takes a price back. Its terms are the restored ones, and it is no entry in history.
	Withdrawn Kind = "withdrawn"
	// Amended adds to history a held price that was accepted too late to be current. Its version is negative.
	Amended Kind = "amended"
)

// Change is one accepted step in a listing's life. Of a listing's changes, the highest Version is current.
type Change struct {
	ListingID int64
	ProductID int64
	// PreviousProductID is set when the listing moved.
	PreviousProductID int64
	Retailer          string
	SKU               string
	Version           int32
	// Kind, when empty, follows from the terms.
	Kind Kind
	offer.Terms
	Previous   offer.Terms
	ObservedAt time.Time
	// Withdraws are the versions that leave history.
	Withdraws []int32
	// NoHistory keeps the change out of history, and its previous price out of the log.
	NoHistory bool
}

// Record is a change as the API gives it.
type Record struct {
	ProductID            int64              `json:"product_id,string"`
	ListingID            int64              `json:"listing_id,string"`
	PreviousProductID    int64              `json:"previous_product_id,string,omitempty"`
	Version              int32              `json:"version"`
	Kind                 Kind               `json:"kind"`
	Retailer             string             `json:"retailer"`
	SKU                  string             `json:"sku"`
	Price                *string            `json:"price"`
	PreviousPrice        *string            `json:"previous_price"`
	Shipping             *string            `json:"shipping"`
	Currency             money.Currency     `json:"currency"`
	Availability         offer.Availability `json:"availability"`
	PreviousAvailability offer.Availability `json:"previous_availability,omitempty"`
	Condition            offer.Condition    `json:"condition"`
	ObservedAt           time.Time          `json:"observed_at"`
	Withdraws            []int32            `json:"withdraws,omitempty"`
	NoHistory            bool               `json:"no_history,omitempty"`
}

// Record returns the change as readers see it.
func (c Change) Record() Record {
	c.publish()
	return Record{
		ProductID: c.ProductID, ListingID: c.ListingID, Version: c.Version, Kind: c.Kind, Retailer: c.Retailer, SKU: c.SKU,
		Price: c.Currency.FormatMaybe(c.Price), PreviousPrice: c.Currency.FormatMaybe(c.Previous.Price), Shipping: c.Currency.FormatMaybe(c.Shipping),
		Currency: c.Currency, Availability: c.Availability, PreviousAvailability: c.Previous.Availability, Condition: c.Condition,
		ObservedAt: c.ObservedAt.UTC(), PreviousProductID: c.PreviousProductID, Withdraws: c.Withdraws, NoHistory: c.NoHistory,
	}
}

// JSON is the change's Record, encoded.
func (c Change) JSON() []byte {
	record := c.Record()
	encoded, _ := json.Marshal(&record) // Only a year after 9999 could fail, and the pipeline admits none.
	return encoded
}

// publish settles the kind, and drops a previous price that is in another currency or may not be kept.
func (c *Change) publish() {
	if c.Kind = c.kind(); c.Previous.Currency != c.Currency || c.NoHistory {
		c.Previous.Price = money.Maybe{}
	}
}

func (c *Change) kind() Kind {
	switch {
	case c.Kind != "":
		return c.Kind
	case c.Previous.Availability == "":
		return Listed
	case c.Price == c.Previous.Price && c.Availability != c.Previous.Availability:
		return Availability
	}
	return Price
}
