package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"lowtide/shared/offer"
	"lowtide/shared/upload"
)

// OpenUpload implements upload.Store. An upload in the same second as an earlier one gets a later time.
func (db *DB) OpenUpload(ctx context.Context, retailer string, object upload.Object, at time.Time) (upload.Upload, error) {
	u := upload.Upload{Retailer: retailer}
	err := db.inTx(ctx, func(tx *Tx) error {
		if _, err := tx.Exec(ctx, `
			WITH opened AS (
				INSERT INTO uploads (retailer_id, key, sequencer, uploaded_at)
				SELECT $1, $2, $3, greatest($4, max(uploaded_at) + interval '1 millisecond') FROM uploads
				WHERE retailer_id = $1 AND uploaded_at >= $4 AND uploaded_at < $5::timestamptz + interval '1.1 seconds'
				ON CONFLICT (key, sequencer) DO NOTHING RETURNING id)
			INSERT INTO upload_progress (upload_id) SELECT id FROM opened`,
			retailer, object.Key, object.Sequencer, at, object.At); err != nil {
			return err
		}
		return tx.QueryRow(ctx, `SELECT id, uploaded_at, state, read, published FROM uploads WHERE key = $1 AND sequencer = $2`,
			object.Key, object.Sequencer).Scan(&u.ID, &u.At, &u.State, &u.Read, &u.Published)
	})
	return u, err
}

// StartUpload implements upload.Store.
func (db *DB) StartUpload(ctx context.Context, id, rows int64) error {
	_, err := db.pool.Exec(ctx, `UPDATE uploads SET rows = $2 WHERE id = $1`, id, rows)
	return err
}

// SaveCheckpoint implements upload.Store. Of two runs on one upload, the one behind moves nothing back.
func (db *DB) SaveCheckpoint(ctx context.Context, u upload.Upload, problems []upload.Problem) error {
	if err := saveProblems(ctx, db.pool, u.ID, problems); err != nil {
		return err
	}
	_, err := db.pool.Exec(ctx, `
		UPDATE uploads SET state = $2, read = $3, published = $4 WHERE id = $1 AND state = 'reading' AND read <= $3`,
		u.ID, u.State, u.Read, u.Published)
	return err
}

func saveProblems(ctx context.Context, q querier, id int64, problems []upload.Problem) error {
	if len(problems) == 0 {
		return nil
	}
	_, err := q.Exec(ctx, `
		INSERT INTO upload_problems (upload_id, row, code, message)
		SELECT $1, * FROM unnest($2::bigint[], $3::text[], $4::text[]) ON CONFLICT DO NOTHING`, id,
		column(problems, func(p upload.Problem) int { return p.Row }),
		column(problems, func(p upload.Problem) string { return p.Code }),
		column(problems, func(p upload.Problem) string { return p.Message }))
	return err
}

// CompleteUploads implements upload.Store.
func (db *DB) CompleteUploads(ctx context.Context, among []int64) ([]int64, error) {
	return collect(ctx, db.pool, pgx.RowTo[int64], `
		SELECT id FROM uploads JOIN upload_progress ON upload_id = id
		WHERE state = 'applying' AND new + changed + unchanged + held + rejected >= published
			AND ($1::bigint[] IS NULL OR id = ANY($1))`, among)
}

// CloseUpload implements upload.Store.
func (db *DB) CloseUpload(ctx context.Context, id int64, state upload.State, refusal *offer.Fault) error {
	_, err := db.pool.Exec(ctx, `UPDATE uploads SET state = $2, refusal = $3 WHERE id = $1`, id, state, refusal)
	return err
}

// Report implements upload.Store.
func (db *DB) Report(ctx context.Context, id int64) (upload.Report, error) {
	r := upload.Report{ID: id}
	err := db.pool.QueryRow(ctx, `
		SELECT retailer_id, key, uploaded_at, state, refusal, rows, new, changed, unchanged, held, rejected + read - published
		FROM uploads JOIN upload_progress ON upload_id = id WHERE id = $1`, id).
		Scan(&r.Retailer, &r.Key, &r.UploadedAt, &r.State, &r.Refusal, &r.Rows, &r.New, &r.Changed, &r.Unchanged, &r.Held, &r.Rejected)
	if err != nil {
		return r, orNotFound(err, "there is no upload %d", id)
	}
	r.UploadedAt = r.UploadedAt.UTC()
	r.Problems, err = collect(ctx, db.pool, pgx.RowToStructByPos[upload.Problem],
		`SELECT row, code, message FROM upload_problems WHERE upload_id = $1 ORDER BY row LIMIT $2`, id, upload.MaxReportedProblems)
	return r, err
}

// LatestUpload returns the ID of the newest upload that a key has had.
func (db *DB) LatestUpload(ctx context.Context, retailer, key string) (id int64, err error) {
	err = db.pool.QueryRow(ctx, `SELECT id FROM uploads WHERE key = $1 AND retailer_id = $2 ORDER BY uploaded_at DESC LIMIT 1`, key, retailer).Scan(&id)
	return id, orNotFound(err, "no upload has been seen at %q", key)
}
