package main

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"
	"time"

	"lowtide/shared/api"
	"lowtide/shared/client"
	"lowtide/shared/upload"
)

type oneFeed struct {
	Name string `arg:"" default:"default" help:"The feed's name (default: default)."`
	asRetailer
}

func (f oneFeed) path() string {
	return client.RetailerPath(f.Retailer) + "/feeds/" + url.PathEscape(f.Name)
}

type feedSet struct {
	oneFeed
	Full    bool `xor:"kind" help:"Each file is the whole catalogue, and delists what it leaves out. A new feed is full."`
	Partial bool `xor:"kind" help:"Each file holds only some products."`
	withMapping
	URL      string `xor:"address" help:"Fetch the feed from this address. Give its interval and credentials with it."`
	Every    string `placeholder:"1h" help:"The time between fetches, from 5m to 24h (default: 1h)."`
	Username string `placeholder:"NAME" help:"For HTTP Basic authentication."`
	Password string `env:"LOWTIDE_FEED_PASSWORD" placeholder:"TEXT" help:"For HTTP Basic authentication."`
	Token    string `env:"LOWTIDE_FEED_TOKEN" placeholder:"TEXT" help:"Sent to the address as a bearer token."`
	NoURL    bool   `xor:"address" help:"Stop fetching the feed."`
	output
}

func (c *feedSet) Help() string {
	return `The default feed's mapping is the retailer's, which its other feeds use unless they have their own. --map '{}' means the usual column names.`
}

func (c *feedSet) Run(ctx context.Context, server client.Client) (err error) {
	var settings upload.Settings
	if settings.Mapping, err = c.mapping(); err != nil {
		return err
	}
	if c.Full || c.Partial {
		settings.Partial = &c.Partial
	}
	switch {
	case c.NoURL:
		settings.Fetch = &upload.Source{}
	case c.URL+c.Every+c.Username != "":
		settings.Fetch = &upload.Source{URL: c.URL, Every: c.Every, Username: c.Username, Password: c.Password, Token: c.Token}
	case c.Token+c.Password != "":
		fmt.Fprintln(os.Stderr, "The credentials are left as they were. To change them, give --url too.")
	}
	saved, err := client.Call[upload.Feed](ctx, c.use(server), "PATCH "+c.path(), settings)
	if err != nil {
		return err
	}
	return c.show(saved, func() { printFeeds([]upload.Feed{saved}) })
}

type feedList struct {
	asRetailer
	output
}

func (c *feedList) Run(ctx context.Context, server client.Client) error {
	feeds, err := client.Call[api.List[upload.Feed]](ctx, c.use(server), "GET "+client.RetailerPath(c.Retailer)+"/feeds", nil)
	if err != nil {
		return err
	}
	return c.show(feeds, func() { printFeeds(feeds.Data) })
}

type feedFetch struct {
	oneFeed
	output
}

func (c *feedFetch) Run(ctx context.Context, server client.Client) error {
	due, err := client.Call[upload.Feed](ctx, c.use(server), "POST "+c.path()+"/fetch", nil)
	if err != nil {
		return err
	}
	return c.show(due, func() { fmt.Println("The fetch is starting. `lowtide feed list` will show how it went.") })
}

type feedRemove struct{ oneFeed }

func (c *feedRemove) Run(ctx context.Context, server client.Client) error {
	_, err := client.Call[any](ctx, c.use(server), "DELETE "+c.path(), nil)
	if err == nil {
		fmt.Printf("Removed %s.\n", c.Name)
	}
	return err
}

func printFeeds(feeds []upload.Feed) {
	printTable("NAME\tKIND\tFOLDER\tMAPPED COLUMNS\tFETCHED FROM\tLAST FETCH", feeds, func(f upload.Feed) []string {
		kind, mapped, from, last := "full", "-", "-", "-"
		if f.Partial {
			kind = "partial"
		}
		if f.Mapping != nil {
			mapped = fmt.Sprint(len(f.Mapping))
		}
		if f.Fetch != nil {
			from, last = f.Fetch.Site+" every "+f.Fetch.Every, cmp.Or(f.Fetch.Result, "none yet")
			if f.Fetch.FetchedAt != nil {
				last = f.Fetch.FetchedAt.Local().Format(time.DateTime) + ": " + last
			}
		}
		return []string{f.Name, kind, f.Folder(), mapped, from, last}
	})
}
