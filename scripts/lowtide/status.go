package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"lowtide/shared/client"
	"lowtide/shared/status"
)

type operationCommands struct {
	Status statusCommand `cmd:"" help:"Show throughput, lag, and whatever needs attention."`
	Replay replayCommand `cmd:"" help:"Have a consumer group read its topic again."`
}

type statusCommand struct {
	Check bool `help:"Exit with 1 if anything needs attention."`
	output
}

func (c *statusCommand) Run(ctx context.Context, server client.Client) error {
	report, err := client.Call[status.Report](ctx, server, "GET /admin/status", nil)
	if err == nil {
		err = c.show(report, func() { printStatus(&report) })
	}
	if err == nil && c.Check && len(report.Problems) > 0 {
		err = errors.New(plain(strings.Join(report.Problems, "; ")))
	}
	return err
}

func printStatus(r *status.Report) {
	headline := "All is well."
	if len(r.Problems) > 0 {
		headline = "Needs attention:"
	}
	fmt.Println(headline)
	for _, problem := range r.Problems {
		fmt.Println("  " + shorten(plain(problem), 200))
	}
	fmt.Println()
	printFigures(r)
	if len(r.Consumers) > 0 {
		fmt.Println()
		printTable("GROUP\tTOPIC\tLAG\tRECORDS", r.Consumers, func(c status.Consumer) []string {
			return []string{c.Group, c.Topic, (time.Duration(c.LagSeconds) * time.Second).String(), strconv.FormatInt(c.LagRecords, 10)}
		})
	}
	if troubles := slices.Concat(r.FailingSources, r.DriftingScrapers); len(troubles) > 0 {
		fmt.Println()
		printTable("RETAILER\tKIND\tSOURCE\tTROUBLE", troubles, func(t status.Trouble) []string {
			return []string{t.Retailer, t.Kind, t.Name, shorten(t.Reason, 100)}
		})
	}
}

func printFigures(r *status.Report) {
	stores := make([]string, len(r.Stores))
	for i, store := range r.Stores {
		stores[i] = store.Name + map[bool]string{true: " up", false: " DOWN"}[store.Reachable]
	}
	throughput, letters, reviews := "unknown", "unknown", "unknown"
	if t := r.Throughput; t != nil {
		throughput = fmt.Sprintf("%.1f events and %.1f changes a second, over the last minute", t.EventsPerSecond, t.ChangesPerSecond)
	}
	if r.DeadLetters != nil {
		letters = strconv.FormatInt(*r.DeadLetters, 10)
	}
	if w := r.Reviews; w != nil {
		reviews = fmt.Sprintf("prices %d, matches %d, uploads %d", w.Prices, w.Matches, w.Uploads)
	}
	fmt.Printf("Stores        %s\nThroughput    %s\nDead letters  %s\nTo review     %s\n", strings.Join(stores, ", "), throughput, letters, reviews)
}
