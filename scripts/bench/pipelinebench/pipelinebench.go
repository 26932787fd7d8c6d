// Package pipelinebench times price updates from Kafka to PostgreSQL, through the real handler.
package pipelinebench

import (
	"context"
	"errors"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"runtime/pprof"
	"time"

	pricepipeline "lowtide/functions/price-pipeline"
	"lowtide/scripts/bench/figure"
	"lowtide/scripts/bench/lab"
	"lowtide/shared/api"
	"lowtide/shared/kafka"
)

const visitsPerSecond = 100

// Run changes every price of 1,000,000 listings, in a random order, while shoppers compare.
func Run(ctx context.Context, scale float64) ([]figure.Figure, error) {
	l, err := lab.Start(ctx)
	if err != nil {
		return nil, err
	}
	defer l.Close()
	w, err := newWorkload(ctx, l, int(1_000_000*scale))
	if err != nil {
		return nil, err
	}
	if err := w.found(ctx); err != nil {
		return nil, err
	}
	updates := w.reprice()
	piped, latencies, err := w.pipelineUnderReads(ctx, updates)
	if err != nil {
		return nil, err
	}
	sample := updates[:len(updates)/10]
	rowwise, rowErr := w.rowAtATime(ctx, sample)
	bare, bareErr := w.bareUpdate(ctx, updates)
	if err := errors.Join(rowErr, bareErr, w.check(ctx, "listings", updates), w.check(ctx, "plain_prices", updates)); err != nil {
		return nil, err
	}
	rate := func(items []item, took time.Duration) float64 { return float64(len(items)) / took.Seconds() }
	const name, unit = "Kafka to PostgreSQL, every price changed", "updates/s"
	ours := rate(updates, piped)
	return []figure.Figure{
		{Name: name, Value: ours, Unit: unit, Baseline: "row at a time", BaselineValue: rate(sample, rowwise), Target: "5 times", Met: ours >= 5*rate(sample, rowwise)},
		{Name: name, Value: ours, Unit: unit, Baseline: "bare batched UPDATE", BaselineValue: rate(updates, bare)},
		{Name: "/compare meanwhile, p99", Value: latencies.P99(), Unit: "ms", Target: "under 50 ms", Met: latencies.P99() < 50},
	}, nil
}

func (w *workload) found(ctx context.Context) error {
	if err := w.publish(ctx, w.items); err != nil {
		return err
	}
	if _, err := w.drain(ctx); err != nil {
		return err
	}
	if err := w.createBaselineTables(ctx); err != nil {
		return err
	}
	// What autovacuum does soon after a first load would otherwise fall on whichever ran first.
	_, vacuumErr := w.SQL.Exec(ctx, `VACUUM ANALYZE`)
	_, checkpointErr := w.SQL.Exec(ctx, `CHECKPOINT`)
	return errors.Join(vacuumErr, checkpointErr)
}

func (w *workload) drain(ctx context.Context) (time.Duration, error) {
	return w.Drain(ctx, pricepipeline.New, kafka.RawPriceEvents, "price-pipeline")
}

func (w *workload) pipelineUnderReads(ctx context.Context, updates []item) (took time.Duration, latencies lab.Latencies, err error) {
	if err := w.publish(ctx, updates); err != nil {
		return 0, nil, err
	}
	routes := api.New(w.Stores)
	server := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		// One client stands for many here, so it must not meet the rate limit.
		r.Header.Set("Authorization", "Bearer "+w.Settings.AdminToken)
		routes.ServeHTTP(out, r)
	}))
	defer server.Close()
	anyProduct := func() string { return server.URL + "/compare?gtin=" + updates[rand.IntN(len(updates))].barcode() }
	// A running API has its connections open. Its cache stays nearly empty.
	warming, warm := context.WithTimeout(ctx, time.Second)
	defer warm()
	if _, err := lab.Visit(warming, 10*visitsPerSecond, anyProduct); err != nil {
		return 0, nil, err
	}
	visiting, stop := context.WithCancel(ctx)
	var drainErr error
	go pprof.Do(ctx, pprof.Labels("phase", "updates"), func(ctx context.Context) {
		defer stop()
		took, drainErr = w.drain(ctx)
	})
	latencies, err = lab.Visit(visiting, visitsPerSecond, anyProduct)
	return took, latencies, errors.Join(err, drainErr)
}
