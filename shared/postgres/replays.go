package postgres

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"lowtide/shared/problem"
	"lowtide/shared/replay"
)

const replayColumns = `id, consumer_group, since, requested_at, state, records, error`

func (db *DB) oneReplay(ctx context.Context, sql string, args ...any) (*replay.Replay, error) {
	rows, _ := db.pool.Query(ctx, sql, args...) // CollectOneRow reports the error.
	return pgx.CollectOneRow(rows, pgx.RowToAddrOfStructByPos[replay.Replay])
}

// RequestReplay fails with a Conflict problem while the group has another under way.
func (db *DB) RequestReplay(ctx context.Context, group string, since time.Time) (*replay.Replay, error) {
	r, err := db.oneReplay(ctx, `INSERT INTO replays (consumer_group, since) VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING `+replayColumns, group, since)
	if errors.Is(err, pgx.ErrNoRows) {
		err = problem.Conflict.Errorf("the group %s is being rewound already; try again when that is over", group)
	}
	return r, err
}

// Replay returns one, or a NotFound problem.
func (db *DB) Replay(ctx context.Context, id int64) (*replay.Replay, error) {
	r, err := db.oneReplay(ctx, `SELECT `+replayColumns+` FROM replays WHERE id = $1`, id)
	return r, orNotFound(err, "there is no replay %d", id)
}

// ClaimReplay implements replay.Store. Replays of several groups take turns.
func (db *DB) ClaimReplay(ctx context.Context) (*replay.Replay, error) {
	r, err := db.oneReplay(ctx, `
		UPDATE replays SET claimed_until = now() + $1::interval WHERE id = (
			SELECT id FROM replays WHERE state IN ('pausing', 'resuming') AND claimed_until <= now()
			ORDER BY claimed_until LIMIT 1 FOR UPDATE SKIP LOCKED)
		RETURNING `+replayColumns, replay.Lease)
	if errors.Is(err, pgx.ErrNoRows) {
		err = nil
	}
	return r, err
}

// SaveReplay implements replay.Store.
func (db *DB) SaveReplay(ctx context.Context, r *replay.Replay) error {
	_, err := db.pool.Exec(ctx, `UPDATE replays SET state = $2, records = $3, error = $4, claimed_until = now() WHERE id = $1`, r.ID, r.State, r.Records, r.Error)
	return err
}
