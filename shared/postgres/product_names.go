package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"lowtide/shared/compare"
)

// Products returns those of some products that exist, by ID.
func (db *DB) Products(ctx context.Context, ids []int64) (map[int64]compare.Product, error) {
	found, err := collect(ctx, db.pool, pgx.RowToStructByPos[compare.Product], `
		SELECT p.* FROM unnest($1::bigint[]) AS k(id),
		LATERAL (SELECT id, title, brand, category, image_url FROM products WHERE id = k.id OFFSET 0) p`, ids)
	products := make(map[int64]compare.Product, len(found))
	for _, product := range found {
		products[product.ID] = product
	}
	return products, err
}
