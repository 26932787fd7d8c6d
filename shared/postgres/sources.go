package postgres

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"lowtide/shared/change"
	"lowtide/shared/source"
)

const statusColumns = `definition, paused, due_at, last_success_at, last_error_at, last_error, failures, runs, offers, rejected, last_problem`

func scanStatus(row pgx.CollectableRow) (s source.Status, err error) {
	err = row.Scan(&s.Definition, &s.Paused, &s.NextRunAt, &s.LastSuccess, &s.LastErrorAt, &s.LastError, &s.Failures, &s.Runs, &s.Offers, &s.Rejected, &s.LastProblem)
	return s, err
}

// Sources returns them all, by ID.
func (db *DB) Sources(ctx context.Context) ([]source.Status, error) {
	return collect(ctx, db.pool, scanStatus, `SELECT `+statusColumns+` FROM sources ORDER BY id`)
}

// Source returns one, or a NotFound problem.
func (db *DB) Source(ctx context.Context, id string) (source.Status, error) {
	return db.oneSource(ctx, id, `SELECT `+statusColumns+` FROM sources WHERE id = $1`)
}

// PauseSource stops a source's polling, or starts it again.
func (db *DB) PauseSource(ctx context.Context, id string, paused bool) (source.Status, error) {
	return db.oneSource(ctx, id, `UPDATE sources SET paused = $2, due_at = least(due_at, now()) WHERE id = $1 RETURNING `+statusColumns, paused)
}

// RunSourceNow makes a source, with all its items and searches, due.
func (db *DB) RunSourceNow(ctx context.Context, id string) (source.Status, error) {
	return db.oneSource(ctx, id, `
		WITH items AS (UPDATE source_items SET asked_at = least(asked_at, now() - interval '1 day') WHERE source_id = $1)
		UPDATE sources SET due_at = now(), run_again = true WHERE id = $1 RETURNING `+statusColumns)
}

// RemoveSource forgets a source. Its listings stay, and go stale.
func (db *DB) RemoveSource(ctx context.Context, id string) (source.Status, error) {
	return db.oneSource(ctx, id, `DELETE FROM sources WHERE id = $1 RETURNING `+statusColumns)
}

func (db *DB) oneSource(ctx context.Context, id, sql string, args ...any) (source.Status, error) {
	rows, _ := db.pool.Query(ctx, sql, append([]any{id}, args...)...)
	status, err := pgx.CollectOneRow(rows, scanStatus)
	return status, orNotFound(err, "there is no source %q", id)
}

// SaveSource adds or replaces a source, and makes it due. The entries evict the answers that its policy changes.
func (db *DB) SaveSource(ctx context.Context, d *source.Definition) (entries []change.Entry, err error) {
	err = db.inTx(ctx, func(tx *Tx) error {
		if _, err := tx.Exec(ctx, `
			INSERT INTO sources AS s (id, retailer_id, definition) VALUES ($1, $2, $3)
			ON CONFLICT (id) DO UPDATE SET retailer_id = $2, definition = $3, due_at = now(), claim = s.claim + 1, cursor = '', failures = 0`,
			d.ID, d.Retailer, d); err != nil {
			return orInvalidText(err)
		}
		if err := tx.saveSelection(ctx, d); err != nil {
			return err
		}
		entries, err = tx.settlePolicy(ctx, d.Retailer)
		return err
	})
	return entries, err
}

func (tx *Tx) saveSelection(ctx context.Context, d *source.Definition) error {
	if _, err := tx.Exec(ctx, `DELETE FROM source_items WHERE source_id = $1`, d.ID); err != nil || d.Selection() == nil {
		return err
	}
	_, err := tx.Exec(ctx, `
		INSERT INTO source_items (source_id, is_search, id, named)
		SELECT $1, place > $3, id, true FROM unnest($2::text[]) WITH ORDINALITY AS u(id, place) ON CONFLICT DO NOTHING`,
		d.ID, slices.Concat(d.Selection().Items, d.Selection().Searches), len(d.Selection().Items))
	return err
}
