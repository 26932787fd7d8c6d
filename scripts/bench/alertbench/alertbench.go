// Package alertbench times a window of price changes against a million alerts.
package alertbench

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"lowtide/scripts/bench/figure"
	"lowtide/scripts/bench/lab"
	"lowtide/shared/change"
	"lowtide/shared/money"
)

// batchSize is that of alert-checker's mapping.
const batchSize = 10_000

// Run has 1,000,000 alerts, and checks windows of 100,000 changed products: three ordinary ones, of
// which it reports the median, and a sale.
func Run(ctx context.Context, scale float64) ([]figure.Figure, error) {
	l, err := lab.Start(ctx)
	if err != nil {
		return nil, err
	}
	defer l.Close()
	w, err := seed(ctx, l, int(1_000_000*scale))
	if err != nil {
		return nil, err
	}
	changed := int(100_000 * scale)
	ordinary := make([]result, 3)
	for i := range ordinary {
		if ordinary[i], err = w.measure(ctx, changed, listPrice*92/100, listPrice*108/100); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(ordinary, func(a, b result) int { return int(1000 * (a.ratio() - b.ratio())) })
	median := ordinary[1].figure("Alert window, prices within 8%")
	median.Target, median.Met = "20 times", ordinary[1].ratio() >= 20
	sale, err := w.measure(ctx, changed, listPrice*70/100, listPrice*90/100)
	return []figure.Figure{median, sale.figure("Alert window, all 10% to 30% off")}, err
}

type result struct {
	changed, fired      int
	windowed, perUpdate time.Duration
}

func (r result) ratio() float64 { return r.perUpdate.Seconds() / r.windowed.Seconds() }

func (r result) figure(name string) figure.Figure {
	return figure.Figure{
		Name: fmt.Sprintf("%s, %d alerts fire", name, r.fired), Unit: "products/s", Value: float64(r.changed) / r.windowed.Seconds(),
		Baseline: "query per update", BaselineValue: float64(r.changed) / r.perUpdate.Seconds(),
	}
}

// measure checks one window both ways, and fails unless they find the same alerts.
func (w *workload) measure(ctx context.Context, changed int, lowest, highest money.Minor) (r result, err error) {
	changes, err := w.reprice(ctx, changed, lowest, highest)
	if err != nil {
		return r, err
	}
	started := time.Now()
	expected, err := w.queryPerUpdate(ctx, changes)
	if err != nil {
		return r, err
	}
	r = result{changed: changed, fired: len(expected), perUpdate: time.Since(started)}

	started = time.Now()
	if err := w.window(ctx, changes); err != nil {
		return r, err
	}
	r.windowed = time.Since(started)

	var told, right int
	if err := w.SQL.QueryRow(ctx, `
		WITH sent AS (DELETE FROM messages RETURNING hits)
		SELECT count(*), count(DISTINCT a.id) FROM sent, jsonb_array_elements(hits) hit
		LEFT JOIN (SELECT id FROM unnest($1::bigint[]) id JOIN alerts USING (id) WHERE NOT active) a ON a.id = (hit->>'alert_id')::bigint`,
		expected).Scan(&told, &right); err != nil {
		return r, err
	}
	if told != r.fired || right != r.fired {
		return r, fmt.Errorf("%d alerts should fire, but %d did, %d of them rightly", r.fired, told, right)
	}
	return r, nil
}

// window is all the work from a decoded batch to the committed messages.
func (w *workload) window(ctx context.Context, changes []change.Change) error {
	for batch := range slices.Chunk(changes, batchSize) {
		if err := w.Postgres.MarkChanged(ctx, batch); err != nil {
			return err
		}
	}
	return w.Postgres.CloseAlertWindow(ctx, 0)
}

// queryPerUpdate only finds the alerts, with one prepared statement on the same index. It writes nothing.
func (w *workload) queryPerUpdate(ctx context.Context, changes []change.Change) (alerts []int64, err error) {
	for _, c := range changes {
		rows, _ := w.SQL.Query(ctx, `
			SELECT a.id FROM listings l JOIN alerts a ON a.product_id = l.product_id AND a.active AND a.target_price >= l.price
			WHERE l.id = $1 AND a.currency = l.currency AND l.availability = 'in_stock' AND l.hold IS NULL AND l.stale_at > now()
			AND (a.include_used OR l.condition = 'new') AND (a.retailers IS NULL OR l.retailer_id = ANY(a.retailers))`, c.ListingID)
		if alerts, err = pgx.AppendRows(alerts, rows, pgx.RowTo[int64]); err != nil {
			return nil, err
		}
	}
	return alerts, nil
}
