package postgres

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"lowtide/shared/change"
	"lowtide/shared/listing"
	"lowtide/shared/observation"
	"lowtide/shared/pipeline"
	"lowtide/shared/upload"
)

// ApplyRoutineRows implements upload.Store.
func (db *DB) ApplyRoutineRows(ctx context.Context, u upload.Upload, from int64, rows []observation.Observation) (s upload.Shortcut, entries []change.Entry, err error) {
	// Where other writers keep getting to these listings first, the pipeline takes the rows in turn.
	tries := 3
	entries, err = db.amend(ctx, func(tx *Tx) (edits []*listing.Edit, err error) {
		err = tx.QueryRow(ctx, `SELECT taken, changed, unchanged FROM upload_shortcuts WHERE upload_id = $1 AND part = $2`, u.ID, from).
			Scan(&s.Taken, &s.Changed, &s.Unchanged)
		if !errors.Is(err, pgx.ErrNoRows) {
			return nil, err
		}
		s = upload.Shortcut{Taken: make([]bool, len(rows))}
		if tries--; tries >= 0 {
			if edits, err = tx.routineEdits(ctx, u, rows, &s); err != nil {
				return nil, err
			}
		}
		_, err = tx.Exec(ctx, `INSERT INTO upload_shortcuts (upload_id, part, taken, changed, unchanged) VALUES ($1, $2, $3, $4, $5)`,
			u.ID, from, s.Taken, s.Changed, s.Unchanged)
		return edits, err
	})
	return s, entries, err
}

// routineEdits finds none while an earlier upload is under way. Its rows would be overtaken, and their prices lost to history.
func (tx *Tx) routineEdits(ctx context.Context, u upload.Upload, rows []observation.Observation, s *upload.Shortcut) ([]*listing.Edit, error) {
	var behind bool
	if err := tx.QueryRow(ctx, `
		SELECT EXISTS (SELECT FROM uploads WHERE retailer_id = $1 AND state IN ('reading', 'applying', 'delisting') AND uploaded_at < $2)`,
		u.Retailer, u.At).Scan(&behind); err != nil || behind {
		return nil, err
	}
	keys, places := make([]pipeline.SKUKey, len(rows)), make(map[string]int, len(rows))
	for i := range rows {
		keys[i], places[rows[i].SKU] = pipeline.SKUKey{Retailer: u.Retailer, SKU: rows[i].SKU}, i
	}
	stored, err := tx.ListingsBySKU(ctx, keys)
	edits := make([]*listing.Edit, 0, len(stored))
	for i := range stored {
		if edit, place := &stored[i], places[stored[i].SKU]; s.Try(place, edit, rows[place]) {
			edits = append(edits, edit)
		}
	}
	return edits, err
}
