package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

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

// UpdateRetailer replaces a registered retailer's settings.
func (db *DB) UpdateRetailer(ctx context.Context, shop retailer.Retailer) error {
	var id string
	err := db.pool.QueryRow(ctx, `UPDATE retailers SET country = $2, currencies = $3, site = $4 WHERE id = $1 RETURNING id`,
		shop.ID, shop.Country, shop.Currencies, shop.Site).Scan(&id)
	return orNotFound(err, "retailer %q is not registered", shop.ID)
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
