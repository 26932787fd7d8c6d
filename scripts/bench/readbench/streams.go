package readbench

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"lowtide/scripts/bench/figure"
	"lowtide/shared/change"
	"lowtide/shared/pipeline"
)

const streamClients, streamRounds = 1000, 20

// streams times a change from before its transaction until the last client has it, and reports the worst round.
func (b *bench) streams(ctx context.Context) ([]figure.Figure, error) {
	ctx, stop := context.WithTimeout(ctx, 2*time.Minute)
	defer stop()
	received := make(chan struct{}, streamClients*streamRounds)
	for range streamClients {
		events, err := open(ctx, b.url+"/events/products")
		if err != nil {
			return nil, err
		}
		go listen(events, received)
	}
	var worst time.Duration
	for range streamRounds {
		started := time.Now()
		if err := b.logChange(ctx); err != nil {
			return nil, err
		}
		for count := range streamClients {
			select {
			case <-received:
			case <-ctx.Done():
				return nil, fmt.Errorf("only %d clients received a change: %w", count, ctx.Err())
			}
		}
		worst = max(worst, time.Since(started))
	}
	return []figure.Figure{{Name: "a change to 1,000 streams, worst", Value: milliseconds(worst), Unit: "ms", Target: "under 1 s", Met: worst < time.Second}}, nil
}

func listen(events io.ReadCloser, received chan<- struct{}) {
	defer events.Close()
	for lines := bufio.NewScanner(events); lines.Scan(); {
		if strings.Contains(lines.Text(), `"sku":"streamed"`) {
			received <- struct{}{}
		}
	}
}

func (b *bench) logChange(ctx context.Context) error {
	l := b.anyProduct().listings[0]
	entries := change.Entries([]change.Change{{ListingID: l.ID, ProductID: l.ProductID, SKU: "streamed", Terms: l.Terms, ObservedAt: time.Now()}}, nil)
	return b.Postgres.InBatch(ctx, func(tx pipeline.Tx) error { return tx.AppendChanges(ctx, entries) })
}
