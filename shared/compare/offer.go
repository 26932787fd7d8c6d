package compare

import (
	"math/big"
	"strings"
	"time"

	"lowtide/shared/money"
	"lowtide/shared/offer"
	"lowtide/shared/quantity"
	"lowtide/shared/rate"
)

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
	Apart        bool               `json:"apart,omitempty" doc:"Show it apart from other sources' offers"`
	Version      int32              `json:"version" doc:"That of the listing's latest change"`
	UnitPrice    *UnitPrice         `json:"unit_price,omitempty"`
	Original     *Original          `json:"original,omitempty" doc:"What the retailer asks, if the amounts above are converted"`

	terms   offer.Terms
	buyable bool
}

// UnitPrice is the price, without shipping, of a kilogram, a litre or one item of a pack.
type UnitPrice struct {
	Price string        `json:"price"`
	Per   quantity.Unit `json:"per" enum:"kg,l,item"`
}

// Original is an offer's amounts before conversion.
type Original struct {
	Price    *string        `json:"price"`
	Shipping *string        `json:"shipping"`
	Total    *string        `json:"total"`
	Currency money.Currency `json:"currency"`
	Rate     string         `json:"rate" doc:"What one unit of this currency costs in the offer's"`
	RateDate string         `json:"rate_date" format:"date"`
}

const rateDigits = 10

func (m Market) offer(l *Listing, category string, now time.Time) Offer {
	o := Offer{
		ListingID: l.ID, Retailer: l.Retailer, Country: l.Country, SKU: l.SKU, Title: l.Title, URL: l.URL,
		Availability: l.Availability, Condition: l.Condition, GTIN: l.GTIN, Version: l.Version,
		ObservedAt: l.SeenAt.UTC(), Stale: !l.StaleAt.After(now), UnderReview: l.UnderReview, terms: l.Terms, Apart: l.Apart,
		buyable: l.Buyable(now) && !l.Apart,
	}
	if conversion, known := m.Rates[l.Currency]; known && l.Currency != m.Currency {
		o.Original = &Original{
			Currency: l.Currency, RateDate: conversion.Date,
			Rate: strings.TrimSuffix(strings.TrimRight(conversion.Rate.FloatString(rateDigits), "0"), "."),
		}
		o.Original.Price, o.Original.Shipping, o.Original.Total = amounts(l.Terms)
		o.terms.Currency, o.terms.Price.Minor, o.terms.Shipping.Minor = m.Currency, conversion.Convert(l.Price.Minor), conversion.Convert(l.Shipping.Minor)
	}
	o.Currency = o.terms.Currency
	o.Price, o.Shipping, o.Total = amounts(o.terms)
	if sold, known := quantity.Of(l.Title, l.Size, category); known {
		if each := rate.Scale(o.terms.Price.Minor, new(big.Rat).Inv(sold.Amount)); each > 0 {
			o.UnitPrice = &UnitPrice{Price: o.Currency.Format(each), Per: sold.Unit}
		}
	}
	return o
}

func amounts(t offer.Terms) (price, shipping, total *string) {
	return t.Currency.FormatMaybe(t.Price), t.Currency.FormatMaybe(t.Shipping), t.Currency.FormatMaybe(t.Total())
}
