package alertbench

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"lowtide/shared/change"
)

// reached is the condition of both baselines, on the index that a window uses.
const reached = `l.id = $1 AND a.product_id = l.product_id AND a.active AND a.target_price >= l.price
	AND a.currency = l.currency AND l.availability = 'in_stock' AND l.hold IS NULL AND l.stale_at > now()
	AND (a.include_used OR l.condition = 'new') AND (a.retailers IS NULL OR l.retailer_id = ANY(a.retailers))`

const (
	// findOnly writes nothing.
	findOnly = `SELECT a.id FROM alerts a, listings l WHERE ` + reached
	// findAndFire also deactivates the alerts and records them, in a table with no index.
	findAndFire = `
		WITH fired AS (UPDATE alerts a SET state = 'fired', told_price = l.price, fired_at = now() FROM listings l WHERE ` + reached + `
			RETURNING a.id, a.shopper_id, l.price)
		INSERT INTO plain_notifications SELECT * FROM fired RETURNING alert_id`
)

// outcome is the alerts that a check found, in order, and how long it took.
type outcome struct {
	alerts []int64
	took   time.Duration
}

// queryPerUpdate runs one prepared statement for each change.
func (w *workload) queryPerUpdate(ctx context.Context, statement string, changes []change.Change) (o outcome, err error) {
	started := time.Now()
	for _, c := range changes {
		rows, _ := w.SQL.Query(ctx, statement, c.ListingID)
		if o.alerts, err = pgx.AppendRows(o.alerts, rows, pgx.RowTo[int64]); err != nil {
			return o, err
		}
	}
	o.took = time.Since(started)
	slices.Sort(o.alerts)
	return o, nil
}
