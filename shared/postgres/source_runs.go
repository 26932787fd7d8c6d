package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"lowtide/shared/source"
)

// ClaimSources implements source.Store.
func (db *DB) ClaimSources(ctx context.Context, limit int) ([]source.Claim, error) {
	return collect(ctx, db.pool, func(row pgx.CollectableRow) (c source.Claim, err error) {
		err = row.Scan(&c.Definition, &c.Token, &c.Cursor, &c.Failures, &c.Round, &c.Started)
		return c, err
	}, `
		UPDATE sources SET claim = claim + 1, claimed_until = now() + $2::interval, run_again = false,
			started_at = CASE cursor WHEN '' THEN now() ELSE started_at END
		WHERE id = ANY(ARRAY(
			SELECT id FROM sources WHERE NOT paused AND due_at <= now() AND claimed_until < now()
			ORDER BY due_at LIMIT $1 FOR UPDATE SKIP LOCKED))
		RETURNING definition, claim, cursor, failures, round, started_at`, limit, source.Lease)
}

// underClaim changes a source if the claim on it holds. Its own parameters start at $3.
func (db *DB) underClaim(ctx context.Context, claim *source.Claim, assignments string, args ...any) error {
	tag, err := db.pool.Exec(ctx, `UPDATE sources SET `+assignments+` WHERE id = $1 AND claim = $2 AND NOT paused AND claimed_until > now()`,
		append([]any{claim.ID, claim.Token}, args...)...)
	if err == nil && tag.RowsAffected() == 0 {
		return source.ErrClaimLost
	}
	return err
}

// RenewClaim implements source.Store.
func (db *DB) RenewClaim(ctx context.Context, claim *source.Claim) error {
	return db.underClaim(ctx, claim, `claimed_until = now() + $3::interval`, source.Lease)
}

// SavePage implements source.Store.
func (db *DB) SavePage(ctx context.Context, claim *source.Claim, page *source.Page) error {
	return db.underClaim(ctx, claim, `
		cursor = $3, last_success_at = now(), offers = offers + $4, rejected = rejected + cardinality($5::text[]),
		last_problem = coalesce($5[1], last_problem)`, claim.Cursor, len(page.Items), append([]string{}, page.Problems...))
}

// EndRun implements source.Store. A run that failed twice starts from the first page, in case its cursor is the cause.
func (db *DB) EndRun(ctx context.Context, claim *source.Claim, ending source.Ending) error {
	_, err := db.pool.Exec(ctx, `
		UPDATE sources SET claimed_until = '-infinity', paused = paused OR $4, due_at = CASE WHEN run_again THEN now() ELSE $5 END,
			runs = runs + ($3 OR $6 <> '')::integer, round = CASE WHEN $3 THEN now() - started_at ELSE round END,
			failures = CASE WHEN $6 <> '' THEN failures + 1 WHEN $3 OR last_success_at > last_error_at THEN 0 ELSE failures END,
			cursor = CASE WHEN $6 <> '' AND failures % 2 = 1 THEN '' ELSE cursor END,
			last_error = coalesce(nullif($6, ''), last_error), last_error_at = CASE WHEN $6 <> '' THEN now() ELSE last_error_at END
		WHERE id = $1 AND claim = $2`, claim.ID, claim.Token, ending.Whole, ending.Pause, ending.Next, ending.Error)
	return err
}

// WantedItems implements source.Store.
func (db *DB) WantedItems(ctx context.Context, claim *source.Claim) ([]source.Wanted, error) {
	return collect(ctx, db.pool, pgx.RowToStructByPos[source.Wanted], `
		SELECT i.id, i.is_search, make_interval(secs => extract(epoch FROM now() - i.asked_at)), coalesce(l.product_id, 0),
			EXISTS (SELECT FROM alerts a WHERE a.product_id = l.product_id AND a.active)
		FROM source_items i LEFT JOIN listings l ON l.retailer_id = $2 AND l.sku = i.id AND l.sku <> '' AND l.digest <> 0
		WHERE i.source_id = $1 ORDER BY i.id`, claim.ID, claim.Retailer)
}

// MarkAsked implements source.Store. An item that the definition names is asked for daily once it is gone.
func (db *DB) MarkAsked(ctx context.Context, claim *source.Claim, asked []source.Wanted, page *source.Page) error {
	var writes pgx.Batch
	writes.Queue(`
		UPDATE source_items i SET asked_at = $5::timestamptz + CASE WHEN i.id = ANY($4) THEN interval '1 day' ELSE '0' END
		FROM unnest($2::boolean[], $3::text[]) AS u(is_search, id) WHERE i.source_id = $1 AND i.is_search = u.is_search AND i.id = u.id`, claim.ID,
		column(asked, func(w source.Wanted) bool { return w.IsSearch }), column(asked, func(w source.Wanted) string { return w.ID }), page.Gone, page.AskedAt)
	writes.Queue(`DELETE FROM source_items WHERE source_id = $1 AND NOT is_search AND NOT named AND id = ANY($2)`, claim.ID, page.Gone)
	if len(page.Found) > 0 {
		writes.Queue(`
			INSERT INTO source_items (source_id, is_search, id, named) SELECT $1, false, unnest($2::text[]), false
			WHERE (SELECT count(*) FROM source_items WHERE source_id = $1) < $3 ON CONFLICT DO NOTHING`, claim.ID, page.Found, source.MaxItems)
	}
	return db.pool.SendBatch(ctx, &writes).Close()
}
