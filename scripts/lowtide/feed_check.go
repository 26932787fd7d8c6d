package main

import (
	"fmt"
	"time"

	"lowtide/shared/feed"
	"lowtide/shared/money"
	"lowtide/shared/offer"
	"lowtide/shared/retailer"
	"lowtide/shared/upload"
)

type feedCheck struct {
	File     string   `arg:"" type:"existingfile" help:"The feed file."`
	Country  string   `required:"" placeholder:"US" help:"The retailer's country."`
	Currency []string `placeholder:"USD" help:"The retailer's currencies (default: the country's)."`
	Site     string   `placeholder:"URL" help:"The retailer's address, for feeds whose links lack one."`
	output
}

type checkedFeed struct {
	Offers   []checkedOffer   `json:"offers"`
	Rejected int              `json:"rejected"`
	Problems []upload.Problem `json:"problems"`
}

type checkedOffer struct {
	SKU          string             `json:"sku"`
	Title        string             `json:"title"`
	URL          string             `json:"url"`
	Price        *string            `json:"price"`
	Shipping     *string            `json:"shipping"`
	Total        *string            `json:"total"`
	Currency     money.Currency     `json:"currency"`
	Availability offer.Availability `json:"availability"`
	Condition    offer.Condition    `json:"condition"`
	GTIN         string             `json:"gtin"`
}

func (c *feedCheck) Run() error {
	shop, err := retailer.New("check", c.Country, c.Currency, c.Site)
	if err != nil {
		return err
	}
	file, size, err := openFeed(c.File)
	if err != nil {
		return err
	}
	defer file.Close()
	result := checkedFeed{Offers: []checkedOffer{}, Problems: []upload.Problem{}}
	for row, err := range feed.Read(file, size, feed.Options{Retailer: shop, Now: time.Now()}) {
		if err != nil {
			return fmt.Errorf("%s was refused: %w", c.File, err)
		}
		if row.Rejected != nil {
			result.Rejected++
			result.Problems = append(result.Problems, upload.Problem{Row: row.Number, Fault: *row.Rejected})
			continue
		}
		item := &row.Item
		terms := offer.Terms{Price: item.Price, Shipping: item.Shipping, Availability: item.Availability, Condition: item.Condition}.Completed()
		result.Offers = append(result.Offers, checkedOffer{
			SKU: item.SKU, Title: item.Title, URL: item.URL, GTIN: item.GTIN, Currency: item.Currency,
			Price: item.Currency.FormatMaybe(item.Price), Shipping: item.Currency.FormatMaybe(item.Shipping), Total: item.Currency.FormatMaybe(terms.Total()),
			Availability: terms.Availability, Condition: terms.Condition,
		})
	}
	return c.show(result, result.print)
}

func (f checkedFeed) print() {
	printTable("SKU\tPRICE\tSHIPPING\tAVAILABILITY\tTITLE", f.Offers[:min(len(f.Offers), 20)], func(o checkedOffer) []string {
		return []string{o.SKU, orDash(o.Price) + " " + string(o.Currency), orDash(o.Shipping), string(o.Availability), shorten(o.Title, 60)}
	})
	fmt.Printf("\n%d offers, %d rows rejected.\n", len(f.Offers), f.Rejected)
	printProblems(f.Problems)
}
