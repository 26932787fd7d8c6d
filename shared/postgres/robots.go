package postgres

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
)

// RobotsFile implements polite.RobotsStore.
func (db *DB) RobotsFile(ctx context.Context, origin string) (file []byte, fetchedAt time.Time, err error) {
	err = db.pool.QueryRow(ctx, `SELECT file, fetched_at FROM robots_files WHERE origin = $1`, origin).Scan(&file, &fetchedAt)
	if errors.Is(err, pgx.ErrNoRows) {
		err = nil
	}
	return file, fetchedAt, err
}

// SaveRobotsFile implements polite.RobotsStore.
func (db *DB) SaveRobotsFile(ctx context.Context, origin string, file []byte) error {
	_, err := db.pool.Exec(ctx, `
		INSERT INTO robots_files VALUES ($1, coalesce($2::bytea, ''), now())
		ON CONFLICT (origin) DO UPDATE SET file = excluded.file, fetched_at = now()`, origin, file)
	return err
}
