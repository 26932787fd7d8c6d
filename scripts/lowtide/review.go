package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"

	"lowtide/shared/api"
	"lowtide/shared/client"
)

type reviewCommand struct {
	List   reviewList   `cmd:"" default:"withargs" help:"Show the doubtful prices and matches that wait."`
	Accept reviewAccept `cmd:"" help:"Say that a price is right, or that two listings are one product."`
	Reject reviewReject `cmd:"" help:"Say that a price is wrong, or that two listings differ."`
}

type reviewList struct {
	Kind  string `enum:",price,match" default:"" placeholder:"price|match" help:"Only this kind."`
	Limit int    `default:"100" help:"How many of each kind, up to 1000."`
	output
}

func (c *reviewList) Run(ctx context.Context, server client.Client) error {
	queue, err := client.Call[api.List[map[string]any]](ctx, server, fmt.Sprintf("GET /admin/reviews?kind=%s&limit=%d", c.Kind, c.Limit), nil)
	if err != nil {
		return err
	}
	return c.show(queue, func() {
		if len(queue.Data) == 0 {
			fmt.Println("Nothing waits for review.")
			return
		}
		printTable("ID\tKIND\tIN DOUBT", queue.Data, func(item map[string]any) []string {
			return []string{fmt.Sprint(item["id"]), fmt.Sprint(item["kind"]), fmt.Sprint(item["summary"])}
		})
	})
}

type reviewDecision struct {
	IDs    []string `arg:"" optional:"" name:"id" help:"Reviews, such as p12 or m7."`
	Upload int64    `placeholder:"ID" help:"All held prices of this upload; its report has the ID."`
	output
}

type (
	reviewAccept struct{ reviewDecision }
	reviewReject struct{ reviewDecision }
)

func (c *reviewAccept) Run(ctx context.Context, server client.Client) error {
	return c.decide(ctx, server, "accept", "Accepted")
}

func (c *reviewReject) Run(ctx context.Context, server client.Client) error {
	return c.decide(ctx, server, "reject", "Rejected")
}

func (c *reviewDecision) decide(ctx context.Context, server client.Client, action, done string) error {
	if (c.Upload == 0) == (len(c.IDs) == 0) {
		return errors.New("give either the IDs of reviews or --upload")
	}
	if c.Upload != 0 {
		return c.decideUpload(ctx, server, action, done)
	}
	for _, id := range c.IDs {
		decided, err := client.Call[json.RawMessage](ctx, server, "POST /admin/reviews/"+url.PathEscape(id)+"/"+action, nil)
		if err != nil {
			return err
		}
		if err := c.show(decided, func() { fmt.Printf("%s %s.\n", done, id) }); err != nil {
			return err
		}
	}
	return nil
}

func (c *reviewDecision) decideUpload(ctx context.Context, server client.Client, action, done string) error {
	total := api.Decided{More: true}
	for total.More {
		step, err := client.Call[api.Decided](ctx, server, fmt.Sprintf("POST /admin/uploads/%d/reviews/%s", c.Upload, action), nil)
		if err != nil {
			return err
		}
		total = api.Decided{Decided: total.Decided + step.Decided, More: step.More}
	}
	return c.show(total, func() { fmt.Printf("%s %d held prices.\n", done, total.Decided) })
}
