package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"lowtide/shared/upload"
)

// LockUploads implements pipeline.Tx.
func (tx *Tx) LockUploads(ctx context.Context, ids []int64) (map[int64]*upload.Progress, error) {
	uploads := map[int64]*upload.Progress{}
	if len(ids) == 0 {
		return uploads, nil
	}
	rows, _ := tx.Query(ctx, `
		SELECT upload_id, accounted, new, changed, unchanged, held, rejected, delisted FROM upload_progress
		WHERE upload_id = ANY($1) ORDER BY upload_id FOR UPDATE`, ids)
	var id int64
	var p upload.Progress
	_, err := pgx.ForEachRow(rows, []any{&id, (*[]int64)(&p.Accounted), &p.New, &p.Changed, &p.Unchanged, &p.Held, &p.Rejected, &p.Delisted}, func() error {
		uploads[id] = new(p)
		return nil
	})
	return uploads, err
}

// SaveUploads implements pipeline.Tx.
func (tx *Tx) SaveUploads(ctx context.Context, uploads map[int64]*upload.Progress) error {
	if len(uploads) == 0 {
		return nil
	}
	var batch pgx.Batch
	for id, p := range uploads {
		batch.Queue(`
			UPDATE upload_progress SET accounted = $2, new = $3, changed = $4, unchanged = $5, held = $6, rejected = $7, delisted = $8, counted_at = now()
			WHERE upload_id = $1`, id, []int64(p.Accounted), p.New, p.Changed, p.Unchanged, p.Held, p.Rejected, p.Delisted)
		queueProblems(&batch, id, p.Problems, p.Rejects)
	}
	return tx.SendBatch(ctx, &batch).Close()
}

// CountedRows implements upload.Store.
func (db *DB) CountedRows(ctx context.Context, id int64) (rows int64, err error) {
	err = db.pool.QueryRow(ctx, `SELECT new + changed + unchanged + held + rejected FROM upload_progress WHERE upload_id = $1`, id).Scan(&rows)
	return rows, err
}
