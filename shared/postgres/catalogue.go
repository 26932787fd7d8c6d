package postgres

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"lowtide/shared/match"
	"lowtide/shared/pipeline"
)

// Candidates implements pipeline.Catalogue.
func (tx *Tx) Candidates(ctx context.Context, keys []int64) (map[int64][]match.Candidate, error) {
	slices.Sort(keys)
	rows, _ := tx.Query(ctx, `
		SELECT k.key, l.product_id, l.retailer_id, l.price, l.currency, `+qualified("d", detailColumns)+`
		FROM unnest($1::bigint[]) AS k(key),
		LATERAL (SELECT listing_id FROM match_keys m WHERE m.key = k.key ORDER BY listing_id LIMIT $2) m
		JOIN listings l ON l.id = m.listing_id
		JOIN listing_details d ON d.listing_id = m.listing_id`, slices.Compact(keys), pipeline.CandidatesPerKey)
	var key int64
	var c match.Candidate
	found := map[int64][]match.Candidate{}
	targets := []any{&key, &c.ProductID, &c.Listing.Retailer, (*amount)(&c.Listing.Price), &c.Listing.Currency}
	_, err := pgx.ForEachRow(rows, append(targets, detailTargets(&c.Listing.Details)...), func() error {
		found[key] = append(found[key], c)
		c.Listing.Attributes = nil
		return nil
	})
	return found, err
}

// SavePlacements implements pipeline.Catalogue.
func (tx *Tx) SavePlacements(ctx context.Context, placements []pipeline.Placement) error {
	var keys, listings []int64
	for _, p := range placements {
		for _, key := range p.Keys {
			keys, listings = append(keys, key), append(listings, p.ListingID)
		}
	}
	_, err := tx.Exec(ctx, `INSERT INTO match_keys SELECT * FROM unnest($1::bigint[], $2::bigint[]) ON CONFLICT DO NOTHING`, keys, listings)
	return err
}
