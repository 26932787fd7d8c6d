// Package match decides which listings sell the same product.
//
// Prepare reads a listing once; its Keys find its candidates, Judge weighs one pair, and Resolve
// picks a product. A learned scorer says how likely a pair is to be one product; rules then decide whether
// that is safe enough to merge.
package match

import (
	"lowtide/shared/money"
	"lowtide/shared/offer"
)

// Listing is what matching knows of one listing.
type Listing struct {
	Retailer string
	offer.Details
	Condition offer.Condition
	Price     money.Maybe
	Currency  money.Currency
}

// Decision is what to do with a pair of listings.
type Decision string

// The decisions.
const (
	Match    Decision = "match"
	Review   Decision = "review"
	Distinct Decision = "distinct"
)

// Verdict is the judgement of a pair.
type Verdict struct {
	// Score is the probability that the two are one product.
	Score    float64
	Decision Decision
	Reason   string

	// vetoed pairs are shown to be different, not merely not shown to be the same.
	vetoed bool
	basis  basis
	// loose counts what one listing says and the other does not.
	loose int
}

// basis is what a verdict rests on, weakest first.
type basis int

const (
	byTitle basis = iota
	byPartNumber
	byBarcode
)
