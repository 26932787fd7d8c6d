package main

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"os"
	"time"

	"lowtide/shared/api"
	"lowtide/shared/client"
	"lowtide/shared/crawl"
	"lowtide/shared/pace"
)

type scrapeCommands struct {
	Scrape scrapeCommand `cmd:"" help:"Scrape the shops that have no API or feed."`
	Link   linkCommand   `cmd:"" help:"List dead links, and check them again."`
	Render renderCommand `cmd:"" hidden:"" help:"Render a batch of a shop's pages in Chromium. The crawler starts this."`
}

type scrapeCommand struct {
	Run    scrapeRun    `cmd:"" default:"withargs" help:"Scrape now, all or one --retailer or --category, and report what was found. \"run\" can be left out."`
	Add    scrapeAdd    `cmd:"" help:"Scrape a shop daily, as a file describes it, or replace its description."`
	List   scrapeList   `cmd:"" help:"List the shops, with their last runs."`
	Pause  scrapeAction `cmd:"" help:"Stop scraping a shop, at once."`
	Resume scrapeAction `cmd:"" help:"Scrape a paused shop again."`
	Remove scrapeAction `cmd:"" help:"Forget a shop's description. Its offers go stale."`
	Page   scrapePage   `cmd:"" help:"Print a stored page."`
}

type scrapeRun struct {
	Retailer string `placeholder:"ID" help:"Only this shop."`
	Category string `placeholder:"TEXT" help:"Only the categories whose address contains this."`
	output
}

func (c *scrapeRun) Run(ctx context.Context, server client.Client) error {
	runs, err := client.Call[api.List[crawl.Run]](ctx, server, "POST /admin/crawls", api.NewCrawl{Retailer: c.Retailer, Category: c.Category})
	if err != nil {
		return err
	}
	troubled := 0
	for i := range runs.Data {
		run := &runs.Data[i]
		if run.Category != c.Category {
			fmt.Fprintf(os.Stderr, "Another run is under way at %s; this reports on that one.\n", run.Retailer)
		}
		if err := awaitRun(ctx, server, run); ctx.Err() != nil {
			return fmt.Errorf("the scraping goes on; see `lowtide scrape list`, or stop it with `lowtide scrape pause %s`", run.Retailer)
		} else if err != nil {
			return err
		}
		if run.Outcome != crawl.Done {
			troubled++
		}
	}
	if err = c.show(runs, func() { printRuns(runs.Data) }); err == nil && troubled > 0 {
		err = fmt.Errorf("shops that need attention: %d of %d", troubled, len(runs.Data))
	}
	return err
}

// awaitRun asks again and again, since a run lasts longer than a request to a deployed server can.
func awaitRun(ctx context.Context, server client.Client, run *crawl.Run) error {
	const maxFailures = 10
	bar := progressBar("Pages at "+run.Retailer, -1)
	defer func() { _ = bar.Clear() }()
	for polls, failures := 1, 0; run.Outcome == crawl.Running; polls++ {
		if err := pace.Sleep(ctx, min(time.Duration(polls)*50*time.Millisecond, 2*time.Second)); err != nil {
			return err
		}
		now, err := client.Call[crawl.Run](ctx, server, fmt.Sprint("GET /admin/crawls/", run.ID), nil)
		if err != nil {
			if failures++; failures == maxFailures || client.HasStatus(err, http.StatusNotFound) {
				return err
			}
			continue
		}
		if now.Outcome == crawl.Running && now.Problem != "" && now.Problem != run.Problem {
			fmt.Fprintf(os.Stderr, "%s is waiting: %s\n", run.Retailer, plain(now.Problem))
		}
		*run, failures = now, 0
		_ = bar.Set(run.Pages)
	}
	return nil
}

func printRuns(runs []crawl.Run) {
	printTable("RETAILER\tOUTCOME\tSEEN\tMATCHED\tFAILED\tCOVERED\tSHARED\tPAGES\tUNCHANGED\tRENDERED", runs, func(r crawl.Run) []string {
		cells := []string{r.Retailer, string(r.Outcome)}
		for _, count := range []int{r.Seen, r.Matched, r.Failed, r.Covered, r.Shared, r.Pages, r.Unchanged, r.Rendered} {
			cells = append(cells, fmt.Sprint(count))
		}
		return cells
	})
	for _, run := range runs {
		if run.Problem != "" || len(run.Failures) > 0 {
			fmt.Printf("\n%s: %s\n", run.Retailer, plain(cmp.Or(run.Problem, "not everything could be read")))
		}
		for _, failure := range run.Failures {
			fmt.Printf("  %s: %s\n", plain(failure.URL), plain(failure.Reason))
			if failure.HTMLKey != "" {
				fmt.Println("    lowtide scrape page", failure.HTMLKey)
			}
		}
	}
}
