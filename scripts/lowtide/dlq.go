package main

import (
	"context"
	"fmt"
	"time"

	"lowtide/shared/api"
	"lowtide/shared/client"
)

type dlqCommand struct {
	List    dlqList    `cmd:"" default:"withargs" help:"Show the oldest dead letters, each with its reason."`
	Replay  dlqReplay  `cmd:"" help:"Send the dead letters to the pipeline again. Those that still fail come back."`
	Discard dlqDiscard `cmd:"" help:"Take the dead letters off the queue."`
}

type dlqList struct {
	Limit int `default:"100" help:"How many to show, up to 1000."`
	output
}

func (c *dlqList) Run(ctx context.Context, server client.Client) error {
	queue, err := deadLetters(ctx, server, c.Limit)
	if err != nil {
		return err
	}
	return c.show(queue, func() {
		if queue.Waiting == 0 {
			fmt.Println("No dead letters.")
			return
		}
		printTable("FAILED\tCODE\tREASON\tRECORD", queue.Data, func(l api.DeadLetter) []string {
			return []string{l.FailedAt.Format(time.DateTime), l.Code, shorten(l.Reason, 100), shorten(l.Value, 80)}
		})
		fmt.Printf("\n%d shown, of %d waiting.\n", len(queue.Data), queue.Waiting)
	})
}

func deadLetters(ctx context.Context, server client.Client, limit int) (api.DeadLetters, error) {
	return client.Call[api.DeadLetters](ctx, server, fmt.Sprintf("GET /admin/dlq?limit=%d", limit), nil)
}

type dlqSettle struct {
	Limit int64 `help:"Only this many of the oldest (default: all)."`
	output
}

type (
	dlqReplay  struct{ dlqSettle }
	dlqDiscard struct{ dlqSettle }
)

func (c *dlqReplay) Run(ctx context.Context, server client.Client) error {
	return c.settle(ctx, server, "replay", "Replayed")
}

func (c *dlqDiscard) Run(ctx context.Context, server client.Client) error {
	return c.settle(ctx, server, "discard", "Discarded")
}

// settle stops at the letters that were waiting when it began, since replayed ones can come back.
func (c *dlqSettle) settle(ctx context.Context, server client.Client, action, done string) error {
	queue, err := deadLetters(ctx, server, 1)
	if err != nil {
		return err
	}
	if c.Limit <= 0 || c.Limit > queue.Waiting {
		c.Limit = queue.Waiting
	}
	var total api.Settled
	bar := progressBar(action, c.Limit)
	for wanted := c.Limit; wanted > 0; wanted -= 1000 {
		step, err := client.Call[api.Settled](ctx, server, fmt.Sprintf("POST /admin/dlq/%s?limit=%d", action, min(wanted, 1000)), nil)
		if err != nil {
			return err
		}
		total = api.Settled{Settled: total.Settled + step.Settled, Left: step.Left}
		_ = bar.Add(step.Settled)
	}
	_ = bar.Finish()
	return c.show(total, func() { fmt.Printf("%s %d.\n", done, total.Settled) })
}
