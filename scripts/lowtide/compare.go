package main

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"lowtide/shared/client"
	"lowtide/shared/compare"
	"lowtide/shared/gtin"
	"lowtide/shared/offer"
)

type compareCommand struct {
	Product   string `arg:"" optional:"" xor:"product" help:"A product ID, a barcode or a shop's link."`
	ProductID string `xor:"product" placeholder:"ID" help:"Take this as a product ID."`
	GTIN      string `xor:"product" name:"gtin" placeholder:"CODE" help:"Take this as a barcode."`
	URL       string `xor:"product" name:"url" placeholder:"URL" help:"Take this as a link."`
	Country   string `placeholder:"US" help:"Where the shopper is."`
	Currency  string `placeholder:"USD" help:"What the shopper pays in."`
	output
}

func (c *compareCommand) Run(ctx context.Context, server client.Client) error {
	switch _, isBarcode := gtin.Parse(c.Product); {
	case c.Product+c.ProductID+c.GTIN+c.URL == "":
		return errors.New("name a product by its ID, its barcode or a shop's link")
	case isBarcode:
		c.GTIN = c.Product
	case strings.ContainsAny(c.Product, "./"):
		c.URL = c.Product
	case c.Product != "":
		c.ProductID = c.Product
	}
	query := url.Values{"product_id": {c.ProductID}, "gtin": {c.GTIN}, "url": {c.URL}, "country": {c.Country}, "currency": {c.Currency}}
	answer, err := client.Call[compare.Answer](ctx, server, "GET /compare?"+query.Encode(), nil)
	if err != nil {
		return err
	}
	return c.show(answer, func() {
		fmt.Printf("%s (product %d)\n\n", plain(answer.Product.Title), answer.Product.ID)
		printTable("RETAILER\tPRICE\tSHIPPING\tTOTAL\tAVAILABILITY\tNOTE\tLINK", answer.Offers, func(o compare.Offer) []string {
			return []string{o.Retailer, orDash(o.Price), orDash(o.Shipping), orDash(o.Total) + " " + string(o.Currency), string(o.Availability), note(o, answer.Best), o.URL}
		})
	})
}

func note(o compare.Offer, best *compare.Offer) string {
	switch {
	case best != nil && best.ListingID == o.ListingID:
		return "best"
	case o.UnderReview:
		return "under review"
	case o.Stale:
		return "stale"
	case o.Condition != offer.New:
		return string(o.Condition)
	}
	return ""
}
