package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
)

// OpenSession stores a session of a key, or with 0 of an operator, and forgets those that have expired.
func (db *DB) OpenSession(ctx context.Context, hash []byte, keyID int64, life time.Duration) error {
	_, err := db.pool.Exec(ctx, `
		WITH expired AS (DELETE FROM sessions WHERE expires_at < now())
		INSERT INTO sessions VALUES ($1, nullif($2::bigint, 0), now() + $3::interval)`, hash, keyID, life)
	return err
}

// Session reports whether one is open, which it is not once its key is revoked, and whose key that is.
func (db *DB) Session(ctx context.Context, hash []byte) (retailer string, open bool, err error) {
	found, err := collect(ctx, db.pool, pgx.RowTo[string], `
		SELECT coalesce(k.retailer_id, '') FROM sessions s LEFT JOIN api_keys k ON k.id = s.key_id
		WHERE s.hash = $1 AND s.expires_at > now() AND k.revoked_at IS NULL`, hash)
	if len(found) == 0 {
		return "", false, err
	}
	return found[0], true, err
}

// CloseSession ends one.
func (db *DB) CloseSession(ctx context.Context, hash []byte) error {
	_, err := db.pool.Exec(ctx, `DELETE FROM sessions WHERE hash = $1`, hash)
	return err
}
