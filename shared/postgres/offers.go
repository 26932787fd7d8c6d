package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"lowtide/shared/compare"
)

// FindProduct implements compare.Store. Where a barcode or a page leads to several products, it is
// the one that most retailers still list.
func (db *DB) FindProduct(ctx context.Context, ref compare.Ref) (id int64, err error) {
	const mostListed = ` GROUP BY product_id
		ORDER BY count(DISTINCT retailer_id) FILTER (WHERE availability <> 'delisted') DESC, product_id LIMIT 1`
	switch {
	case ref.GTIN != "":
		err = db.pool.QueryRow(ctx, `
			SELECT product_id FROM listing_details JOIN listings ON id = listing_id
			WHERE gtin = $1 AND gtin <> ''`+mostListed, ref.GTIN).Scan(&id)
		return id, orNotFound(err, "no product has the barcode %s", ref.GTIN)
	case ref.Page != 0:
		err = db.pool.QueryRow(ctx, `SELECT product_id FROM listings WHERE page = $1`+mostListed, int64(ref.Page)).Scan(&id)
		return id, orNotFound(err, "no listing has that address")
	}
	// A product has the ID of its founding listing, so an old ID leads to wherever that listing now is.
	err = db.pool.QueryRow(ctx, `SELECT product_id FROM listings WHERE id = $1`, ref.ID).Scan(&id)
	return id, orNotFound(err, "there is no product %d", ref.ID)
}

// ProductOffers implements compare.Store.
func (db *DB) ProductOffers(ctx context.Context, id int64) (product compare.Product, listings []compare.Listing, err error) {
	var reads pgx.Batch
	reads.Queue(`SELECT id, title, brand, category, image_url FROM products WHERE id = $1`, id).QueryRow(func(row pgx.Row) error {
		return row.Scan(&product.ID, &product.Title, &product.Brand, &product.Category, &product.ImageURL)
	})
	reads.Queue(`
		SELECT l.id, l.retailer_id, r.country, l.sku, d.title, d.url, d.gtin, l.currency, l.price, l.shipping,
			l.availability, l.condition, l.seen_at, l.stale_at, l.hold IS NOT NULL
		FROM listings l JOIN listing_details d ON d.listing_id = l.id JOIN retailers r ON r.id = l.retailer_id
		WHERE l.product_id = $1 AND l.version > 0 AND l.availability <> 'delisted'`, id).Query(func(rows pgx.Rows) (err error) {
		listings, err = pgx.CollectRows(rows, func(row pgx.CollectableRow) (l compare.Listing, err error) {
			err = row.Scan(&l.ID, &l.Retailer, &l.Country, &l.SKU, &l.Title, &l.URL, &l.GTIN, &l.Currency,
				(*amount)(&l.Price), (*amount)(&l.Shipping), &l.Availability, &l.Condition, &l.SeenAt, &l.StaleAt, &l.UnderReview)
			return l, err
		})
		return err
	})
	err = db.pool.SendBatch(ctx, &reads).Close()
	return product, listings, orNotFound(err, "there is no product %d", id)
}
