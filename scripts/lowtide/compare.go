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

// productChoice names a product in any of the ways that /compare takes.
type productChoice struct {
	Product   string `arg:"" optional:"" xor:"product" help:"A product ID, a barcode or a shop's link."`
	ProductID string `xor:"product" placeholder:"ID" help:"Take this as a product ID."`
	GTIN      string `xor:"product" name:"gtin" placeholder:"CODE" help:"Take this as a barcode."`
	URL       string `xor:"product" name:"url" placeholder:"URL" help:"Take this as a link."`
}

type compareCommand struct {
	productChoice
	Country  string `placeholder:"US" help:"Where the shopper is."`
	Currency string `placeholder:"USD" help:"What the shopper pays in."`
	output
}

func (c *productChoice) compare(ctx context.Context, server client.Client, query url.Values) (compare.Answer, error) {
	switch _, isBarcode := gtin.Parse(c.Product); {
	case c.Product+c.ProductID+c.GTIN+c.URL == "":
		return compare.Answer{}, errors.New("name a product by its ID, its barcode or a shop's link")
	case isBarcode:
		c.GTIN = c.Product
	case strings.ContainsAny(c.Product, "./"):
		c.URL = c.Product
	case c.Product != "":
		c.ProductID = c.Product
	}
	query["product_id"], query["gtin"], query["url"] = []string{c.ProductID}, []string{c.GTIN}, []string{c.URL}
	return client.Call[compare.Answer](ctx, server, "GET /compare?"+query.Encode(), nil)
}

func (c *compareCommand) Run(ctx context.Context, server client.Client) error {
	answer, err := c.compare(ctx, server, url.Values{"country": {c.Country}, "currency": {c.Currency}})
	if err != nil {
		return err
	}
	return c.show(answer, func() {
		printProduct(answer.Product)
		printOffers(answer.Offers, answer.Best)
		for _, o := range answer.Offers {
			if was := o.Original; was != nil {
				fmt.Printf("%s asks %s %s, converted at the rate of %s.\n", o.Retailer, orDash(was.Total), was.Currency, was.RateDate)
			}
		}
		printVerdict(answer.Verdict)
		if len(answer.Apart) > 0 {
			fmt.Println("\nShown apart, as their sources' terms require:")
			printOffers(answer.Apart, nil)
		}
	})
}

func printOffers(offers []compare.Offer, best *compare.Offer) {
	printTable("RETAILER\tPRICE\tSHIPPING\tTOTAL\tAVAILABILITY\tNOTE\tLINK", offers, func(o compare.Offer) []string {
		return []string{o.Retailer, orDash(o.Price), orDash(o.Shipping), orDash(o.Total) + " " + string(o.Currency), string(o.Availability), note(o, best), o.URL}
	})
}

func printProduct(p compare.Product) { fmt.Printf("%s (product %d)\n\n", plain(p.Title), p.ID) }

func printVerdict(v *compare.Verdict) {
	switch {
	case v == nil:
	case v.Rating == compare.Unknown:
		fmt.Println("\nThere is too little history to say whether that is a good price.")
	default:
		fmt.Printf("\nVerdict: %s. Typically %s %s; lows of %s in 30 days, %s in 90 and %s ever.\n",
			v.Rating, orDash(v.TypicalPrice), v.Currency, v.Low30Days, v.Low90Days, v.LowAllTime)
	}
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
