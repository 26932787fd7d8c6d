// Package offer is the vocabulary that sources, the pipeline and the API share.
package offer

import (
	"cmp"
	"time"

	"lowtide/shared/money"
)

// Availability says whether a listing can be bought.
type Availability string

// The availabilities. QuoteOnly has no price; Delisted is no longer offered at all.
const (
	InStock    Availability = "in_stock"
	OutOfStock Availability = "out_of_stock"
	Preorder   Availability = "preorder"
	Backorder  Availability = "backorder"
	QuoteOnly  Availability = "quote_only"
	Delisted   Availability = "delisted"
)

// Condition says whether the thing sold has had an owner.
type Condition string

// The conditions.
const (
	New         Condition = "new"
	Used        Condition = "used"
	Refurbished Condition = "refurbished"
)

// Details describe the thing that a listing sells.
type Details struct {
	Title       string `json:"title,omitempty"`
	Description string `json:"description,omitempty"`
	Brand       string `json:"brand,omitempty"`
	// GTIN has 14 digits and a valid check digit, or is empty.
	GTIN     string `json:"gtin,omitempty"`
	MPN      string `json:"mpn,omitempty"`
	Category string `json:"category,omitempty"`
	ImageURL string `json:"image_url,omitempty"`
	// Attributes tell variants apart, under names in lower case such as "color" and "size".
	Attributes map[string]string `json:"attributes,omitempty"`
}

// Terms are what a listing is offered at. History has an entry each time that they change.
type Terms struct {
	Currency     money.Currency
	Price        money.Maybe
	Shipping     money.Maybe
	Availability Availability
	Condition    Condition
}

// Completed fills in what no source has said: a priced listing is new and in stock.
func (t Terms) Completed() Terms {
	if t.Availability == "" || t.Availability == QuoteOnly && t.Price.Known {
		t.Availability = InStock
	}
	t.Condition = cmp.Or(t.Condition, New)
	return t
}

// Total is the price plus shipping, if that is known.
func (t Terms) Total() money.Maybe {
	return money.Maybe{Minor: t.Price.Minor + t.Shipping.Minor, Known: t.Price.Known}
}

// Item is what a source says of one listing. An empty Availability or Condition was not said.
type Item struct {
	SKU string
	URL string
	Details
	Currency     money.Currency
	Price        money.Maybe
	Shipping     money.Maybe
	Availability Availability
	Condition    Condition
	// Upcoming lists the prices that take over later, soonest first, as when a sale starts or ends.
	Upcoming []ScheduledPrice
}

// ScheduledPrice is a price that applies from a future time.
type ScheduledPrice struct {
	From  time.Time
	Price money.Minor
}
