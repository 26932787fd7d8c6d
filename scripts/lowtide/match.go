package main

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"strconv"
	"time"

	"lowtide/shared/api"
	"lowtide/shared/client"
	"lowtide/shared/match/dataset"
	"lowtide/shared/match/grouping"
)

type matchCommands struct {
	Match struct {
		Explain   matchExplain   `cmd:"" help:"Show a product's listings, each with why it is there."`
		Move      matchMove      `cmd:"" help:"Move a listing to another product."`
		Merge     matchMerge     `cmd:"" help:"Merge a product into another."`
		Split     matchSplit     `cmd:"" help:"Make some of a product's listings a product of their own."`
		Decisions matchDecisions `cmd:"" help:"List what operators have decided, newest first."`
		Undo      matchUndo      `cmd:"" help:"Reverse a decision."`
		Pairs     matchPairs     `cmd:"" help:"Judge each pair of listings in a file. Needs no server."`
		Offers    matchOffers    `cmd:"" help:"Group the offers in a file into products, on a scratch database."`
	} `cmd:"" help:"See, correct and measure which listings are the same product."`
}

type matchExplain struct {
	Product string `arg:"" help:"The product's ID."`
	output
}

func (c *matchExplain) Run(ctx context.Context, server client.Client) error {
	listings, err := client.Call[api.List[grouping.Listing]](ctx, server, "GET /admin/products/"+url.PathEscape(c.Product)+"/listings", nil)
	if err != nil {
		return err
	}
	return c.show(listings, func() {
		printTable("LISTING\tRETAILER\tSKU\tTITLE\tSURE\tREASON", listings.Data, func(l grouping.Listing) []string {
			return []string{strconv.FormatInt(l.ID, 10), l.Retailer, shorten(l.SKU, 20), shorten(l.Title, 60), fmt.Sprintf("%.0f%%", 100*l.Confidence), l.Reason}
		})
	})
}

type matchMove struct {
	Listing string `arg:"" help:"The listing's ID, from 'match explain'."`
	To      string `required:"" placeholder:"PRODUCT" help:"The product to put it in."`
	output
}

func (c *matchMove) Run(ctx context.Context, server client.Client) error {
	return c.decide(ctx, server, "listings/"+url.PathEscape(c.Listing)+"/move", api.Destination{ProductID: c.To})
}

type matchMerge struct {
	Product string `arg:"" help:"The product to merge. Its ID will lead to the other."`
	Into    string `required:"" placeholder:"PRODUCT" help:"The product that stays."`
	output
}

func (c *matchMerge) Run(ctx context.Context, server client.Client) error {
	return c.decide(ctx, server, "products/"+url.PathEscape(c.Product)+"/merge", api.Destination{ProductID: c.Into})
}

type matchSplit struct {
	Product  string   `arg:"" help:"The product's ID."`
	Listings []string `arg:"" help:"The IDs of the listings to split off, from 'match explain'."`
	output
}

func (c *matchSplit) Run(ctx context.Context, server client.Client) error {
	return c.decide(ctx, server, "products/"+url.PathEscape(c.Product)+"/split", api.SplitOff{ListingIDs: c.Listings})
}

type matchUndo struct {
	Decision string `arg:"" help:"The decision's ID, from 'match decisions'."`
	output
}

func (c *matchUndo) Run(ctx context.Context, server client.Client) error {
	return c.decide(ctx, server, "match-decisions/"+url.PathEscape(c.Decision)+"/undo", nil)
}

func (o output) decide(ctx context.Context, server client.Client, path string, body any) error {
	decision, err := client.Call[grouping.Decision](ctx, server, "POST /admin/"+path, body)
	if err != nil {
		return err
	}
	return o.show(decision, func() {
		if decision.UndoneAt != nil {
			fmt.Printf("Undid decision %d, which %s.\n", decision.ID, decision.Summary)
			return
		}
		fmt.Printf("Decision %d %s. To reverse it: lowtide match undo %[1]d\n", decision.ID, decision.Summary)
	})
}

type matchDecisions struct {
	Limit int  `default:"100" help:"How many to show, up to 500."`
	Pairs bool `help:"Print all that stand as labelled pairs in CSV, to train on."`
	output
}

func (c *matchDecisions) Run(ctx context.Context, server client.Client) error {
	if c.Pairs {
		return exportDecisions(ctx, server)
	}
	page, err := decisionsBelow(ctx, server, 0, c.Limit)
	if err != nil {
		return err
	}
	return c.show(page, func() {
		printTable("ID\tMADE\tDECISION", page.Data, func(d grouping.Decision) []string {
			if d.UndoneAt != nil {
				d.Summary += " (undone)"
			}
			return []string{strconv.FormatInt(d.ID, 10), d.MadeAt.Format(time.DateTime), d.Summary}
		})
	})
}

func decisionsBelow(ctx context.Context, server client.Client, id int64, limit int) (api.List[grouping.Decision], error) {
	return client.Call[api.List[grouping.Decision]](ctx, server, fmt.Sprintf("GET /admin/match-decisions?below=%d&limit=%d", id, limit), nil)
}

func exportDecisions(ctx context.Context, server client.Client) error {
	var pairs []dataset.Pair
	for below := int64(0); ; {
		page, err := decisionsBelow(ctx, server, below, 200)
		if err != nil {
			return err
		}
		if len(page.Data) == 0 {
			return dataset.WritePairs(os.Stdout, pairs)
		}
		for _, d := range page.Data {
			if below = d.ID; d.UndoneAt == nil {
				pairs = append(pairs, dataset.Pair{Left: d.Pair[0].Listing(), Right: d.Pair[1].Listing(), Labelled: true, Same: d.Same})
			}
		}
	}
}
