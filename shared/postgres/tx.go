package postgres

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"lowtide/shared/pipeline"
)

// Tx is a transaction that changes listings. It reads them without locks, and at the write finds out
// whether another transaction came between.
type Tx struct {
	pgx.Tx
	// read has each listing as it was read, by ID.
	read map[int64]*readRow
}

var errOvertaken = errors.New("another transaction changed a listing first")

// Every statement of a batch goes from a few thousand keys to their rows. Statistics lag behind a
// first load, and a scan chosen while a table was small would be repeated on millions of rows.
const beginBatch = `BEGIN;
	SET LOCAL enable_seqscan = off; SET LOCAL enable_hashjoin = off; SET LOCAL enable_mergejoin = off;
	SET LOCAL enable_bitmapscan = off; SET LOCAL enable_memoize = off; SET LOCAL jit = off`

// sendPlanned sends statements that are planned with a method which beginBatch rules out, in place of one that it allows.
func (tx *Tx) sendPlanned(ctx context.Context, method, insteadOf string, queue func(*pgx.Batch)) error {
	const prefer = `SELECT set_config('enable_' || $1, 'on', true), set_config('enable_' || $2, 'off', true)`
	var batch pgx.Batch
	batch.Queue(prefer, method, insteadOf)
	queue(&batch)
	batch.Queue(prefer, insteadOf, method)
	return tx.SendBatch(ctx, &batch).Close()
}

// InBatch implements pipeline.Store.
func (db *DB) InBatch(ctx context.Context, work func(pipeline.Tx) error) error {
	return db.inTx(ctx, func(tx *Tx) error { return work(tx) })
}

// inTx commits what work does, and starts it again after losing a race.
func (db *DB) inTx(ctx context.Context, work func(*Tx) error) error {
	const attempts = 10
	for attempt := 1; ; attempt++ {
		err := pgx.BeginTxFunc(ctx, db.pool, pgx.TxOptions{BeginQuery: beginBatch}, func(tx pgx.Tx) error {
			return work(&Tx{Tx: tx})
		})
		if attempt == attempts || !lostRace(err) {
			return err
		}
		time.Sleep(rand.N(time.Duration(attempt) * 20 * time.Millisecond))
	}
}

func lostRace(err error) bool {
	const uniqueViolation, deadlock = "23505", "40P01"
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return errors.Is(err, errOvertaken) || ok && (failure.Code == uniqueViolation || failure.Code == deadlock)
}

// LockFounding implements pipeline.Tx.
func (tx *Tx) LockFounding(ctx context.Context) error {
	_, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock(hashtext('lowtide founding'))`)
	return err
}
