package postgres

import (
	"context"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"lowtide/shared/match/grouping"
)

// Hits implements grouping.Store. A listing is found under several keys, and its product is read once.
func (tx *Tx) Hits(ctx context.Context, keys []int64) ([]grouping.Hit, error) {
	var hits []grouping.Hit
	var hit grouping.Hit
	productOf := map[int64]int64{}
	rows, _ := tx.Query(ctx, `SELECT key, listing_id FROM match_keys WHERE key = ANY($1) ORDER BY key, listing_id`, keys)
	if _, err := pgx.ForEachRow(rows, []any{&hit.Key, &hit.ListingID}, func() error {
		hits, productOf[hit.ListingID] = append(hits, hit), 0
		return nil
	}); err != nil {
		return nil, err
	}
	rows, _ = tx.Query(ctx, `SELECT id, product_id FROM listings WHERE id = ANY($1)`, slices.Sorted(maps.Keys(productOf)))
	_, err := pgx.ForEachRow(rows, []any{&hit.ListingID, &hit.ProductID}, func() error {
		productOf[hit.ListingID] = hit.ProductID
		return nil
	})
	for i := range hits {
		hits[i].ProductID = productOf[hits[i].ListingID]
	}
	return hits, err
}

// Rosters implements grouping.Store.
func (tx *Tx) Rosters(ctx context.Context, products []int64, limit int) ([]grouping.Seat, error) {
	return collect(ctx, tx, pgx.RowToStructByPos[grouping.Seat], `
		SELECT l.id, p.id, l.retailer_id FROM unnest($1::bigint[]) AS p(id),
		LATERAL (SELECT id, retailer_id FROM listings WHERE product_id = p.id LIMIT $2) l ORDER BY l.id`, products, limit)
}

// Members implements grouping.Store.
func (tx *Tx) Members(ctx context.Context, listings []int64) ([]*grouping.Member, error) {
	if len(listings) == 0 {
		return nil, nil
	}
	return collect(ctx, tx, func(row pgx.CollectableRow) (*grouping.Member, error) {
		m := &grouping.Member{}
		return m, row.Scan(append([]any{
			&m.ID, &m.ProductID, &m.Retailer, (*string)(&m.Condition), (*amount)(&m.Price), (*string)(&m.Currency), &m.Confidence, &m.Reason, &m.DecisionID,
		}, detailTargets(&m.Details)...)...)
	}, `
		SELECT l.id, l.product_id, l.retailer_id, l.condition, l.price, l.currency, `+placementColumns+`, `+qualified("d", detailColumns)+`
		FROM listings l JOIN listing_details d ON d.listing_id = l.id LEFT JOIN match_placements p ON p.listing_id = l.id
		WHERE l.id = ANY($1)`, listings)
}

// A listing that says nothing about itself is never matched, and so has no placement.
const placementColumns = `coalesce(p.confidence, 1), coalesce(p.reason, 'it has no title or identifier to match by'), coalesce(p.decision_id, 0)`

// SaveGrouping implements grouping.Store.
func (tx *Tx) SaveGrouping(ctx context.Context, c *grouping.Changes) error {
	type (
		member = *grouping.Member
		doubt  = grouping.Doubt
	)
	var writes pgx.Batch
	if len(c.Rematched) > 0 {
		writes.Queue(`DELETE FROM match_keys m USING unnest($1::bigint[], $2::bigint[]) AS u(key, listing_id)
			WHERE m.key = u.key AND m.listing_id = u.listing_id`, entryArrays(c.Unfiled)...)
		writes.Queue(`DELETE FROM match_reviews WHERE listing_id = ANY($1) AND decision_id IS NULL`, c.Rematched)
	}
	// In key order, neighbouring entries find their page of the index already at hand.
	const file = `INSERT INTO match_keys SELECT unnest($1::bigint[]), unnest($2::bigint[]) ORDER BY 1`
	writes.Queue(file, entryArrays(c.Filed)...)
	writes.Queue(file+` ON CONFLICT DO NOTHING`, entryArrays(c.Refiled)...)
	writes.Queue(`
		INSERT INTO match_placements (listing_id, decision_id, confidence, reason)
		SELECT * FROM unnest($1::bigint[], $2::bigint[], $3::float8[], $4::text[])
		ON CONFLICT (listing_id) DO UPDATE SET (decision_id, confidence, reason) = (excluded.decision_id, excluded.confidence, excluded.reason)`,
		column(c.Placed, func(m member) int64 { return m.ID }), column(c.Placed, func(m member) int64 { return m.DecisionID }),
		column(c.Placed, func(m member) float64 { return m.Confidence }), column(c.Placed, func(m member) string { return m.Reason }))
	writes.Queue(`
		INSERT INTO match_reviews (listing_id, other_id, score, worth, reason)
		SELECT * FROM unnest($1::bigint[], $2::bigint[], $3::float8[], $4::float8[], $5::text[])`,
		column(c.Doubts, func(d doubt) int64 { return d.ListingID }), column(c.Doubts, func(d doubt) int64 { return d.OtherID }),
		column(c.Doubts, func(d doubt) float64 { return d.Score }), column(c.Doubts, func(d doubt) float64 { return d.Worth }),
		column(c.Doubts, func(d doubt) string { return d.Reason }))
	return tx.SendBatch(ctx, &writes).Close()
}

func entryArrays(entries []grouping.Entry) []any {
	return []any{column(entries, func(e grouping.Entry) int64 { return e.Key }), column(entries, func(e grouping.Entry) int64 { return e.ListingID })}
}
