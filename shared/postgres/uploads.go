package postgres

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"lowtide/shared/upload"
)

const (
	uploadsWithProgress = ` uploads u JOIN upload_progress p ON p.upload_id = u.id `
	// Accounted ranges start at 0 and have no gap once the pipeline has caught up.
	isAccounted = ` (u.state IN ('applying', 'delisting') AND
		CASE WHEN p.accounted[1] = 0 THEN p.accounted[2] ELSE 0 END >= u.published + u.delisting) `
	selectUploads = `SELECT u.id, retailer_id, key, version_id, etag, uploaded_at, state, terms, read, published,
		shortcut_changed, shortcut_unchanged, unnamed, reject_bytes, missing,` + isAccounted + `FROM` + uploadsWithProgress
	// S3 gives times in whole seconds, and its events and listings can differ by one.
	clockSlack = ` interval '2 seconds' `
)

func scanUpload(row pgx.CollectableRow) (u upload.Upload, err error) {
	err = row.Scan(&u.ID, &u.Retailer, &u.Object.Key, &u.Object.VersionID, &u.Object.ETag, &u.At, &u.State, &u.Terms,
		&u.Read, &u.Published, &u.Changed, &u.Unchanged, &u.Unnamed, &u.RejectBytes, &u.Missing, &u.Accounted)
	return u, err
}

// Upload implements upload.Store.
func (db *DB) Upload(ctx context.Context, id int64) (upload.Upload, error) {
	rows, _ := db.pool.Query(ctx, selectUploads+`WHERE u.id = $1`, id)
	found, err := pgx.CollectOneRow(rows, scanUpload)
	return found, orNotFound(err, "there is no upload %d", id)
}

// AccountedUploads implements upload.Store.
func (db *DB) AccountedUploads(ctx context.Context, among []int64) ([]upload.Upload, error) {
	return collect(ctx, db.pool, scanUpload, selectUploads+`WHERE u.id = ANY($1) AND`+isAccounted+`ORDER BY uploaded_at`, among)
}

// OpenUpload implements upload.Store. A file that both an event and a sweep bring is one upload,
// and an upload in the same second as an earlier one gets a later time.
func (db *DB) OpenUpload(ctx context.Context, retailer string, object upload.Object, at time.Time) (id int64, err error) {
	err = db.oneAtATime(ctx, "uploads "+retailer, func(tx pgx.Tx) error {
		err := tx.QueryRow(ctx, `
			SELECT id FROM uploads WHERE key = $1 AND CASE
				WHEN $2 = '' THEN etag = $3 AND uploaded_at >= $4::timestamptz -`+clockSlack+`
				WHEN sequencer = '' THEN etag = $3 AND $4 BETWEEN uploaded_at -`+clockSlack+`AND opened_at
				ELSE sequencer = $2 END
			ORDER BY uploaded_at DESC LIMIT 1`, object.Key, object.Sequencer, object.ETag, object.At).Scan(&id)
		if !errors.Is(err, pgx.ErrNoRows) {
			return err
		}
		return tx.QueryRow(ctx, `
			WITH opened AS (
				INSERT INTO uploads (retailer_id, feed, key, sequencer, version_id, etag, revive_at, uploaded_at)
				SELECT $1, $2, $3, $4, $5, $6, now() + $7::interval, greatest($8, max(uploaded_at) + interval '1 millisecond') FROM uploads
				WHERE retailer_id = $1 AND uploaded_at >= $8 AND uploaded_at < $9::timestamptz + interval '1.1 seconds'
				RETURNING id)
			INSERT INTO upload_progress (upload_id) SELECT id FROM opened RETURNING upload_id`,
			retailer, object.Feed(), object.Key, object.Sequencer, object.VersionID, object.ETag, upload.Patience, at, object.At).Scan(&id)
	})
	return id, err
}

// StartUpload implements upload.Store.
func (db *DB) StartUpload(ctx context.Context, id int64, terms upload.Terms, notes upload.Tally) error {
	var rest pgx.Batch
	queueProblems(&rest, id, notes, upload.Rejects{})
	_, err := db.ifUpdated(ctx, &rest, `UPDATE uploads SET terms = $2, rows = $3, is_full = $4 WHERE id = $1 AND terms IS NULL`,
		id, terms, terms.Rows, terms.Full)
	return err
}

// SaveStretch implements upload.Store.
func (db *DB) SaveStretch(ctx context.Context, u upload.Upload, stretch *upload.Stretch) (bool, error) {
	var rest pgx.Batch
	queueProblems(&rest, u.ID, stretch.Problems, stretch.Rejects)
	queueSales(&rest, u.ID, stretch.Sales)
	if u.Terms.Tracked {
		queueRoll(&rest, u.ID, stretch.From, stretch.Roll)
	}
	return db.ifUpdated(ctx, &rest, `
		UPDATE uploads SET state = $3, read = $4, published = $5, unnamed = $6, reject_bytes = $7, shortcut_changed = $9, shortcut_unchanged = $10,
			sent_at = CASE WHEN $3 <> 'reading' THEN now() END, revive_at = now() + $8::interval, revivals = 0
		WHERE id = $1 AND state = 'reading' AND read = $2`,
		u.ID, stretch.From, u.State, u.Read, u.Published, u.Unnamed, u.RejectBytes, upload.Patience, u.Changed, u.Unchanged)
}
