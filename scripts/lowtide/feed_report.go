package main

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path"
	"strconv"
	"strings"
	"time"

	"lowtide/shared/api"
	"lowtide/shared/client"
	"lowtide/shared/upload"
)

type feedUploads struct {
	Retailer string `placeholder:"ID" help:"Only this retailer's."`
	State    string `placeholder:"waiting" help:"Only those in this state."`
	Limit    int    `default:"50" help:"How many, newest first."`
	withKey
	output
}

func (c *feedUploads) Run(ctx context.Context, server client.Client) error {
	owner := "/admin"
	if c.Retailer != "" {
		owner = client.RetailerPath(c.Retailer)
	}
	request := fmt.Sprintf("GET %s/uploads?state=%s&limit=%d", owner, url.QueryEscape(c.State), c.Limit)
	uploads, err := client.Call[api.List[upload.Report]](ctx, c.use(server), request, nil)
	if err != nil {
		return err
	}
	return c.show(uploads, func() {
		printTable("ID\tRETAILER\tFEED\tUPLOADED\tSTATE\tROWS\tREJECTED\tDELISTED\tFILE", uploads.Data, func(r upload.Report) []string {
			return []string{
				fmt.Sprint(r.ID), r.Retailer, r.Feed, r.UploadedAt.Local().Format(time.DateTime), string(r.State),
				fmt.Sprint(r.Rows), fmt.Sprint(r.Rejected), fmt.Sprint(r.Delisted), shorten(path.Base(r.Key), 50),
			}
		})
	})
}

type feedReport struct {
	ID int64 `arg:"" help:"The upload's ID."`
	asRetailer
	Rejected bool `help:"Print its rejected rows as CSV."`
	output
}

func (c *feedReport) Run(ctx context.Context, server client.Client) error {
	if server = c.use(server); c.Rejected {
		return server.RejectedRows(ctx, c.Retailer, c.ID, os.Stdout)
	}
	report, err := client.Call[upload.Report](ctx, server, "GET "+client.UploadPath(c.Retailer, c.ID), nil)
	if err != nil {
		return err
	}
	return c.show(report, func() {
		if printReport(report); report.Refusal != nil {
			fmt.Println("The file was refused:", plain(report.Refusal.Message))
		}
	})
}

type uploadDecision struct {
	ID int64 `arg:"" help:"The waiting upload's ID."`
	output
}

func (c uploadDecision) decide(ctx context.Context, server client.Client, verb string) error {
	report, err := client.Call[upload.Report](ctx, server, fmt.Sprintf("POST /admin/uploads/%d/%s", c.ID, verb), nil)
	if err == nil {
		report, err = server.AwaitUpload(ctx, report.Retailer, report.ID)
	}
	if err != nil {
		return err
	}
	return c.show(report, func() { printReport(report) })
}

type feedApprove struct{ uploadDecision }

func (c *feedApprove) Run(ctx context.Context, server client.Client) error {
	return c.decide(ctx, server, "approve")
}

type feedDecline struct{ uploadDecision }

func (c *feedDecline) Run(ctx context.Context, server client.Client) error {
	return c.decide(ctx, server, "decline")
}

func printReport(r upload.Report) {
	if r.Refusal != nil && r.Total() == 0 {
		return
	}
	fmt.Printf("%d rows: %d new, %d changed, %d unchanged, %d held for review, %d rejected. %d listings delisted.\n",
		r.Rows, r.New, r.Changed, r.Unchanged, r.Held, r.Rejected, r.Delisted)
	printGroups("Rejected", r.Problems)
	printGroups("Accepted with a warning", r.Warnings)
	if r.Rejected > 0 {
		fmt.Printf("\nThe rejected rows as a sheet: lowtide feed report %d --retailer %s --rejected > rejected.csv\n", r.ID, r.Retailer)
	}
	switch missing := r.Missing; {
	case !r.Final():
		fmt.Printf("\nThe upload is still %s.\n", r.State)
	case missing.Waits():
		fmt.Printf("\nThe prices are applied, but delisting waits for the operator: the file lacks %d of the feed's %d listings, and %s.\n",
			missing.Listings, missing.Of, missing.Doubt)
		fmt.Printf("Among them: %s\nDecide with `lowtide feed approve %d` or `lowtide feed decline %[2]d`.\n", plain(strings.Join(missing.Examples, ", ")), r.ID)
	case missing != nil && missing.ToDelist() == 0:
		fmt.Printf("\nDelisting the %d listings that the file lacks was %s.\n", missing.Listings, missing.Decision)
	}
}

func printGroups(title string, groups []upload.Group) {
	const mostRows = 10
	if len(groups) > 0 {
		fmt.Printf("\n%s:\n", title)
	}
	for _, group := range groups {
		var rows []string
		for _, row := range group.Rows[:min(len(group.Rows), mostRows)] {
			rows = append(rows, strconv.Itoa(row))
		}
		where := "row " + rows[0]
		if group.Count > 1 {
			where = "rows " + strings.Join(rows, ", ")
		}
		if group.Count > mostRows {
			where += fmt.Sprintf(" and %d more", group.Count-mostRows)
		}
		if group.Row == 0 {
			where = "the file"
		}
		fmt.Printf("  %s in %s\n    %s\n", group.Code, where, plain(group.Message))
	}
}
