package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"lowtide/shared/change"
	"lowtide/shared/problem"
	"lowtide/shared/retailer"
)

const selectRetailers = `SELECT id, country, currencies, site FROM retailers `

// AddRetailer registers a retailer. Adding it again with the same settings is no error.
func (db *DB) AddRetailer(ctx context.Context, shop retailer.Retailer) error {
	tag, err := db.pool.Exec(ctx, `
		INSERT INTO retailers AS r (id, country, currencies, site) VALUES ($1, $2, $3, $4)
		ON CONFLICT (id) DO UPDATE SET site = r.site
		WHERE (r.country, r.currencies, r.site) = (excluded.country, excluded.currencies, excluded.site)`,
		shop.ID, shop.Country, shop.Currencies, shop.Site)
	if err == nil && tag.RowsAffected() == 0 {
		return problem.Conflict.Errorf("retailer %q exists with other settings; change them with `lowtide retailer set`", shop.ID)
	}
	return err
}

// UpdateRetailer replaces a registered retailer's settings. After a new country, the cache is not
// read until the relay has evicted the retailer's products.
func (db *DB) UpdateRetailer(ctx context.Context, shop retailer.Retailer) error {
	return db.inTx(ctx, func(tx *Tx) error {
		var moved bool
		err := tx.QueryRow(ctx, `
			UPDATE retailers r SET country = $2, currencies = $3, site = $4 FROM retailers was
			WHERE r.id = $1 AND was.id = $1 RETURNING was.country <> r.country`, shop.ID, shop.Country, shop.Currencies, shop.Site).Scan(&moved)
		if err != nil || !moved {
			return orNotFound(err, "retailer %q is not registered", shop.ID)
		}
		products, err := collect(ctx, tx, pgx.RowTo[int64], `
			SELECT product_id FROM listings WHERE retailer_id = $1 AND sku <> ''
			UNION SELECT product_id FROM listings WHERE retailer_id = $1 AND sku = ''`, shop.ID)
		if err != nil {
			return err
		}
		return tx.AppendChanges(ctx, change.Entries(nil, products))
	})
}

// Retailers returns them all, by ID.
func (db *DB) Retailers(ctx context.Context) ([]retailer.Retailer, error) {
	return collect(ctx, db.pool, pgx.RowToStructByPos[retailer.Retailer], selectRetailers+`ORDER BY id`)
}

// Retailer returns one, or a NotFound problem.
func (db *DB) Retailer(ctx context.Context, id string) (retailer.Retailer, error) {
	shops, err := db.RetailersByID(ctx, []string{id})
	if err == nil && len(shops) == 0 {
		err = problem.NotFound.Errorf("retailer %q is not registered; add it with `lowtide retailer add`", id)
	}
	return shops[id], err
}

// RetailersByID returns those of the named retailers that exist.
func (db *DB) RetailersByID(ctx context.Context, ids []string) (map[string]retailer.Retailer, error) {
	shops, err := collect(ctx, db.pool, pgx.RowToStructByPos[retailer.Retailer], selectRetailers+`WHERE id = ANY($1)`, ids)
	byID := make(map[string]retailer.Retailer, len(shops))
	for _, shop := range shops {
		byID[shop.ID] = shop
	}
	return byID, err
}
