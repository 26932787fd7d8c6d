package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// oneAtATime commits what work does, after any other transaction of that name has ended.
func (db *DB) oneAtATime(ctx context.Context, name string, work func(pgx.Tx) error) error {
	return pgx.BeginFunc(ctx, db.pool, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock(hashtextextended($1, 0))`, name); err != nil {
			return err
		}
		return work(tx)
	})
}

// ifUpdated runs a statement and, if that changed a row, the rest of its transaction.
func (db *DB) ifUpdated(ctx context.Context, rest *pgx.Batch, sql string, args ...any) (updated bool, err error) {
	err = pgx.BeginFunc(ctx, db.pool, func(tx pgx.Tx) error {
		tag, err := tx.Exec(ctx, sql, args...)
		if updated = tag.RowsAffected() > 0; !updated {
			return err
		}
		return tx.SendBatch(ctx, rest).Close()
	})
	return updated && err == nil, err
}
