// Package alertbench times a window of price changes against a million alerts.
package alertbench

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"lowtide/scripts/bench/figure"
	"lowtide/scripts/bench/lab"
	"lowtide/shared/change"
)

// batchSize is that of alert-checker's mapping.
const batchSize = 10_000

// Run has 1,000,000 alerts, and checks two windows of 100,000 changed products: an ordinary one, and a sale.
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
	figures, err := w.ordinary(ctx, int(100_000*scale))
	if err != nil {
		return nil, err
	}
	sale, err := w.sale(ctx, int(100_000*scale))
	return append(figures, sale), err
}

// ordinary fails unless the window and both baselines find the same alerts.
func (w *workload) ordinary(ctx context.Context, changed int) ([]figure.Figure, error) {
	changes, err := w.reprice(ctx, changed, listPrice*92/100, listPrice*108/100)
	if err != nil {
		return nil, err
	}
	found, findErr := w.queryPerUpdate(ctx, findOnly, changes)
	ours, err := w.window(ctx, changes)
	_, resetErr := w.SQL.Exec(ctx, `UPDATE alerts SET state = 'active' WHERE id = ANY($1)`, ours.alerts)
	fired, fireErr := w.queryPerUpdate(ctx, findAndFire, changes)
	if err := errors.Join(findErr, err, resetErr, fireErr); err != nil {
		return nil, err
	}
	if !slices.Equal(ours.alerts, found.alerts) || !slices.Equal(ours.alerts, fired.alerts) {
		return nil, fmt.Errorf("the window's %d alerts are not the baselines' %d and %d", len(ours.alerts), len(found.alerts), len(fired.alerts))
	}
	beside := func(baseline string, theirs outcome) figure.Figure {
		return figure.Figure{
			Name: fmt.Sprintf("Alert window, %d alerts fire", len(ours.alerts)), Unit: "products/s", Value: float64(changed) / ours.took.Seconds(),
			Baseline: baseline, BaselineValue: float64(changed) / theirs.took.Seconds(),
		}
	}
	sameWork := beside("query per update", fired)
	sameWork.Target, sameWork.Met = "20 times", fired.took >= 20*ours.took
	return []figure.Figure{sameWork, beside("the same, firing nothing", found)}, nil
}

func (w *workload) sale(ctx context.Context, changed int) (figure.Figure, error) {
	changes, err := w.reprice(ctx, changed, listPrice*70/100, listPrice*90/100)
	if err != nil {
		return figure.Figure{}, err
	}
	ours, err := w.window(ctx, changes)
	return figure.Figure{
		Name: fmt.Sprintf("Alert window in a sale, %d alerts fire", len(ours.alerts)), Unit: "alerts/s", Value: float64(len(ours.alerts)) / ours.took.Seconds(),
	}, err
}

// window times all the work from decoded batches to committed messages, and then takes those away.
func (w *workload) window(ctx context.Context, changes []change.Change) (o outcome, err error) {
	started := time.Now()
	for batch := range slices.Chunk(changes, batchSize) {
		if err := w.Postgres.MarkChanged(ctx, batch); err != nil {
			return o, err
		}
	}
	if err := w.Postgres.CloseAlertWindow(ctx, 0); err != nil {
		return o, err
	}
	o.took = time.Since(started)
	rows, _ := w.SQL.Query(ctx, `
		WITH sent AS (DELETE FROM messages RETURNING hits)
		SELECT (hit->>'alert_id')::bigint FROM sent, jsonb_array_elements(hits) hit ORDER BY 1`)
	o.alerts, err = pgx.CollectRows(rows, pgx.RowTo[int64])
	return o, err
}
