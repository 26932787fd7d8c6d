package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"lowtide/shared/compare"
)

// Products returns those of some products that exist, by ID.
func (db *DB) Products(ctx context.Context, ids []int64) (map[int64]compare.Product, error) {
	var reads pgx.Batch
	products := queueProducts(&reads, ids)
	return products, db.pool.SendBatch(ctx, &reads).Close()
}

// queueProducts returns a map that is filled when the batch has run.
func queueProducts(reads *pgx.Batch, ids []int64) map[int64]compare.Product {
	products := map[int64]compare.Product{}
	reads.Queue(`
		SELECT p.* FROM unnest($1::bigint[]) AS k(id),
		LATERAL (SELECT id, `+productColumns+` FROM products WHERE id = k.id OFFSET 0) p`, ids).Query(func(rows pgx.Rows) error {
		var p compare.Product
		_, err := pgx.ForEachRow(rows, []any{&p.ID, &p.Title, &p.Brand, &p.Category, &p.ImageURL}, func() error {
			products[p.ID] = p
			return nil
		})
		return err
	})
	return products
}
