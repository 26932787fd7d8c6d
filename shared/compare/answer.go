// Package compare answers "where is this cheapest?".
package compare

import (
	"cmp"
	"slices"
	"time"

	"lowtide/shared/money"
	"lowtide/shared/offer"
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
	ID                                       int64
	Retailer, Country, SKU, Title, URL, GTIN string
	offer.Terms
	SeenAt, StaleAt time.Time
	UnderReview     bool
}

// Market is where and in what a shopper buys.
type Market struct {
	Country  string
	Currency money.Currency
	// Assumed means that the shopper named neither, and these are the deployment's.
	Assumed bool
}

// Offer is a listing with its current accepted price.
type Offer struct {
	ListingID    int64              `json:"listing_id,string"`
	Retailer     string             `json:"retailer"`
	Country      string             `json:"country" doc:"The retailer's country, which shipping is to"`
	SKU          string             `json:"sku"`
	Title        string             `json:"title"`
	URL          string             `json:"url"`
	Price        *string            `json:"price"`
	Shipping     *string            `json:"shipping" doc:"null when unknown, which is not free"`
	Total        *string            `json:"total" doc:"The price, plus shipping if that is known"`
	Currency     money.Currency     `json:"currency"`
	Availability offer.Availability `json:"availability"`
	Condition    offer.Condition    `json:"condition"`
	GTIN         string             `json:"gtin"`
	ObservedAt   time.Time          `json:"observed_at" doc:"When the price was last confirmed"`
	Stale        bool               `json:"stale"`
	UnderReview  bool               `json:"under_review"`
}

// Answer is a product's offers, cheapest first within each currency.
type Answer struct {
	Product Product `json:"product"`
	Best    *Offer  `json:"best"`
	Offers  []Offer `json:"offers"`
}

// Rank builds the answer, and says until when it holds if nothing changes: zero means for ever.
func Rank(product Product, listings []Listing, market Market, now time.Time) (answer Answer, until time.Time) {
	market = market.settled(listings)
	slices.SortFunc(listings, market.order)
	answer = Answer{Product: product, Offers: make([]Offer, len(listings))}
	for i := range listings {
		l := &listings[i]
		answer.Offers[i] = l.offer(now)
		if l.StaleAt.After(now) && (until.IsZero() || l.StaleAt.Before(until)) {
			until = l.StaleAt
		}
		// A shop abroad may not deliver, so it is best only when none at home has the product.
		if l.Buyable(now) && l.Currency == market.Currency &&
			(answer.Best == nil || answer.Best.Country != market.Country && l.Country == market.Country) {
			answer.Best = &answer.Offers[i]
		}
	}
	return answer, until
}

// Buyable reports whether an offer could be best: new, in stock, fresh and not in doubt.
func (l *Listing) Buyable(now time.Time) bool {
	return l.Price.Known && l.Availability == offer.InStock && l.Condition == offer.New && l.StaleAt.After(now) && !l.UnderReview
}

// settled gives a shopper who named no currency the only one that the product is sold in.
func (m Market) settled(listings []Listing) Market {
	if m.Assumed && len(listings) > 0 && !slices.ContainsFunc(listings, func(l Listing) bool { return l.Currency != listings[0].Currency }) {
		m.Currency = listings[0].Currency
	}
	return m
}

func (m Market) order(a, b Listing) int {
	return cmp.Or(
		first(a.Currency == m.Currency, b.Currency == m.Currency),
		cmp.Compare(a.Currency, b.Currency),
		first(a.Price.Known, b.Price.Known),
		cmp.Compare(a.Total().Minor, b.Total().Minor),
		first(a.Shipping.Known, b.Shipping.Known),
		cmp.Compare(a.Retailer, b.Retailer),
		cmp.Compare(a.ID, b.ID),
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

func (l *Listing) offer(now time.Time) Offer {
	return Offer{
		ListingID: l.ID, Retailer: l.Retailer, Country: l.Country, SKU: l.SKU, Title: l.Title, URL: l.URL,
		Price: l.Currency.FormatMaybe(l.Price), Shipping: l.Currency.FormatMaybe(l.Shipping), Total: l.Currency.FormatMaybe(l.Total()),
		Currency: l.Currency, Availability: l.Availability, Condition: l.Condition, GTIN: l.GTIN,
		ObservedAt: l.SeenAt.UTC(), Stale: !l.StaleAt.After(now), UnderReview: l.UnderReview,
	}
}
