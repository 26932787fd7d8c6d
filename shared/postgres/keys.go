package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"lowtide/shared/apikey"
)

const keyColumns = `id, coalesce(retailer_id, ''), name, rate_limit, hint, created_at, revoked_at`

// AddKey stores a key under its secret's hash.
func (db *DB) AddKey(ctx context.Context, key apikey.Key, hash []byte) (apikey.Key, error) {
	return db.oneKey(ctx, `
		INSERT INTO api_keys (hash, hint, retailer_id, name, rate_limit) VALUES ($1, $2, nullif($3, ''), $4, $5)
		RETURNING `+keyColumns, hash, key.Hint, key.Retailer, key.Name, key.RateLimit)
}

// LiveKey implements apikey.Store.
func (db *DB) LiveKey(ctx context.Context, hash []byte) (apikey.Key, error) {
	return db.oneKey(ctx, `SELECT `+keyColumns+` FROM api_keys WHERE hash = $1 AND revoked_at IS NULL`, hash)
}

// Keys returns a retailer's keys, or with no retailer all of them, oldest first.
func (db *DB) Keys(ctx context.Context, retailer string) ([]apikey.Key, error) {
	return collect(ctx, db.pool, pgx.RowToStructByPos[apikey.Key],
		`SELECT `+keyColumns+` FROM api_keys WHERE $1 IN ('', retailer_id) ORDER BY id`, retailer)
}

// RevokeKeys ends, and returns, the keys that fit all of the criteria that are not zero.
func (db *DB) RevokeKeys(ctx context.Context, id int64, hash []byte, retailer string) ([]apikey.Key, error) {
	return collect(ctx, db.pool, pgx.RowToStructByPos[apikey.Key], `
		UPDATE api_keys SET revoked_at = coalesce(revoked_at, now())
		WHERE $1::bigint IN (0, id) AND hash = coalesce($2, hash) AND $3 IN ('', retailer_id)
		RETURNING `+keyColumns, id, hash, retailer)
}

func (db *DB) oneKey(ctx context.Context, sql string, args ...any) (apikey.Key, error) {
	keys, err := collect(ctx, db.pool, pgx.RowToStructByPos[apikey.Key], sql, args...)
	if len(keys) == 0 {
		return apikey.Key{}, err
	}
	return keys[0], err
}
