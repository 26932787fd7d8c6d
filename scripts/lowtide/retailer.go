package main

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strings"

	"lowtide/shared/api"
	"lowtide/shared/client"
	"lowtide/shared/retailer"
)

type retailerCommand struct {
	Add  retailerAdd  `cmd:"" help:"Register a shop."`
	Set  retailerSet  `cmd:"" help:"Change a shop's settings."`
	List retailerList `cmd:"" help:"List the shops."`
}

type retailerFlags struct {
	ID       string   `arg:"" help:"A short name, such as acme."`
	Currency []string `placeholder:"USD" help:"What it prices in, the usual one first (default: the country's)."`
	Site     string   `placeholder:"URL" help:"Its address, for feeds whose links lack one."`
	output
}

func (f retailerFlags) print(verb string, shop retailer.Retailer, err error) error {
	if err != nil {
		return err
	}
	return f.show(shop, func() {
		fmt.Printf("%s %s (%s; %s).\n", verb, shop.ID, shop.Country, strings.Join(currencies(shop), ", "))
	})
}

type retailerAdd struct {
	Country string `required:"" placeholder:"US" help:"Where it sells and ships."`
	retailerFlags
}

func (c *retailerAdd) Run(ctx context.Context, server client.Client) error {
	shop, err := client.Call[retailer.Retailer](ctx, server, "POST /admin/retailers",
		api.NewRetailer{ID: c.ID, RetailerSettings: api.RetailerSettings{Country: c.Country, Currencies: c.Currency, Site: c.Site}})
	return c.print("Added", shop, err)
}

type retailerSet struct {
	Country string `placeholder:"US" help:"Where it sells and ships."`
	retailerFlags
}

func (c *retailerSet) Run(ctx context.Context, server client.Client) error {
	path := "/admin/retailers/" + url.PathEscape(c.ID)
	shop, err := client.Call[retailer.Retailer](ctx, server, "GET "+path, nil)
	if err != nil {
		return err
	}
	settings := api.RetailerSettings{Country: cmp.Or(c.Country, shop.Country), Currencies: c.Currency, Site: cmp.Or(c.Site, shop.Site)}
	if len(c.Currency) == 0 {
		settings.Currencies = currencies(shop)
	}
	shop, err = client.Call[retailer.Retailer](ctx, server, "PUT "+path, settings)
	return c.print("Changed", shop, err)
}

type retailerList struct{ output }

func (c *retailerList) Run(ctx context.Context, server client.Client) error {
	shops, err := client.Call[api.List[retailer.Retailer]](ctx, server, "GET /admin/retailers", nil)
	if err != nil {
		return err
	}
	return c.show(shops, func() {
		printTable("ID\tCOUNTRY\tCURRENCIES\tSITE", shops.Data, func(shop retailer.Retailer) []string {
			return []string{shop.ID, shop.Country, strings.Join(currencies(shop), ", "), orDash(&shop.Site)}
		})
	})
}

func currencies(shop retailer.Retailer) []string {
	codes := make([]string, len(shop.Currencies))
	for i, currency := range shop.Currencies {
		codes[i] = string(currency)
	}
	return codes
}
