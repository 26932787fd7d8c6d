package main

import (
	"context"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"lowtide/shared/client"
	"lowtide/shared/compare"
	"lowtide/shared/history"
	"lowtide/shared/search"
)

type catalogueCommands struct {
	Search  searchCommand  `cmd:"" help:"Find products by name."`
	History historyCommand `cmd:"" help:"Show how a product's prices have moved."`
	Rate    rateCommand    `cmd:"" help:"List and set exchange rates."`
}

type searchCommand struct {
	Name         []string `arg:"" optional:"" help:"Words of the name, a model number or a barcode."`
	Availability string   `placeholder:"in_stock" help:"Only offers with this availability."`
	MinPrice     string   `placeholder:"AMOUNT" help:"Only offers from this price."`
	MaxPrice     string   `placeholder:"AMOUNT" help:"Only offers up to this price."`
	Retailer     string   `placeholder:"ID" help:"Only this shop's offers."`
	Category     string   `placeholder:"NAME" help:"Only this category."`
	Brand        string   `placeholder:"NAME" help:"Only this brand."`
	Currency     string   `placeholder:"USD" help:"What the shopper pays in."`
	Sort         string   `enum:"relevance,price,drop" default:"relevance" help:"One of ${enum}."`
	Limit        int      `default:"20" help:"How many products to show."`
	Cursor       string   `placeholder:"CURSOR" help:"Go on from an earlier page."`
	output
}

func (c *searchCommand) Run(ctx context.Context, server client.Client) error {
	query := url.Values{
		"name": {strings.Join(c.Name, " ")}, "availability": {c.Availability}, "min_price": {c.MinPrice}, "max_price": {c.MaxPrice},
		"retailer": {c.Retailer}, "category": {c.Category}, "brand": {c.Brand}, "currency": {c.Currency},
		"sort": {c.Sort}, "limit": {strconv.Itoa(c.Limit)}, "cursor": {c.Cursor},
	}
	page, err := client.Call[search.Page](ctx, server, "GET /products?"+query.Encode(), nil)
	if err != nil {
		return err
	}
	return c.show(page, func() {
		if len(page.Data) == 0 {
			fmt.Println("No product matches.")
			return
		}
		printTable("ID\tTITLE\tPRICE\tDROP\tRETAILER\tAVAILABILITY\tOFFERS\tNOTE", page.Data, func(r search.Result) []string {
			drop := "-"
			if r.DropPercent > 0 {
				drop = fmt.Sprintf("%g%%", r.DropPercent)
			}
			return []string{
				strconv.FormatInt(r.ID, 10), shorten(r.Title, 60), orDash(r.Offer.Price) + " " + string(r.Offer.Currency), drop,
				r.Offer.Retailer, string(r.Offer.Availability), strconv.Itoa(r.OfferCount), note(r.Offer, nil),
			}
		})
		if page.NextCursor != nil {
			fmt.Printf("\nFor more, add --cursor %s\n", *page.NextCursor)
		}
	})
}

type historyCommand struct {
	productChoice
	From     string `placeholder:"DATE" help:"Start here, with the prices then in force."`
	To       string `placeholder:"DATE" help:"End with this day."`
	Retailer string `placeholder:"ID" help:"Only this shop's prices."`
	Daily    bool   `help:"Show each day's low and high instead of every change."`
	output
}

func (c *historyCommand) Run(ctx context.Context, server client.Client) error {
	answer, err := c.compare(ctx, server, url.Values{})
	if err != nil {
		return err
	}
	all, err := c.fetch(ctx, server, answer.Product)
	if err != nil {
		return err
	}
	return c.show(all, func() {
		printProduct(answer.Product)
		if c.Daily {
			printTable("DAY (UTC)\tRETAILER\tLOW\tHIGH\tCLOSE\tCONDITION", all.Data, func(p history.Point) []string {
				return []string{p.ObservedAt.Format(time.DateOnly), p.Retailer, orDash(p.Low), orDash(p.High), orDash(p.Price) + " " + string(p.Currency), string(p.Condition)}
			})
			return
		}
		printTable("TIME (UTC)\tRETAILER\tSKU\tPRICE\tSHIPPING\tAVAILABILITY", all.Data, func(p history.Point) []string {
			return []string{p.ObservedAt.Format(time.DateTime), p.Retailer, p.SKU, orDash(p.Price) + " " + string(p.Currency), orDash(p.Shipping), string(p.Availability)}
		})
	})
}

func (c *historyCommand) fetch(ctx context.Context, server client.Client, product compare.Product) (history.Page, error) {
	all, query := history.Page{Data: []history.Point{}}, url.Values{"from": {c.From}, "to": {c.To}, "retailer": {c.Retailer}}
	if c.Daily {
		query.Set("interval", "day")
	}
	for {
		page, err := client.Call[history.Page](ctx, server, fmt.Sprintf("GET /products/%d/history?%s", product.ID, query.Encode()), nil)
		if all.Data = append(all.Data, page.Data...); err != nil || page.NextCursor == nil {
			return all, err
		}
		query.Set("cursor", *page.NextCursor)
	}
}
