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

// ConfirmRows implements upload.Store.
func (db *DB) ConfirmRows(ctx context.Context, u upload.Upload, from int64, rows []observation.Observation, try bool) (confirmed []bool, entries []change.Entry, err error) {
	entries, err = db.amend(ctx, func(tx *Tx) (edits []*listing.Edit, err error) {
		err = tx.QueryRow(ctx, `SELECT confirmed FROM upload_confirmations WHERE upload_id = $1 AND part = $2`, u.ID, from).Scan(&confirmed)
		if !errors.Is(err, pgx.ErrNoRows) {
			return nil, err
		}
		if confirmed = make([]bool, len(rows)); try {
			if edits, err = tx.confirmable(ctx, u, rows, confirmed); err != nil {
				return nil, err
			}
		}
		_, err = tx.Exec(ctx, `INSERT INTO upload_confirmations (upload_id, part, confirmed) VALUES ($1, $2, $3)`, u.ID, from, confirmed)
		return edits, err
	})
	return confirmed, entries, err
}

// confirmable finds none while an earlier upload is under way. Its rows would be overtaken, and their prices lost to history.
func (tx *Tx) confirmable(ctx context.Context, u upload.Upload, rows []observation.Observation, confirmed []bool) ([]*listing.Edit, error) {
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
		if edit, place := &stored[i], places[stored[i].SKU]; upload.Confirms(edit, rows[place]) {
			edits, confirmed[place] = append(edits, edit), true
		}
	}
	return edits, err
}
