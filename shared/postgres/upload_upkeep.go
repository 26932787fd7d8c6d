package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"lowtide/shared/upload"
)

// Postpone implements upload.Store.
func (db *DB) Postpone(ctx context.Context, id int64, by time.Duration) error {
	_, err := db.pool.Exec(ctx, `UPDATE uploads SET revive_at = greatest(revive_at, now() + $2::interval) WHERE id = $1`, id, by)
	return err
}

// NoteSent implements upload.Store.
func (db *DB) NoteSent(ctx context.Context, u upload.Upload) error {
	_, err := db.pool.Exec(ctx, `UPDATE uploads SET sent_at = now() WHERE id = $1 AND state = $2`, u.ID, u.State)
	return err
}

// ClaimStalledUploads implements upload.Store. Rows that are sent may only be queued behind others,
// so the pipeline must have been silent on them for a good while, and longer after each resending.
func (db *DB) ClaimStalledUploads(ctx context.Context) ([]int64, error) {
	return collect(ctx, db.pool, pgx.RowTo[int64], `
		UPDATE uploads u SET revivals = revivals + 1, revive_at = now() + $1::interval * 2 ^ least(revivals, 8)
		FROM upload_progress p
		WHERE p.upload_id = u.id AND state IN ('reading', 'applying', 'delisting') AND revive_at <= now() AND (
			sent_at IS NULL OR`+isAccounted+`OR greatest(sent_at, counted_at) < now() - interval '15 minutes' * 2 ^ least(revivals, 8))
		RETURNING u.id`, upload.Patience)
}

// UnseenObjects implements upload.Store.
func (db *DB) UnseenObjects(ctx context.Context, objects []upload.Object) ([]upload.Object, error) {
	places, err := collect(ctx, db.pool, pgx.RowTo[int], `
		SELECT place - 1 FROM unnest($1::text[], $2::text[], $3::timestamptz[]) WITH ORDINALITY AS o(key, etag, at, place)
		WHERE NOT EXISTS (SELECT FROM uploads u WHERE u.key = o.key AND u.etag = o.etag AND u.uploaded_at >= o.at -`+clockSlack+`)
		ORDER BY at`,
		column(objects, func(o upload.Object) string { return o.Key }),
		column(objects, func(o upload.Object) string { return o.ETag }),
		column(objects, func(o upload.Object) time.Time { return o.At }))
	return column(places, func(place int) upload.Object { return objects[place] }), err
}

// PruneUploads drops rejected rows after a month, what only a reader needs once no run can be left,
// and the scheduled prices of an upload that has gone stale and been followed by a full one.
func (db *DB) PruneUploads(ctx context.Context) error {
	_, err := db.pool.Exec(ctx, `
		DELETE FROM upload_rejects r USING uploads u WHERE u.id = r.upload_id AND u.uploaded_at < now() - interval '30 days';
		DELETE FROM upload_shortcuts c USING uploads u
		WHERE u.id = c.upload_id AND u.state NOT IN ('reading', 'applying') AND u.revive_at < now() - interval '1 hour';
		DELETE FROM scheduled_prices s USING uploads u WHERE u.id = s.upload_id AND u.uploaded_at < now() - interval '3 days' AND EXISTS (
			SELECT FROM uploads later WHERE later.retailer_id = u.retailer_id AND later.uploaded_at > u.uploaded_at
				AND later.feed = u.feed AND later.is_full AND later.state = 'done')`)
	return err
}
