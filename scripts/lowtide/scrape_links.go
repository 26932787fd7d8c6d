package main

import (
	"context"
	"fmt"
	"net/url"

	"lowtide/shared/api"
	"lowtide/shared/client"
	"lowtide/shared/link"
)

type linkCommand struct {
	List  linkList  `cmd:"" help:"List the dead links, whose offers are out of comparisons."`
	Check linkCheck `cmd:"" help:"Check a retailer's dead links now, in the background."`
}

type linkList struct {
	Retailer string `placeholder:"ID" help:"Only this shop's."`
	Limit    int    `default:"100" help:"How many, up to 1000."`
	output
}

func (c *linkList) Run(ctx context.Context, server client.Client) error {
	links, err := client.Call[api.List[link.Dead]](ctx, server, fmt.Sprintf("GET /admin/links?retailer=%s&limit=%d", url.QueryEscape(c.Retailer), c.Limit), nil)
	if err != nil {
		return err
	}
	return c.show(links, func() {
		printTable("RETAILER\tURL\tDIED\tREASON", links.Data, func(l link.Dead) []string { return []string{l.Retailer, l.URL, since(&l.Since), l.Reason} })
	})
}

type linkCheck struct {
	Retailer string `required:"" placeholder:"ID" help:"The shop."`
	All      bool   `help:"Check its other links too."`
	output
}

func (c *linkCheck) Run(ctx context.Context, server client.Client) error {
	due, err := client.Call[api.LinkCount](ctx, server, "POST /admin/links/check", api.LinkRecheck{Retailer: c.Retailer, All: c.All})
	if err != nil {
		return err
	}
	return c.show(due, func() { fmt.Printf("Links due for a check: %d.\n", due.Links) })
}
