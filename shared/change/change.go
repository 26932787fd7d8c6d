// Package change is the one log of accepted changes: the outbox for price-changes and the cache,
// and what /products/changes reads.
package change

import (
	"errors"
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

// Record is a change in JSON, on price-changes and in the API.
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

// Record returns the change as it is published. A price in another currency is no previous price.
func (c *Change) Record() Record {
	r := Record{
		ProductID: c.ProductID, ListingID: c.ListingID, Version: c.Version, Kind: c.kind(), Retailer: c.Retailer, SKU: c.SKU,
		Price: c.Currency.FormatMaybe(c.Price), Shipping: c.Currency.FormatMaybe(c.Shipping), Currency: c.Currency,
		Availability: c.Availability, PreviousAvailability: c.Previous.Availability, Condition: c.Condition,
		ObservedAt: c.ObservedAt.UTC(), PreviousProductID: c.PreviousProductID, Withdraws: c.Withdraws, NoHistory: c.NoHistory,
	}
	if c.Previous.Currency == c.Currency && !c.NoHistory {
		r.PreviousPrice = c.Currency.FormatMaybe(c.Previous.Price)
	}
	return r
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

// Decode reads a published change.
func Decode(value []byte) (Change, error) {
	var r Record
	if err := json.Unmarshal(value, &r); err != nil {
		return Change{}, err
	}
	if r.ListingID == 0 || r.ObservedAt.IsZero() {
		return Change{}, errors.New("a change needs a listing_id and an observed_at")
	}
	var problem error
	amount := func(text *string) money.Maybe {
		if text == nil {
			return money.Maybe{}
		}
		parsed, err := r.Currency.ParseMaybe(*text)
		problem = errors.Join(problem, err)
		return parsed
	}
	c := Change{
		ListingID: r.ListingID, ProductID: r.ProductID, Retailer: r.Retailer, SKU: r.SKU, Version: r.Version, Kind: r.Kind,
		Terms:      offer.Terms{Currency: r.Currency, Price: amount(r.Price), Shipping: amount(r.Shipping), Availability: r.Availability, Condition: r.Condition},
		Previous:   offer.Terms{Currency: r.Currency, Price: amount(r.PreviousPrice), Availability: r.PreviousAvailability},
		ObservedAt: r.ObservedAt, PreviousProductID: r.PreviousProductID, Withdraws: r.Withdraws, NoHistory: r.NoHistory,
	}
	return c, problem
}
