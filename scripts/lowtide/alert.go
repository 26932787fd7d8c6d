package main

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"
	"strconv"

	"lowtide/shared/alert"
	"lowtide/shared/api"
	"lowtide/shared/client"
)

type alertCommands struct {
	Alert struct {
		Add    alertAdd    `cmd:"" help:"Set an alert. With the admin token it is active at once."`
		List   alertList   `cmd:"" help:"List alerts, newest first."`
		Delete alertDelete `cmd:"" help:"Delete an alert."`
	} `cmd:"" help:"Set, list and delete price alerts."`
}

type shopperFlags struct {
	Email  string `placeholder:"ADDRESS" help:"The shopper's address."`
	UserID string `placeholder:"ID" help:"The shopper's account in your own system."`
}

func (f shopperFlags) query() url.Values {
	return url.Values{"email": {f.Email}, "user_id": {f.UserID}}
}

type alertAdd struct {
	Product     string   `arg:"" help:"A product ID, as \"lowtide compare\" shows it."`
	Price       string   `placeholder:"180" help:"Fire at or below this price, without shipping."`
	Percent     int      `xor:"kind" placeholder:"20" help:"Fire this far below the lowest price now."`
	Days        int      `xor:"kind" placeholder:"30" help:"Fire at the lowest price in this many days."`
	BackInStock bool     `xor:"kind" help:"Fire when it is in stock."`
	Currency    string   `placeholder:"USD" help:"Only offers in this currency count."`
	Retailer    []string `placeholder:"ID" help:"Only these shops count."`
	Used        bool     `help:"Used and refurbished offers count too."`
	Rearm       bool     `help:"Fire again after the price has gone back up."`
	shopperFlags
	Webhook string `placeholder:"URL" help:"Also post all of this shopper's notifications here."`
	output
}

func (c *alertAdd) Run(ctx context.Context, server client.Client) error {
	body := api.NewAlert{
		ProductID: api.Numeral(c.Product), TargetPrice: api.Numeral(c.Price), Currency: c.Currency, Email: c.Email, UserID: api.Numeral(c.UserID),
		Percent: c.Percent, Days: c.Days, IncludeUsed: c.Used, Retailers: c.Retailer, Rearm: c.Rearm,
	}
	if c.BackInStock {
		body.Kind = alert.BackInStock
	}
	// The webhook comes first, since the alert can fire at once.
	if c.Webhook != "" {
		channel, err := client.Call[alert.Channel](ctx, server, "POST /alerts/channels?"+c.query().Encode(), api.NewChannel{WebhookURL: c.Webhook})
		if err != nil {
			return err
		}
		fmt.Fprintln(os.Stderr, "The webhook is signed with", channel.Secret)
	}
	added, err := client.Call[alert.Summary](ctx, server, "POST /alerts", body)
	if err != nil {
		return err
	}
	return c.show(added, func() {
		fmt.Printf("Alert %d: %s, %s.\n", added.ID, plain(added.Title), added.Condition)
		if !added.Active {
			fmt.Printf("It starts once %s confirms, by the link in a mail.\n", added.Email)
		}
	})
}

type alertList struct {
	shopperFlags
	Limit  int    `default:"100" help:"At most this many (default: ${default})."`
	Cursor string `placeholder:"ID" help:"Only those older than this alert."`
	output
}

func (c *alertList) Run(ctx context.Context, server client.Client) error {
	query := c.query()
	query.Set("limit", strconv.Itoa(c.Limit))
	query.Set("cursor", c.Cursor)
	page, err := client.Call[api.AlertPage](ctx, server, "GET /alerts?"+query.Encode(), nil)
	if err != nil {
		return err
	}
	return c.show(page, func() {
		printTable("ID\tSTATE\tSHOPPER\tPRODUCT\tWHEN", page.Data, func(a alert.Summary) []string {
			return []string{strconv.FormatInt(a.ID, 10), string(a.State), cmp.Or(a.UserID, a.Email), fmt.Sprint(a.ProductID, " ", shorten(a.Title, 40)), a.Condition}
		})
		if page.NextCursor != "" {
			fmt.Printf("\nFor older ones, add --cursor %s\n", page.NextCursor)
		}
	})
}

type alertDelete struct {
	ID int64 `arg:"" help:"The alert's ID."`
}

func (c *alertDelete) Run(ctx context.Context, server client.Client) error {
	if _, err := client.Call[any](ctx, server, fmt.Sprintf("DELETE /alerts/%d", c.ID), nil); err != nil {
		return err
	}
	fmt.Printf("Deleted alert %d.\n", c.ID)
	return nil
}
