// Package compare answers "where is this cheapest, and is that a good price?".
package compare

import (
	"cmp"
	"slices"
	"time"

	"lowtide/shared/listing"
	"lowtide/shared/money"
	"lowtide/shared/offer"
	"lowtide/shared/rate"
)

// Product is the thing that listings sell.
type Product struct {
	ID       int64  `json:"id,string"`
	Title    string `json:"title"`
	Brand    string `json:"brand"`
	Category string `json:"category"`
	ImageURL string `json:"image_url"`
}

// Listing is what a comparison needs of one of a product's listings.
type Listing struct {
	ID                                             int64
	Retailer, Country, SKU, Title, URL, GTIN, Size string
	offer.Terms
	Version                   int32
	ListedAt, SeenAt, StaleAt time.Time
	Trail                     listing.Trail
	UnderReview               bool
	// Apart and NoHistory are its source's policy.
	Apart, NoHistory bool
}

// Buyable reports whether an offer could be best: new, in stock, fresh and not in doubt.
func (l *Listing) Buyable(now time.Time) bool {
	return l.Price.Known && l.Availability == offer.InStock && l.Condition == offer.New && l.StaleAt.After(now) && !l.UnderReview
}

// Market is where and in what a shopper buys.
type Market struct {
	Country  string
	Currency money.Currency
	// Assumed means that the shopper named neither, and these are the deployment's.
	Assumed bool
	// Rates lead into Currency. Without them, nothing is converted.
	Rates rate.Table
}

// Answer is a product's offers: those in the shopper's currency, then those that no rate converts,
// cheapest first within each currency.
type Answer struct {
	Product Product  `json:"product"`
	Best    *Offer   `json:"best" doc:"The lowest total that is new, in stock, fresh and not under review"`
	Verdict *Verdict `json:"verdict" doc:"How good the best offer's price is"`
	Offers  []Offer  `json:"offers"`
	Apart   []Offer  `json:"apart,omitempty" doc:"Offers that their source's terms keep apart from others. They are never best"`
}

// Rank builds the answer, and says until when it holds if nothing changes: zero means for ever.
func Rank(product Product, listings []Listing, market Market, now time.Time) (answer Answer, until time.Time) {
	offered := slices.DeleteFunc(slices.Clone(listings), func(l Listing) bool { return l.Availability == offer.Delisted })
	market = market.settled(offered)
	answer = Answer{Product: product, Offers: market.Offers(product, offered, now)}
	if i := slices.IndexFunc(answer.Offers, func(o Offer) bool { return o.Apart }); i >= 0 {
		answer.Offers, answer.Apart = answer.Offers[:i], answer.Offers[i:]
	}
	for _, l := range offered {
		if l.StaleAt.After(now) && (until.IsZero() || l.StaleAt.Before(until)) {
			until = l.StaleAt
		}
	}
	if answer.Best = market.Best(answer.Offers); answer.Best != nil {
		answer.Verdict = market.judge(answer.Best.terms.Price.Minor, listings, now)
	}
	return answer, until
}

// Offers shows listings in the order of an Answer.
func (m Market) Offers(product Product, listings []Listing, now time.Time) []Offer {
	offers := make([]Offer, len(listings))
	for i := range listings {
		offers[i] = m.offer(&listings[i], product.Category, now)
	}
	slices.SortFunc(offers, m.order)
	return offers
}

// Best picks from what Offers returned. A shop abroad may not deliver, so it is best only when none
// at home has the product.
func (m Market) Best(offers []Offer) (best *Offer) {
	for i := range offers {
		o := &offers[i]
		if o.buyable && o.Currency == m.Currency && (best == nil || best.Country != m.Country && o.Country == m.Country) {
			best = o
		}
	}
	return best
}

// settled gives a shopper who named no currency the only one that the product is sold in.
func (m Market) settled(listings []Listing) Market {
	if m.Assumed && len(listings) > 0 && listings[0].Currency != m.Currency && allIn(listings[0].Currency, listings) {
		m.Currency, m.Rates = listings[0].Currency, nil
	}
	return m
}

func allIn(currency money.Currency, listings []Listing) bool {
	return !slices.ContainsFunc(listings, func(l Listing) bool { return l.Currency != currency })
}

func (m Market) order(a, b Offer) int {
	return cmp.Or(
		first(!a.Apart, !b.Apart),
		first(a.Currency == m.Currency, b.Currency == m.Currency),
		cmp.Compare(a.Currency, b.Currency),
		first(a.terms.Price.Known, b.terms.Price.Known),
		cmp.Compare(a.terms.Total().Minor, b.terms.Total().Minor),
		first(a.terms.Shipping.Known, b.terms.Shipping.Known),
		cmp.Compare(a.Retailer, b.Retailer),
		cmp.Compare(a.ListingID, b.ListingID),
	)
}

// first orders true before false.
func first(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
