package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"lowtide/shared/crawl"
	"lowtide/shared/offer"
)

// leftOut follows the state of a page that its run has no room for, so that no worker takes it yet.
const leftOut = `' later'`

// QueueLeads implements crawl.Store. No round outlasts its definition, since a new one drops the pages.
// A category's round ends at any other run, whose waiting pages it could not tell from its own.
func (db *DB) QueueLeads(ctx context.Context, claim *crawl.Claim, leads []crawl.Lead) error {
	var scope offer.Page
	for _, lead := range leads {
		scope += offer.PageOf(lead.URL)
	}
	return db.underCrawl(ctx, claim, func(tx pgx.Tx) error {
		var last crawl.Counts
		if err := tx.QueryRow(ctx, `
			UPDATE crawl_runs r SET scope = $2 WHERE id = $1
			RETURNING coalesce((
				SELECT CASE scope WHEN $2 THEN counts END FROM crawl_runs JOIN crawl_shops USING (retailer_id)
				WHERE retailer_id = r.retailer_id AND (scope = $2 OR $3) AND id < $1 AND started_at >= recorded_at ORDER BY id DESC LIMIT 1), '{}')`,
			claim.Run.ID, int64(scope), claim.Run.Category != "").Scan(&last); err != nil {
			return err
		}
		claim.Run.Follow(last)
		return queueLeads(ctx, tx, claim, leads)
	})
}

// queueLeads adds the pages that the round does not have: to the run as far as it has room, and the rest
// for later. Lists come first and then the products that have waited longest, so runs that are cut short
// still get to them all.
func queueLeads(ctx context.Context, tx pgx.Tx, claim *crawl.Claim, leads []crawl.Lead) error {
	if len(leads) == 0 {
		return nil
	}
	var fresh int
	room := claim.MaxPages - claim.Run.Queued
	err := tx.QueryRow(ctx, `
		WITH fresh AS (
			SELECT *, CASE WHEN row_number() OVER (ORDER BY place) > $7::bigint THEN `+leftOut+` ELSE '' END AS wait FROM (
				SELECT DISTINCT ON (kind, page) * FROM unnest($3::text[], $4::bigint[], $5::text[], $6::bytea[]) WITH ORDINALITY AS u(kind, page, state, lead, place)
				WHERE coalesce((SELECT run_id FROM crawl_pages p WHERE p.retailer_id = $1 AND p.kind = u.kind AND p.page = u.page), 0) < $8::bigint
				ORDER BY kind, page, place) distinct_leads),
		queued AS (
			INSERT INTO crawl_pages AS p (retailer_id, run_id, kind, page, state, lead, turn)
			SELECT $1, $2::bigint, kind, page, state || wait, lead,
				timestamptz 'epoch' + place * interval '1 ms' - array_position('{product,sitemap,category}', kind) * interval '1 day'
			FROM fresh
			ON CONFLICT (retailer_id, kind, page) DO UPDATE SET run_id = excluded.run_id, lead = excluded.lead, attempts = 0, takes = 0, sent = NULL,
				state = CASE WHEN p.rendered THEN replace(excluded.state, 'crawler', 'browser') ELSE excluded.state END,
				turn = CASE p.kind WHEN 'product' THEN p.tried_at ELSE excluded.turn END)
		SELECT count(*) FROM fresh`, claim.Retailer, claim.Run.ID,
		column(leads, func(l crawl.Lead) string { return string(l.Kind) }),
		column(leads, func(l crawl.Lead) int64 { return int64(offer.PageOf(l.URL)) }),
		column(leads, func(l crawl.Lead) string { return string(l.State) }),
		column(leads, asJSON), room, claim.Run.Round).Scan(&fresh)
	claim.Run.Queued += min(fresh, room)
	claim.Run.LeftOut += max(fresh-room, 0)
	return err
}

// QueueLeftOut implements crawl.Store. Products come first, since lists only lead to more of them.
func (db *DB) QueueLeftOut(ctx context.Context, claim *crawl.Claim) error {
	// The claim cannot be renewed meanwhile.
	const atOnce = 10_000
	return db.underCrawl(ctx, claim, func(tx pgx.Tx) error {
		var waiting int
		room := min(claim.MaxPages-claim.Run.Queued, atOnce)
		err := tx.QueryRow(ctx, `
			WITH waiting AS (
				SELECT kind, page, turn FROM crawl_pages WHERE retailer_id = $1 AND run_id >= $3 AND run_id < $2 AND state <> 'finished'),
			queued AS (
				UPDATE crawl_pages p SET run_id = $2, state = replace(state, `+leftOut+`, '')
				FROM (SELECT * FROM waiting ORDER BY kind <> 'product', turn LIMIT $4) w WHERE p.retailer_id = $1 AND p.kind = w.kind AND p.page = w.page)
			SELECT count(*) FROM waiting`, claim.Retailer, claim.Run.ID, claim.Run.Round, room).Scan(&waiting)
		claim.Run.Queued += min(waiting, room)
		claim.Run.LeftOut = max(waiting-room, 0)
		return err
	})
}
