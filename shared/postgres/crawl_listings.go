package postgres

import (
	"context"
	"slices"

	"github.com/cespare/xxhash/v2"
	"github.com/jackc/pgx/v5"

	"lowtide/shared/crawl"
	"lowtide/shared/offer"
)

// KnownListings implements crawl.Store. It stops at 2,000, which only a feed with one link for everything reaches.
func (db *DB) KnownListings(ctx context.Context, retailer string, pages []offer.Page, skus []string) ([]crawl.Known, error) {
	return collect(ctx, db.pool, pgx.RowToStructByPos[crawl.Known], `
		SELECT l.sku, d.url, d.title, d.gtin, d.attributes, l.upload_id <> 0 OR l.source IN ('feed', 'api'),
			l.source IN ('feed', 'api') AND l.stale_at > now(), l.availability = 'delisted', l.page <> ALL($2)
		FROM (
			SELECT l.id FROM unnest($2::bigint[]) AS k(page), LATERAL (SELECT id, retailer_id FROM listings WHERE page = k.page OFFSET 0) l WHERE l.retailer_id = $1
			UNION
			SELECT l.id FROM unnest($3::text[]) AS k(sku), LATERAL (SELECT id FROM listings WHERE retailer_id = $1 AND sku = k.sku AND sku <> '' OFFSET 0) l
			LIMIT 2000) found,
		LATERAL (SELECT * FROM listings WHERE id = found.id OFFSET 0) l,
		LATERAL (SELECT * FROM listing_details WHERE listing_id = found.id OFFSET 0) d
		ORDER BY l.id`, retailer, slices.Compact(column(pages, func(p offer.Page) int64 { return int64(p) })), skus)
}

// ClaimSKUs implements crawl.Store. A product is the same one if it has its page, its title or its
// barcode. It has been renamed if a whole round no longer has the page that showed its SKU.
func (db *DB) ClaimSKUs(ctx context.Context, claim *crawl.Claim, via offer.Page, items []offer.Item) ([]string, error) {
	taken, err := collect(ctx, db.pool, pgx.RowTo[string], `
		WITH shown AS (
			SELECT DISTINCT ON (sku) * FROM unnest($2::text[], $3::bigint[], $4::bigint[], $5::text[]) WITH ORDINALITY AS u(sku, page, title, gtin, place)
			WHERE sku <> '' ORDER BY sku, place),
		claimed AS (
			INSERT INTO crawl_skus AS s SELECT $1, sku, page, title, gtin, $6 FROM shown
			ON CONFLICT (retailer_id, sku) DO UPDATE SET page = excluded.page, title = excluded.title, gtin = excluded.gtin, via = $6
			WHERE s.page = excluded.page OR CASE WHEN s.gtin <> '' AND excluded.gtin <> '' THEN s.gtin = excluded.gtin ELSE s.title = excluded.title END
				OR $8 AND NOT s.contested AND NOT EXISTS (
					SELECT FROM crawl_pages WHERE retailer_id = $1 AND kind = 'product' AND page = s.via AND page <> $6 AND run_id >= $7)
			RETURNING sku)
		SELECT sku FROM shown EXCEPT SELECT sku FROM claimed`, claim.Retailer,
		column(items, func(i offer.Item) string { return i.SKU }),
		column(items, func(i offer.Item) int64 { return int64(offer.PageOf(i.URL)) }),
		column(items, func(i offer.Item) int64 { return int64(xxhash.Sum64String(i.Title)) }),
		column(items, func(i offer.Item) string { return i.GTIN }), int64(via), claim.Run.Round, claim.Run.Category == "" && claim.Run.LeftOut == 0)
	if err == nil && len(taken) > 0 {
		_, err = db.pool.Exec(ctx, `UPDATE crawl_skus SET contested = true WHERE retailer_id = $1 AND sku = ANY($2) AND NOT contested`, claim.Retailer, taken)
	}
	return taken, err
}

// CountMatched implements crawl.Store.
func (db *DB) CountMatched(ctx context.Context, claim *crawl.Claim) (matched, shared int, err error) {
	err = db.pool.QueryRow(ctx, `
		SELECT count(*), count(*) FILTER (WHERE EXISTS (SELECT FROM listings o WHERE o.product_id = l.product_id AND o.retailer_id <> $1 OFFSET 0))
		FROM crawl_pages p, jsonb_to_recordset(p.sent) AS s("SKU" text, "Page" bigint, "At" timestamptz), LATERAL (
			SELECT product_id FROM listings WHERE retailer_id = $1 AND sku = s."SKU" AND sku <> '' AND stated_at >= s."At"
			UNION ALL
			SELECT product_id FROM (SELECT * FROM listings WHERE s."SKU" = '' AND page = s."Page" OFFSET 0) l WHERE retailer_id = $1 AND stated_at >= s."At"
			LIMIT 1) l
		WHERE p.retailer_id = $1 AND p.run_id = $2`, claim.Retailer, claim.Run.ID).Scan(&matched, &shared)
	return matched, shared, err
}
