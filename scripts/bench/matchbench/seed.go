package matchbench

import (
	"context"

	"lowtide/infra/local/scratch"
	"lowtide/shared/listing"
	"lowtide/shared/match"
	"lowtide/shared/match/grouping"
	"lowtide/shared/pipeline"
)

// A seeder stores what the pipeline would for the first shop, without looking for matches: a shop's
// own listings never merge.
type seeder struct {
	database *scratch.Database
	products int
	filed    map[int64]uint8
}

func (s *seeder) growTo(ctx context.Context, size int) error {
	for s.products < size {
		count := min(size-s.products, 10_000)
		if err := s.database.DB.InBatch(ctx, func(tx pipeline.Tx) error { return s.add(ctx, tx, count) }); err != nil {
			return err
		}
		s.products += count
	}
	return nil
}

func (s *seeder) add(ctx context.Context, tx pipeline.Tx, count int) error {
	ids, err := tx.NewListingIDs(ctx, count)
	if err != nil {
		return err
	}
	var changes grouping.Changes
	edits := make([]*listing.Edit, count)
	for i, id := range ids {
		o := offerOf(s.products+i, 0)
		seen, err := s.database.Observation(ctx, &o)
		if err != nil {
			return err
		}
		edits[i] = &listing.Edit{Listing: listing.Listing{ID: id, ProductID: id, Retailer: seen.Retailer, SKU: o.SKU}}
		edits[i].Observe(&seen)
		changes.Placed = append(changes.Placed, &grouping.Member{ID: id, Placement: grouping.Placement{Confidence: 1, Reason: "seeded for the benchmark"}})
		for _, key := range match.Prepare(o.Listing).Keys() {
			if s.filed[key] < grouping.ListingsPerKey {
				s.filed[key]++
				changes.Filed = append(changes.Filed, grouping.Entry{Key: key, ListingID: id})
			}
		}
	}
	if err := tx.SaveListings(ctx, edits); err != nil {
		return err
	}
	return tx.SaveGrouping(ctx, &changes)
}
