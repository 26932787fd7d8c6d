package pipeline

import (
	"context"
	"slices"

	"lowtide/shared/change"
	"lowtide/shared/deadletter"
	"lowtide/shared/listing"
	"lowtide/shared/match/grouping"
	"lowtide/shared/offer"
	"lowtide/shared/upload"
)

// batch is one attempt at a transaction. It leaves the events as they were, for the next attempt.
type batch struct {
	tx Tx
	// whole is all that the function was given, of which this transaction may have a part.
	whole   []*event
	uploads map[int64]*upload.Progress
	letters []deadletter.Letter
	entries []change.Entry
}

func (b *batch) apply(ctx context.Context, events []*event) error {
	valid, err := b.admit(ctx, events)
	if err != nil {
		return err
	}
	shelf, err := loadShelf(ctx, b.tx, valid, b.whole)
	if err != nil {
		return err
	}
	steps := make([]step, 0, len(valid))
	for _, e := range valid {
		if edit, fault := shelf.find(e); fault != nil {
			b.reject(e, fault)
		} else {
			steps = append(steps, step{event: e, edit: edit})
		}
	}
	if err := observe(ctx, b.tx, steps); err != nil {
		return err
	}
	edits := slices.DeleteFunc(shelf.edits, func(e *listing.Edit) bool { return !e.Confirmed && !e.Altered })
	if edits, err = b.place(ctx, steps, edits); err != nil {
		return err
	}
	for _, s := range steps {
		if progress := b.uploads[s.Upload.ID]; progress != nil {
			progress.Count(&s.Observation, s.outcome)
		}
	}
	return b.save(ctx, edits)
}

// admit returns the valid events, less the rows that their uploads have already counted.
func (b *batch) admit(ctx context.Context, events []*event) (valid []*event, err error) {
	var uploads []int64
	for _, e := range events {
		if id := e.Upload.ID; id != 0 && !slices.Contains(uploads, id) {
			uploads = append(uploads, id)
		}
	}
	if b.uploads, err = b.tx.LockUploads(ctx, uploads); err != nil {
		return nil, err
	}
	valid = make([]*event, 0, len(events))
	for _, e := range events {
		switch progress := b.uploads[e.Upload.ID]; {
		case progress != nil && !progress.Accounted.Add(e.Upload.Index):
		case e.fault != nil:
			b.reject(e, e.fault)
		default:
			valid = append(valid, e)
		}
	}
	return valid, nil
}

// reject tells the retailer in the upload's report; with no report to tell, the record is a dead letter.
func (b *batch) reject(e *event, fault *offer.Fault) {
	if progress := b.uploads[e.Upload.ID]; progress != nil {
		progress.Reject(&e.Observation, fault)
		return
	}
	b.letters = append(b.letters, e.record.Dead(fault))
}

func (b *batch) save(ctx context.Context, edits []*listing.Edit) error {
	if err := b.tx.SaveListings(ctx, edits); err != nil {
		return err
	}
	if err := b.tx.SaveUploads(ctx, b.uploads); err != nil {
		return err
	}
	b.entries = listing.Entries(edits)
	return b.tx.AppendChanges(ctx, b.entries)
}

// place gives new listings their IDs, and every listing its product. That can add edits.
func (b *batch) place(ctx context.Context, steps []step, edits []*listing.Edit) ([]*listing.Edit, error) {
	fresh := slices.DeleteFunc(slices.Clone(edits), func(e *listing.Edit) bool { return e.ID != 0 })
	ids, err := b.tx.NewListingIDs(ctx, len(fresh))
	if err != nil {
		return nil, err
	}
	for i, id := range ids {
		fresh[i].ID = id
	}
	if edits, err = grouping.Resolve(ctx, b.tx, edits); err != nil {
		return nil, err
	}
	return edits, reconsider(ctx, b.tx, steps, fresh)
}
