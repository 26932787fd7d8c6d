package postgres

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"lowtide/shared/link"
)

// mayCheck says that a retailer has permitted a check of the listing l, by a feed, an API or its
// terms. A marketplace whose terms limit the use of its offers has not.
const mayCheck = `((l.source IN ('feed', 'api') OR l.upload_id <> 0 OR l.retailer_id IN (SELECT retailer_id FROM crawl_shops WHERE NOT paused))
	AND l.retailer_id NOT IN (SELECT retailer_id FROM retailer_policies WHERE max_age IS NOT NULL))`

// NextListings implements link.Store. The walk rests five times as long as it took, and meanwhile takes up new listings.
func (db *DB) NextListings(ctx context.Context, limit int) (after int64, _ []link.Candidate, err error) {
	if err := db.pool.QueryRow(ctx, `SELECT listing_id FROM link_sweep`).Scan(&after); err != nil {
		return 0, nil, err
	}
	// Planned afresh each time, since a plan for an empty table would read all of a full one.
	listings, err := collect(ctx, db.pool, pgx.RowToStructByPos[link.Candidate], `
		SELECT l.id, coalesce((SELECT url FROM listing_details WHERE listing_id = l.id AND l.wanted), ''), ''
		FROM (SELECT id, version > 0 AND availability <> 'delisted' AND `+mayCheck+` AS wanted FROM listings l WHERE id > $1 ORDER BY id LIMIT $2) l
		ORDER BY l.id`, pgx.QueryExecModeExec, after, limit)
	if err == nil && len(listings) < limit {
		_, err = db.pool.Exec(ctx, `
			UPDATE link_sweep SET again_at = CASE WHEN again_at IS NULL THEN now() + greatest(interval '1 minute', least(interval '1 day', 5 * (now() - began_at))) END,
				listing_id = CASE WHEN again_at IS NULL THEN listing_id ELSE 0 END, began_at = now()
			WHERE again_at IS NULL OR again_at < now()`)
	}
	return after, listings, err
}

// rankOfListing is the rank of the listing l. Its OFFSETs keep each look-up one by product.
var rankOfListing = fmt.Sprintf(`CASE
	WHEN l.availability <> 'in_stock' OR l.condition <> 'new' OR l.stale_at < now() THEN %[3]d
	WHEN EXISTS (SELECT FROM listings o WHERE o.product_id = l.product_id AND o.currency = l.currency AND o.availability = 'in_stock'
		AND o.condition = 'new' AND o.stale_at > now() AND o.price + coalesce(o.shipping, 0) < l.price + coalesce(l.shipping, 0)
		AND NOT EXISTS (SELECT FROM links WHERE digest = o.link_digest AND dead_since IS NOT NULL OFFSET 0) OFFSET 0) THEN %[3]d
	WHEN EXISTS (SELECT FROM listings o WHERE o.product_id = l.product_id AND o.id <> l.id OFFSET 0)
		OR EXISTS (SELECT FROM alerts a WHERE a.product_id = l.product_id AND a.active OFFSET 0) THEN %[1]d
	ELSE %[2]d END`, link.Leading, link.Sole, link.Other)

// QueueLinks implements link.Store. A link that is as it was is not written.
func (db *DB) QueueLinks(ctx context.Context, after, upTo int64, candidates []link.Candidate) error {
	return db.inTx(ctx, func(tx *Tx) error {
		moved, err := tx.Exec(ctx, `UPDATE link_sweep SET listing_id = $2 WHERE listing_id = $1`, after, upTo)
		if err != nil || moved.RowsAffected() == 0 || len(candidates) == 0 {
			return err
		}
		_, err = tx.Exec(ctx, `
			WITH ranked AS (
				SELECT DISTINCT ON (l.link_digest) l.link_digest, l.page, `+rankOfListing+` AS rank, c.host, l.retailer_id
				FROM unnest($1::bigint[], $2::text[]) AS c(id, host) JOIN listings l USING (id) ORDER BY l.link_digest, rank),
			queued AS (
				INSERT INTO links AS k (digest, page, rank, host, retailer_id)
				SELECT * FROM ranked r WHERE r.rank IS DISTINCT FROM (SELECT rank FROM links WHERE digest = r.link_digest)
				ON CONFLICT (digest) DO UPDATE SET rank = excluded.rank,
					due_at = CASE WHEN excluded.rank < k.rank THEN least(k.due_at, k.checked_at + interval '1 day') ELSE k.due_at END
				RETURNING host, due_at)
			`+wakeHosts, column(candidates, func(c link.Candidate) int64 { return c.ListingID }), column(candidates, func(c link.Candidate) string { return c.Host }))
		return err
	})
}

// wakeHosts makes the hosts of some links, named queued, due no later than those.
const wakeHosts = `
	INSERT INTO link_hosts AS h (host, due_at) SELECT host, min(due_at) FROM queued GROUP BY host ORDER BY host
	ON CONFLICT (host) DO UPDATE SET due_at = least(h.due_at, excluded.due_at)`
