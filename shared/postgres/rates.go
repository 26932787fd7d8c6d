package postgres

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"lowtide/shared/money"
	"lowtide/shared/problem"
	"lowtide/shared/rate"
)

const (
	insertRate = `INSERT INTO rates VALUES ($1, $2, $3, $4::text::numeric, $5::text::date)
		ON CONFLICT (source, base, quote) DO UPDATE SET rate = excluded.rate, as_of = excluded.as_of`
	deleteRate = `DELETE FROM rates WHERE source = $1 AND (base, quote) IN (($2, $3), ($3, $2))`
)

// Rates returns them all.
func (db *DB) Rates(ctx context.Context) ([]rate.Rate, error) {
	return collect(ctx, db.pool, pgx.RowToStructByPos[rate.Rate],
		`SELECT source, base, quote, rate::text, to_char(as_of, 'YYYY-MM-DD') FROM rates ORDER BY source DESC, base, quote`)
}

// RatesDigest implements compare.Store.
func (db *DB) RatesDigest(ctx context.Context) (digest int64, err error) {
	err = db.pool.QueryRow(ctx, `SELECT coalesce(bit_xor(hashtextextended(r::text, 0)), 0) FROM rates r`).Scan(&digest)
	return digest, err
}

// SetRate replaces what its source said of the two currencies, either way round.
func (db *DB) SetRate(ctx context.Context, r rate.Rate) error {
	var batch pgx.Batch
	batch.Queue(deleteRate, r.Source, r.Base, r.Quote)
	return db.insertRates(ctx, &batch, r)
}

// ReplaceRates implements rate.Store.
func (db *DB) ReplaceRates(ctx context.Context, source rate.Source, rates []rate.Rate) error {
	var batch pgx.Batch
	batch.Queue(`DELETE FROM rates WHERE source = $1`, source)
	return db.insertRates(ctx, &batch, rates...)
}

// insertRates ends a batch, which is one transaction.
func (db *DB) insertRates(ctx context.Context, batch *pgx.Batch, rates ...rate.Rate) error {
	for _, r := range rates {
		batch.Queue(insertRate, r.Source, r.Base, r.Quote, r.Rate, r.Date)
	}
	return db.pool.SendBatch(ctx, batch).Close()
}

// RemoveRate drops an operator's rate.
func (db *DB) RemoveRate(ctx context.Context, base, quote money.Currency) error {
	tag, err := db.pool.Exec(ctx, deleteRate, rate.Operator, base, quote)
	if err == nil && tag.RowsAffected() == 0 {
		return problem.NotFound.Errorf("no operator has set a rate between %s and %s", base, quote)
	}
	return err
}

// ClaimRateFetch implements rate.Store.
func (db *DB) ClaimRateFetch(ctx context.Context) (failures int, due bool, err error) {
	err = db.pool.QueryRow(ctx, `UPDATE rate_fetch SET due_at = now() + interval '1 minute' WHERE due_at <= now() RETURNING failures`).Scan(&failures)
	if errors.Is(err, pgx.ErrNoRows) {
		return 0, false, nil
	}
	return failures, err == nil, err
}

// ScheduleRateFetch implements rate.Store.
func (db *DB) ScheduleRateFetch(ctx context.Context, wait time.Duration, failures int) error {
	_, err := db.pool.Exec(ctx, `UPDATE rate_fetch SET due_at = now() + $1::interval, failures = $2`, wait, failures)
	return err
}
