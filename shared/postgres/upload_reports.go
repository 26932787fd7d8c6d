package postgres

import (
	"cmp"
	"context"

	"github.com/jackc/pgx/v5"

	"lowtide/shared/offer"
	"lowtide/shared/upload"
)

const selectReports = `
	SELECT u.id, retailer_id, feed, key, uploaded_at, state, refusal, rows,
		new, changed + shortcut_changed, unchanged + shortcut_unchanged, held,
		rejected + read - published - shortcut_changed - shortcut_unchanged, delisted, missing FROM` + uploadsWithProgress

func scanReport(row pgx.CollectableRow) (r upload.Report, err error) {
	err = row.Scan(&r.ID, &r.Retailer, &r.Feed, &r.Key, &r.UploadedAt, &r.State, &r.Refusal, &r.Rows,
		&r.New, &r.Changed, &r.Unchanged, &r.Held, &r.Rejected, &r.Delisted, &r.Missing)
	r.UploadedAt = r.UploadedAt.UTC()
	return r, err
}

// Reports returns the newest uploads without their problems. An empty retailer or state means any.
func (db *DB) Reports(ctx context.Context, retailer string, state upload.State, limit int) ([]upload.Report, error) {
	return collect(ctx, db.pool, scanReport, selectReports+`
		WHERE $1 IN ('', retailer_id) AND $2 IN ('', state) ORDER BY u.id DESC LIMIT $3`, retailer, state, limit)
}

// Report implements upload.Store.
func (db *DB) Report(ctx context.Context, id int64) (upload.Report, error) {
	rows, _ := db.pool.Query(ctx, selectReports+`WHERE u.id = $1`, id)
	r, err := pgx.CollectOneRow(rows, scanReport)
	if err != nil {
		return r, orNotFound(err, "there is no upload %d", id)
	}
	if r.Missing.Waits() {
		const examples = 10
		items, err := db.Delistings(ctx, id, 0, examples)
		if err != nil {
			return r, err
		}
		r.Missing.Examples = column(items, func(item offer.Item) string { return cmp.Or(item.SKU, item.URL) })
	}
	groups, err := collect(ctx, db.pool, pgx.RowToStructByPos[upload.Group], `
		SELECT rows[1], code, message, warning, count, rows FROM upload_problems WHERE upload_id = $1 ORDER BY rows[1], code`, id)
	r.Problems, r.Warnings = []upload.Group{}, []upload.Group{}
	for _, group := range groups {
		if group.Warning {
			r.Warnings = append(r.Warnings, group)
		} else {
			r.Problems = append(r.Problems, group)
		}
	}
	return r, err
}

// RejectedRows returns part of an upload's sheet of rejected rows.
func (db *DB) RejectedRows(ctx context.Context, id, offset, length int64) (sheet []byte, err error) {
	err = db.pool.QueryRow(ctx, `
		SELECT substr(CASE WHEN min(first_row) = 0 THEN '' ELSE $4::bytea END || coalesce(string_agg(lines, '' ORDER BY first_row), ''), $2 + 1, $3)
		FROM upload_rejects WHERE upload_id = $1`, id, offset, length, upload.RejectsHeader(nil)).Scan(&sheet)
	return sheet, err
}

// LatestUpload returns the ID of the newest upload that a key has had.
func (db *DB) LatestUpload(ctx context.Context, retailer, key string) (id int64, err error) {
	err = db.pool.QueryRow(ctx, `SELECT id FROM uploads WHERE key = $1 AND retailer_id = $2 ORDER BY uploaded_at DESC LIMIT 1`, key, retailer).Scan(&id)
	return id, orNotFound(err, "no upload has been seen at %q", key)
}

// CloseUpload implements upload.Store.
func (db *DB) CloseUpload(ctx context.Context, u upload.Upload, state upload.State, refusal *offer.Fault) error {
	var rest pgx.Batch
	var decision upload.Decision
	if u.Missing != nil {
		decision = u.Missing.Decision
	}
	if state == upload.Done {
		rest.Queue(`DELETE FROM upload_delistings WHERE upload_id = $1`, u.ID)
	}
	if u.Missing.ToDelist() > 0 {
		rest.Queue(`DELETE FROM upload_rolls WHERE upload_id = $1 AND part = $2`, u.ID, owedPart)
	}
	_, err := db.ifUpdated(ctx, &rest, `
		UPDATE uploads SET state = $4, refusal = $5 WHERE id = $1 AND state = $2 AND coalesce(missing->>'decision', '') = $3`,
		u.ID, u.State, decision, state, refusal)
	return err
}

// queueProblems adds to an upload's problems. Its callers see to it that they do so once for a row.
func queueProblems(batch *pgx.Batch, id int64, problems upload.Tally, rejects upload.Rejects) {
	for _, group := range problems {
		batch.Queue(`
			INSERT INTO upload_problems AS p (upload_id, code, warning, message, count, rows) VALUES ($1, $2, $3, $4, $5, ($6::bigint[])[:$7])
			ON CONFLICT (upload_id, code, warning) DO UPDATE SET count = p.count + excluded.count, rows = (p.rows || excluded.rows)[:$7]`,
			id, group.Code, group.Warning, group.Message, group.Count, group.Rows, upload.MaxListedRows)
	}
	const insertLines = `INSERT INTO upload_rejects (upload_id, first_row, lines) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`
	if rejects.Header != nil {
		batch.Queue(insertLines, id, 0, rejects.Header)
	}
	if rejects.Lines != nil {
		batch.Queue(insertLines, id, rejects.FirstRow, rejects.Lines)
	}
}
