// Package listing decides what an observation does to a listing: which one wins, and what is held.
package listing

import (
	"time"

	"lowtide/shared/offer"
)

// Listing is one sellable variant at one retailer, with its current accepted terms.
type Listing struct {
	// ID and ProductID are zero until a new listing is stored.
	ID        int64
	ProductID int64
	Retailer  string
	SKU       string
	Page      offer.Page

	offer.Terms
	// Version counts the changes of Terms; it is zero until some are accepted.
	Version int32
	// SeenAt is the time of the observation that last confirmed the price.
	SeenAt  time.Time
	StaleAt time.Time
	// Source last stated the listing, at StatedAt. An event that names no source moves only the price.
	Source   offer.Source
	StatedAt time.Time
	// Upload is the last one that supplied the listing.
	Upload int64

	Trail    Trail
	Standing Standing
	// Hold is the newest observation, if that is in doubt.
	Hold *Hold

	// Digest and LinkDigest stand for the stored details and address, which a price update never reads.
	Digest     int64
	LinkDigest int64
}

// Outcome is what an observation did.
type Outcome uint8

// The outcomes. Unchanged covers a repeat, a confirmation and an observation that a newer one outranks.
const (
	Unchanged Outcome = iota
	Added
	Changed
	Held
)
