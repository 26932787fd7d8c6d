package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"lowtide/shared/compare"
	"lowtide/shared/offer"
	"lowtide/shared/problem"
)

const mostListed = `count(DISTINCT retailer_id) FILTER (WHERE availability <> 'delisted') DESC, product_id LIMIT 1`

// FindProduct implements compare.Store. Where a barcode or a page leads to several products, it is
// the one that most retailers still list.
func (db *DB) FindProduct(ctx context.Context, ref compare.Ref) (id int64, err error) {
	switch {
	case ref.GTIN != "":
		err = db.pool.QueryRow(ctx, `
			SELECT product_id FROM listing_details JOIN listings ON id = listing_id
			WHERE gtin = $1 AND gtin <> '' GROUP BY product_id ORDER BY `+mostListed, ref.GTIN).Scan(&id)
		return id, orNotFound(err, "no product has the barcode %s", ref.GTIN)
	case ref.Page != 0:
		return db.FindProductOnPages(ctx, []offer.Page{ref.Page})
	}
	// A product has the ID of its founding listing, so an old ID leads to wherever that listing now is.
	err = db.pool.QueryRow(ctx, `SELECT product_id FROM listings WHERE id = $1`, ref.ID).Scan(&id)
	return id, orNotFound(err, "there is no product %d", ref.ID)
}

// FindProductOnPages implements compare.Store.
func (db *DB) FindProductOnPages(ctx context.Context, pages []offer.Page) (id int64, err error) {
	err = db.pool.QueryRow(ctx, `
		SELECT product_id FROM unnest($1::bigint[]) WITH ORDINALITY AS p(page, place),
		LATERAL (SELECT product_id FROM listings l WHERE l.page = p.page GROUP BY product_id ORDER BY `+mostListed+`) found
		ORDER BY place LIMIT 1`, column(pages, func(p offer.Page) int64 { return int64(p) })).Scan(&id)
	return id, orNotFound(err, "no listing has that address")
}

// ProductOffers implements compare.Store.
func (db *DB) ProductOffers(ctx context.Context, id int64) (compare.Product, []compare.Listing, error) {
	products, listings, err := db.ProductsOffers(ctx, []int64{id})
	if err == nil && len(products) == 0 {
		err = problem.NotFound.Errorf("there is no product %d", id)
	}
	return products[id], listings[id], err
}

// ProductsOffers is ProductOffers for several, by ID. A listing whose link is dead reads as delisted.
// Each OFFSET 0 keeps a step a look-up by key, however small the tables were when the statement was planned.
func (db *DB) ProductsOffers(ctx context.Context, ids []int64) (map[int64]compare.Product, map[int64][]compare.Listing, error) {
	var reads pgx.Batch
	products, listings := queueProducts(&reads, ids), map[int64][]compare.Listing{}
	var product int64
	var l compare.Listing
	reads.Queue(`
		SELECT k.id, l.id, l.retailer_id, (SELECT country FROM retailers WHERE id = l.retailer_id), l.sku, d.title, d.url, d.gtin,
			coalesce(d.attributes->>'size', ''), l.currency, l.price, l.shipping,
			CASE WHEN `+linkIsDead+` THEN 'delisted' ELSE l.availability END, l.condition, l.version,
			d.listed_at, l.seen_at, l.stale_at, l.trail, l.hold IS NOT NULL, coalesce(p.apart, false), coalesce(p.no_history, false)
		FROM unnest($1::bigint[]) AS k(id),
		LATERAL (SELECT * FROM listings WHERE product_id = k.id AND version > 0 OFFSET 0) l,
		LATERAL (SELECT * FROM listing_details WHERE listing_id = l.id OFFSET 0) d
		LEFT JOIN LATERAL (SELECT * FROM retailer_policies WHERE retailer_id = l.retailer_id OFFSET 0) p ON true`, ids).Query(func(rows pgx.Rows) error {
		_, err := pgx.ForEachRow(rows, []any{
			&product, &l.ID, &l.Retailer, &l.Country, &l.SKU, &l.Title, &l.URL, &l.GTIN, &l.Size, &l.Currency, (*amount)(&l.Price), (*amount)(&l.Shipping),
			&l.Availability, &l.Condition, &l.Version, &l.ListedAt, &l.SeenAt, &l.StaleAt, (*[]byte)(&l.Trail), &l.UnderReview,
			&l.Apart, &l.NoHistory,
		}, func() error {
			listings[product] = append(listings[product], l)
			return nil
		})
		return err
	})
	return products, listings, db.pool.SendBatch(ctx, &reads).Close()
}

// ProductDetails returns what each of a product's listings says of it, the oldest first.
func (db *DB) ProductDetails(ctx context.Context, id int64) ([]offer.Details, error) {
	return collect(ctx, db.pool, func(row pgx.CollectableRow) (d offer.Details, err error) {
		err = row.Scan(detailTargets(&d)...)
		return d, err
	}, `SELECT `+qualified("d", detailColumns)+` FROM listings l JOIN listing_details d ON d.listing_id = l.id WHERE l.product_id = $1 ORDER BY l.id`, id)
}
