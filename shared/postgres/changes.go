package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"lowtide/shared/change"
)

// CursorAt returns the place in the log before everything that was logged from a time on.
func (db *DB) CursorAt(ctx context.Context, since time.Time) (change.Cursor, error) {
	var cursor change.Cursor
	err := db.pool.QueryRow(ctx, `
		SELECT least((SELECT min(xid) FROM change_log WHERE logged_at >= $1), pg_snapshot_xmin(pg_current_snapshot()))`, since).Scan(&cursor.Transaction)
	return cursor, err
}

// Changes returns up to limit changes after a cursor.
func (db *DB) Changes(ctx context.Context, after change.Cursor, limit int) (change.Page, error) {
	page := change.Page{Next: after}
	// Only the entries that the page needs are fetched: each knows how many changes it holds.
	rows, _ := db.pool.Query(ctx, `
		SELECT xid, id, changes FROM (
			SELECT xid, id, changes, size, sum(size) OVER (ORDER BY xid, id) AS running FROM change_log
			WHERE changes IS NOT NULL AND (xid, id) >= ($1, $2) AND xid < pg_snapshot_xmin(pg_current_snapshot())
			ORDER BY xid, id LIMIT $3 + 1) entries
		WHERE running - size < $3 + $4 ORDER BY xid, id`, after.Transaction, after.Entry, limit, after.Read)
	var at change.Cursor
	var packed []byte
	_, err := pgx.ForEachRow(rows, []any{&at.Transaction, &at.Entry, &packed}, func() error {
		lines, err := unpack(packed)
		at.Read = 0
		for _, value := range lines.All() {
			at.Read++
			if len(page.Changes) < limit && (at.Entry != after.Entry || at.Read > after.Read) {
				page.Changes, page.Next = append(page.Changes, value), at
			}
		}
		return err
	})
	return page, err
}
