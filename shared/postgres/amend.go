package postgres

import (
	"context"

	"lowtide/shared/change"
	"lowtide/shared/listing"
)

// amend commits the edits that work makes outside the pipeline, such as an operator's decision, with
// their entries in the change log. The caller hands those to the relay.
func (db *DB) amend(ctx context.Context, work func(*Tx) ([]*listing.Edit, error)) (entries []change.Entry, err error) {
	err = db.inTx(ctx, func(tx *Tx) error {
		edits, err := work(tx)
		if err != nil {
			return err
		}
		if err := tx.SaveListings(ctx, edits); err != nil {
			return err
		}
		entries = listing.Entries(edits)
		return tx.AppendChanges(ctx, entries)
	})
	return entries, err
}
