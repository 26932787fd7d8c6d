package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"lowtide/shared/change"
)

// CursorAt returns the place in the log before everything that was logged from a time on.
func (db *DB) CursorAt(ctx context.Context, since time.Time) (cursor change.Cursor, err error) {
	var trimmed bool
	// OFFSET 0 makes this a search by time, and not a walk along the whole log for the first match.
	err = db.pool.QueryRow(ctx, `
		SELECT least(pg_snapshot_xmin(pg_current_snapshot()), (SELECT min(xid) FROM (SELECT xid FROM change_log WHERE logged_at >= $1 OFFSET 0) later)),
			logged_at >= $1 FROM change_log_horizon`, since).Scan(&cursor.Transaction, &trimmed)
	if trimmed {
		return cursor, change.ErrGone
	}
	return cursor, err
}

// LogEnd returns the place in the log before everything that is not yet readable.
func (db *DB) LogEnd(ctx context.Context) (cursor change.Cursor, err error) {
	err = db.pool.QueryRow(ctx, `SELECT pg_snapshot_xmin(pg_current_snapshot())`).Scan(&cursor.Transaction)
	return cursor, err
}

// Changes returns up to limit changes after a cursor, or change.ErrGone.
func (db *DB) Changes(ctx context.Context, after change.Cursor, limit int) (change.Page, error) {
	return readChanges(ctx, db.pool, after, limit)
}

type batcher interface {
	SendBatch(ctx context.Context, batch *pgx.Batch) pgx.BatchResults
}

func readChanges(ctx context.Context, from batcher, after change.Cursor, limit int) (change.Page, error) {
	page := change.Page{Next: after}
	var reads pgx.Batch
	// Only the entries that the page needs are fetched: each knows how many changes it holds.
	reads.Queue(`
		SELECT xid, id, changes FROM (
			SELECT xid, id, changes, size, sum(size) OVER (ORDER BY xid, id) AS running FROM change_log
			WHERE changes IS NOT NULL AND (xid, id) >= ($1, $2) AND (id <> $2 OR size > $4) AND xid < pg_snapshot_xmin(pg_current_snapshot())
			ORDER BY xid, id LIMIT $3) entries
		WHERE running - size < $3 + $4 ORDER BY xid, id`, after.Transaction, after.Entry, limit, after.Read).Query(func(rows pgx.Rows) error {
		return fillPage(&page, rows, limit)
	})
	// This comes second, so that it notices a trim at any time before the read. A cursor from the
	// future is another database's, or this one's before it was restored.
	var gone bool
	reads.Queue(`SELECT (xid, id, size) > ($1, $2, $3) OR $1 > pg_snapshot_xmax(pg_current_snapshot()) FROM change_log_horizon`,
		after.Transaction, after.Entry, after.Read).QueryRow(func(row pgx.Row) error { return row.Scan(&gone) })
	err := from.SendBatch(ctx, &reads).Close()
	if gone {
		return change.Page{}, change.ErrGone
	}
	return page, err
}

func fillPage(page *change.Page, rows pgx.Rows, limit int) error {
	var at change.Cursor
	var stored []byte
	var changes []change.Change
	_, err := pgx.ForEachRow(rows, []any{&at.Transaction, &at.Entry, &stored}, func() error {
		packed, err := decompress(stored)
		if err != nil {
			return err
		}
		changes, err = packed.Unpack(changes[:0])
		for i := range changes {
			if at.Read = i + 1; limit > 0 && at.Compare(page.Next) > 0 {
				page.Add(at, changes[i])
				limit--
			}
		}
		return err
	})
	page.Full = limit == 0
	return err
}

// TrimChanges deletes entries past change.Retention, except any that is still to be sent on or indexed.
func (db *DB) TrimChanges(ctx context.Context) error {
	const batch = 500
	for {
		var deleted int
		err := db.pool.QueryRow(ctx, `
			WITH deleted AS (
				DELETE FROM change_log WHERE id = ANY(ARRAY(
					SELECT id FROM change_log
					WHERE logged_at < now() - $1::interval AND NOT unpublished AND unevicted IS NULL
						AND (changes IS NULL OR (xid, id, size) <= (SELECT xid, id, read FROM search_cursor))
					ORDER BY logged_at LIMIT $2 FOR UPDATE SKIP LOCKED))
				RETURNING xid, id, size, logged_at
			), moved AS (
				UPDATE change_log_horizon h SET (xid, id, size, logged_at) = (
					SELECT xid, id, size, max(logged_at) OVER ()
					FROM (SELECT * FROM deleted WHERE size > 0 UNION ALL SELECT h.*) ends ORDER BY xid DESC, id DESC LIMIT 1)
				WHERE EXISTS (SELECT FROM deleted)
			)
			SELECT count(*) FROM deleted`, change.Retention, batch).Scan(&deleted)
		if err != nil || deleted < batch {
			return err
		}
	}
}
