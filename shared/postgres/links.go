package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"lowtide/shared/change"
	"lowtide/shared/link"
	"lowtide/shared/offer"
)

// linkIsDead says so of the listing l.
const linkIsDead = `EXISTS (SELECT FROM links WHERE digest = l.link_digest AND dead_since IS NOT NULL OFFSET 0)`

// bearers are the listings that have the link k.
const bearers = `(SELECT * FROM listings WHERE page = k.page AND link_digest = k.digest OFFSET 0)`

// ClaimLinkHosts implements link.Store.
func (db *DB) ClaimLinkHosts(ctx context.Context, limit int) ([]string, error) {
	return collect(ctx, db.pool, pgx.RowTo[string], `
		UPDATE link_hosts SET busy_until = now() + $2::interval, due_at = now() + $2::interval WHERE host = ANY(ARRAY(
			SELECT host FROM link_hosts WHERE due_at <= now() AND busy_until < now() ORDER BY due_at LIMIT $1 FOR UPDATE SKIP LOCKED))
		RETURNING host`, limit, link.HostLease)
}

// ReleaseLinkHost implements link.Store. A host that was woken during the claim stays due.
func (db *DB) ReleaseLinkHost(ctx context.Context, host string, pause time.Duration) error {
	_, err := db.pool.Exec(ctx, `
		UPDATE link_hosts SET busy_until = now() + $2::interval, due_at = greatest(now(), least(nullif(due_at, busy_until), coalesce(
			(SELECT min((SELECT min(due_at) FROM links WHERE host = $1 AND rank = r)) FROM generate_series(0, $3) r), 'infinity')))
		WHERE host = $1`, host, pause, link.Other)
	return err
}

// DueLinks implements link.Store.
func (db *DB) DueLinks(ctx context.Context, host string, limit int) ([]link.Link, error) {
	return collect(ctx, db.pool, func(row pgx.CollectableRow) (l link.Link, err error) {
		err = row.Scan(&l.Digest, &l.Rank, &l.Failures, &l.FailingSince, &l.DeadSince, &l.Reason, &l.URL, &l.Skip, &l.RequestsPerSecond)
		return l, err
	}, `
		SELECT k.digest, k.rank, k.failures, k.failing_since, k.dead_since, k.reason,
			coalesce((SELECT url FROM listing_details WHERE listing_id = b.id), ''),
			b.permitted IS NOT true OR k.failures = 0 AND s.paused IS false AND NOT s.definition ? 'category_only' AND EXISTS (
				SELECT FROM crawl_pages WHERE retailer_id = k.retailer_id AND kind = 'product' AND page = k.page
					AND sent IS NOT NULL AND tried_at > now() - interval '25 hours' OFFSET 0),
			coalesce((s.definition->>'requests_per_second')::float, 0)
		FROM (
			SELECT due.* FROM generate_series(0, $3) r,
			LATERAL (SELECT * FROM links WHERE host = $1 AND rank = r AND due_at <= now() ORDER BY due_at LIMIT $2) due
			ORDER BY rank, due_at LIMIT $2) k
		LEFT JOIN LATERAL (SELECT id, `+mayCheck+` AS permitted FROM `+bearers+` l WHERE availability <> 'delisted' LIMIT 1) b ON true
		LEFT JOIN crawl_shops s ON s.retailer_id = k.retailer_id
		ORDER BY k.rank, k.due_at`, pgx.QueryExecModeExec, host, limit, link.Other)
}

// SaveLinks implements link.Store. It forgets the links that no listing has.
func (db *DB) SaveLinks(ctx context.Context, links []link.Link) (entries []change.Entry, err error) {
	err = db.inTx(ctx, func(tx *Tx) error {
		products, err := collect(ctx, tx, pgx.RowTo[int64], `
			WITH checked AS (
				SELECT u.*, k.page, (u.dead_since IS NULL OR u.unused) <> (k.dead_since IS NULL) AS turned
				FROM unnest($1::bigint[], $2::boolean[], $3::timestamptz[], $4::integer[], $5::timestamptz[], $6::timestamptz[], $7::text[])
					AS u(digest, unused, due_at, failures, failing_since, dead_since, reason) JOIN links k USING (digest)),
			forgotten AS (DELETE FROM links k USING checked c WHERE k.digest = c.digest AND c.unused),
			saved AS (
				UPDATE links k SET (checked_at, due_at, failures, failing_since, dead_since, reason) = (now(), c.due_at, c.failures, c.failing_since, c.dead_since, c.reason)
				FROM checked c WHERE k.digest = c.digest AND NOT c.unused)
			SELECT DISTINCT l.product_id FROM checked k, LATERAL `+bearers+` l WHERE k.turned`,
			column(links, func(l link.Link) int64 { return l.Digest }),
			column(links, func(l link.Link) bool { return l.URL == "" }),
			column(links, func(l link.Link) time.Time { return l.DueAt }),
			column(links, func(l link.Link) int { return l.Failures }),
			column(links, func(l link.Link) *time.Time { return l.FailingSince }),
			column(links, func(l link.Link) *time.Time { return l.DeadSince }),
			column(links, func(l link.Link) string { return l.Reason }))
		if err != nil {
			return err
		}
		entries = change.Entries(nil, products)
		return tx.AppendChanges(ctx, entries)
	})
	return entries, err
}

// HastenLinkCheck implements crawl.Store.
func (db *DB) HastenLinkCheck(ctx context.Context, page offer.Page) error {
	_, err := db.pool.Exec(ctx, `
		WITH queued AS (
			UPDATE links SET due_at = now() WHERE digest = ANY(ARRAY(SELECT link_digest FROM listings WHERE page = $1)) RETURNING host, due_at)
		`+wakeHosts, pgx.QueryExecModeExec, int64(page))
	return err
}

// RecheckLinks makes a retailer's links due now, the dead ones or all, and counts them.
func (db *DB) RecheckLinks(ctx context.Context, retailer string, all bool) (count int64, err error) {
	err = db.pool.QueryRow(ctx, `
		WITH queued AS (UPDATE links SET due_at = least(due_at, now()) WHERE retailer_id = $1 AND ($2 OR dead_since IS NOT NULL) RETURNING host, due_at),
		woken AS (`+wakeHosts+`)
		SELECT count(*) FROM queued`, pgx.QueryExecModeExec, retailer, all).Scan(&count)
	return count, err
}

// DeadLinks returns the links that keep offers out of comparisons, at one retailer or at all, the latest first.
func (db *DB) DeadLinks(ctx context.Context, retailer string, limit int) ([]link.Dead, error) {
	return collect(ctx, db.pool, pgx.RowToStructByPos[link.Dead], `
		SELECT k.retailer_id, (SELECT url FROM listing_details WHERE listing_id = b.id), k.reason, k.dead_since, k.due_at
		FROM (SELECT * FROM links WHERE dead_since IS NOT NULL AND $1 IN ('', retailer_id) ORDER BY dead_since DESC OFFSET 0) k,
		LATERAL (SELECT id FROM `+bearers+` l LIMIT 1) b
		ORDER BY k.dead_since DESC LIMIT $2`, retailer, limit)
}
