package updatebench

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"
)

// The baselines get a narrower table, and share their work evenly over their connections.
const (
	sampleSize = 100_000
	writers    = 3
	batchSize  = 5000
)

func (w *workload) createBaselineTables(ctx context.Context) error {
	_, err := w.SQL.Exec(ctx, `
		CREATE TABLE plain_prices WITH (fillfactor = 40) AS SELECT retailer_id, sku, price, seen_at FROM listings ORDER BY retailer_id, id;
		ALTER TABLE plain_prices ADD PRIMARY KEY (retailer_id, sku);
		CREATE TABLE plain_history (retailer_id text, sku text, price bigint, seen_at timestamptz)`)
	if err != nil {
		return err
	}
	return w.tidy(ctx, "plain_prices")
}

// rowAtATime makes a select, an update and an insert for a sample of the items. It commits a hundred items at a
// time, so that it measures round trips and not only the disk.
func (w *workload) rowAtATime(ctx context.Context, items []item) (float64, error) {
	return rateInChunks(items[:min(len(items), sampleSize)], 100, func(chunk []item) error {
		return pgx.BeginFunc(ctx, w.SQL, func(tx pgx.Tx) error {
			for _, it := range chunk {
				var previous int64
				if err := tx.QueryRow(ctx, `SELECT price FROM plain_prices WHERE retailer_id = $1 AND sku = $2`, it.retailer(), it.sku()).Scan(&previous); err != nil {
					return err
				}
				if _, err := tx.Exec(ctx, `UPDATE plain_prices SET price = $3, seen_at = now() WHERE retailer_id = $1 AND sku = $2`, it.retailer(), it.sku(), int64(it.price)); err != nil {
					return err
				}
				if _, err := tx.Exec(ctx, `INSERT INTO plain_history VALUES ($1, $2, $3, now())`, it.retailer(), it.sku(), int64(it.price)); err != nil {
					return err
				}
			}
			return nil
		})
	})
}

// bareUpdate does nothing but set prices, a batch a statement.
func (w *workload) bareUpdate(ctx context.Context, items []item) (float64, error) {
	return rateInChunks(items, batchSize, func(chunk []item) error {
		shops, skus, prices := make([]string, len(chunk)), make([]string, len(chunk)), make([]int64, len(chunk))
		for i, it := range chunk {
			shops[i], skus[i], prices[i] = it.retailer(), it.sku(), int64(it.price)
		}
		_, err := w.SQL.Exec(ctx, `
			UPDATE plain_prices p SET price = u.price, seen_at = now()
			FROM unnest($1::text[], $2::text[], $3::bigint[]) AS u(retailer_id, sku, price)
			WHERE p.retailer_id = u.retailer_id AND p.sku = u.sku`, shops, skus, prices)
		return err
	})
}

func rateInChunks(items []item, size int, write func([]item) error) (float64, error) {
	var writing errgroup.Group
	writing.SetLimit(writers)
	started := time.Now()
	for chunk := range slices.Chunk(items, size) {
		writing.Go(func() error { return write(chunk) })
	}
	err := writing.Wait()
	return rate(len(items), time.Since(started)), err
}
