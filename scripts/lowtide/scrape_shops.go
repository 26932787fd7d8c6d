package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"os"
	"time"

	"github.com/alecthomas/kong"
	"sigs.k8s.io/yaml"

	"lowtide/shared/api"
	"lowtide/shared/client"
	"lowtide/shared/crawl"
	"lowtide/shared/page"
)

type scrapeAdd struct {
	File string `arg:"" type:"existingfile" help:"The description, in YAML or JSON."`
	output
}

func (c *scrapeAdd) Run(ctx context.Context, server client.Client) error {
	var definition crawl.Definition
	text, err := readDefinition(c.File, &definition)
	if err != nil {
		return err
	}
	// Only the text still shows a selector that YAML took for a comment.
	var written struct{ Selectors json.RawMessage }
	if yaml.Unmarshal(text, &written) == nil && written.Selectors != nil {
		if _, err := page.ParseSelectors(written.Selectors); err != nil {
			return fmt.Errorf("%s: %w", c.File, err)
		}
	}
	status, err := client.Call[crawl.Status](ctx, server, "POST /admin/shops", definition)
	if err != nil {
		return err
	}
	return c.show(status, func() {
		if status.Paused {
			fmt.Printf("Saved %s. It is still paused.\n", status.Retailer)
		} else {
			fmt.Printf("Saved %s. It is scraped now and every %s; follow it with `lowtide scrape --retailer %[1]s`.\n", status.Retailer, time.Duration(status.Every))
		}
	})
}

type scrapeList struct{ output }

func (c *scrapeList) Run(ctx context.Context, server client.Client) error {
	shops, err := client.Call[api.List[crawl.Status]](ctx, server, "GET /admin/shops", nil)
	if err != nil {
		return err
	}
	return c.show(shops, func() {
		printTable("RETAILER\tNEXT RUN\tLAST RUN\tOUTCOME\tSEEN\tMATCHED\tFAILED\tPROBLEM", shops.Data, func(s crawl.Status) []string {
			next, last := "in "+max(time.Until(s.NextRunAt), 0).Round(time.Second).String(), s.LastRun
			if s.Paused {
				next = "paused"
			} else if s.Running != nil {
				next = fmt.Sprintf("running, %d of %d pages", s.Running.Pages, s.Running.Queued)
			}
			if last == nil {
				return []string{s.Retailer, next, "never", "-", "-", "-", "-", "-"}
			}
			return []string{s.Retailer, next, since(last.EndedAt), string(last.Outcome), fmt.Sprint(last.Seen), fmt.Sprint(last.Matched), fmt.Sprint(last.Failed), orDash(&last.Problem)}
		})
	})
}

// scrapeAction does what its command is named after.
type scrapeAction struct {
	Retailer string `arg:"" help:"The retailer's ID."`
	output
}

func (c *scrapeAction) Run(ctx context.Context, server client.Client, parsed *kong.Context) error {
	action := parsed.Selected().Name
	request := actionRequest(action, "/admin/shops/"+url.PathEscape(c.Retailer))
	status, err := client.Call[crawl.Status](ctx, server, request, nil)
	if err != nil {
		return err
	}
	done := map[string]string{"pause": "is paused", "resume": "is scraped again", "remove": "is no longer scraped"}[action]
	return c.show(status, func() { fmt.Printf("%s %s.\n", c.Retailer, done) })
}

type scrapePage struct {
	Key string `arg:"" help:"Its raw_html_s3_key."`
}

func (c *scrapePage) Run(ctx context.Context, server client.Client) error {
	html, err := server.Open(ctx, "GET /admin/pages?key="+url.QueryEscape(c.Key), nil)
	if err != nil {
		return err
	}
	defer html.Close()
	_, err = io.Copy(os.Stdout, html)
	return err
}
