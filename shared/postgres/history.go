package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"lowtide/shared/history"
)

// ProductListings returns all that a product has, delisted ones too, since their history stays.
func (db *DB) ProductListings(ctx context.Context, product int64) ([]history.Listing, error) {
	return collect(ctx, db.pool, pgx.RowToStructByPos[history.Listing],
		`SELECT id, retailer_id, sku, stale_at FROM listings WHERE product_id = $1`, product)
}
