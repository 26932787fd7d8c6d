package updatebench

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"lowtide/scripts/bench/figure"
	"lowtide/scripts/bench/lab"
	"lowtide/shared/client"
	"lowtide/shared/kafka"
	"lowtide/shared/pace"
)

const visitsPerSecond = 100

// live is a workload with every function running.
type live struct {
	*workload
	api client.Client
}

// Live times what users see while all of Lowtide runs.
func Live(ctx context.Context, scale float64) (figures []figure.Figure, err error) {
	l, err := startLive(ctx, scale)
	if err != nil {
		return nil, err
	}
	defer l.Close()
	for _, measure := range []func(context.Context) ([]figure.Figure, error){l.fullIngest, l.freshness, l.changedFeed, l.fairness} {
		if err := l.settle(ctx); err != nil {
			return nil, err
		}
		measured, err := measure(ctx)
		if err != nil {
			return nil, err
		}
		figures = append(figures, measured...)
	}
	return figures, nil
}

func startLive(ctx context.Context, scale float64) (*live, error) {
	w, err := newWorkload(ctx, options{listings: int(fullSize * scale), logged: true})
	if err != nil {
		return nil, err
	}
	l := &live{workload: w}
	if err = w.createBaselineTables(ctx); err == nil {
		l.api, err = w.Up(ctx)
	}
	if err != nil {
		w.Close()
	}
	return l, err
}

// settle waits until no function has work left.
func (l *live) settle(ctx context.Context) error {
	err := l.AwaitGroups(ctx, lab.Pipeline)
	for busy := true; busy && err == nil; err = errors.Join(err, pace.Sleep(ctx, 500*time.Millisecond)) {
		err = l.SQL.QueryRow(ctx, `
			SELECT EXISTS (SELECT FROM change_log l, search_cursor c WHERE unpublished OR size > 0 AND (l.xid, l.id, l.size) > (c.xid, c.id, c.read))`).Scan(&busy)
	}
	behindChanges := func(group string) lab.Consumer { return lab.Consumer{Topic: kafka.PriceChanges, Group: group} }
	return errors.Join(err, l.AwaitGroups(ctx, lab.History, behindChanges("anomaly-detector"), behindChanges("alert-checker")), l.tidy(ctx, ""))
}

// fullIngest sends updates as fast as it can, while shoppers ask about products that are not cached.
func (l *live) fullIngest(ctx context.Context) ([]figure.Figure, error) {
	updates, _ := l.round(len(l.items)/2, 1)
	// A running API has its connections open. Its cache stays nearly empty.
	warming, warm := context.WithTimeout(ctx, time.Second)
	defer warm()
	if _, err := lab.Visit(warming, 10*visitsPerSecond, l.anyProduct); err != nil {
		return nil, err
	}
	visiting, stop := context.WithCancel(ctx)
	var ingestErr error
	go func() {
		defer stop()
		ingestErr = errors.Join(l.publish(ctx, updates, l.polledAt), l.AwaitGroups(ctx, lab.Pipeline))
	}()
	latencies, err := lab.Visit(visiting, visitsPerSecond, l.anyProduct)
	return []figure.Figure{figure.Under("/compare on a cold cache during full ingest, p99", latencies.P99(), "ms", 50)},
		errors.Join(err, ingestErr, l.check(ctx, "listings"))
}

func (l *live) anyProduct() string {
	return l.api.URL + "/compare?gtin=" + item{number: rand.IntN(len(l.items))}.barcode()
}
