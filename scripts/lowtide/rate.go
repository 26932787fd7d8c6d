package main

import (
	"context"
	"fmt"
	"net/url"

	"lowtide/shared/api"
	"lowtide/shared/client"
	"lowtide/shared/rate"
)

type rateCommand struct {
	List   rateList   `cmd:"" default:"withargs" help:"List the rates."`
	Set    rateSet    `cmd:"" help:"Set a rate, in place of the ECB's: GBP USD 1.27 says that a pound costs 1.27 dollars."`
	Remove rateRemove `cmd:"" help:"Remove a rate that was set."`
}

type rateList struct{ output }

func (c *rateList) Run(ctx context.Context, server client.Client) error {
	rates, err := client.Call[api.List[rate.Rate]](ctx, server, "GET /rates", nil)
	if err != nil {
		return err
	}
	return c.show(rates, func() {
		if len(rates.Data) == 0 {
			fmt.Println("There are no rates yet. Set one with, for example: lowtide rate set GBP USD 1.27")
			return
		}
		printTable("ONE\tCOSTS\tDATE\tSOURCE", rates.Data, func(r rate.Rate) []string {
			return []string{string(r.Base), r.Rate + " " + string(r.Quote), r.Date, string(r.Source)}
		})
	})
}

type ratePair struct {
	Base  string `arg:"" help:"The currency of which one unit is priced."`
	Quote string `arg:"" help:"The currency that it is priced in."`
}

func (p ratePair) path() string {
	return "/admin/rates/" + url.PathEscape(p.Base) + "/" + url.PathEscape(p.Quote)
}

type rateSet struct {
	ratePair
	Rate string `arg:"" help:"What that one unit costs."`
	output
}

func (c *rateSet) Run(ctx context.Context, server client.Client) error {
	r, err := client.Call[rate.Rate](ctx, server, "PUT "+c.path(), api.NewRate{Rate: c.Rate})
	if err != nil {
		return err
	}
	return c.show(r, func() { fmt.Printf("1 %s now costs %s %s.\n", r.Base, r.Rate, r.Quote) })
}

type rateRemove struct{ ratePair }

func (c *rateRemove) Run(ctx context.Context, server client.Client) error {
	_, err := client.Call[any](ctx, server, "DELETE "+c.path(), nil)
	if err == nil {
		fmt.Println("Removed.")
	}
	return err
}
