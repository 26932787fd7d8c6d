package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"lowtide/shared/change"
	"lowtide/shared/listing"
	"lowtide/shared/source"
)

// settlePolicy gives a retailer the strictest of its sources' policies.
func (tx *Tx) settlePolicy(ctx context.Context, retailer string) ([]change.Entry, error) {
	policies, err := collect(ctx, tx, pgx.RowTo[source.Policy], `SELECT definition->'policy' FROM sources WHERE retailer_id = $1`, retailer)
	if err != nil {
		return nil, err
	}
	p := source.Strictest(policies)
	products, err := collect(ctx, tx, pgx.RowTo[int64], `
		WITH settled AS (
			INSERT INTO retailer_policies AS p VALUES ($1, nullif($2::interval, '0'), $3, $4, $5)
			ON CONFLICT (retailer_id) DO UPDATE SET max_age = excluded.max_age, no_history = $3, no_alerts = $4, apart = $5
			WHERE p IS DISTINCT FROM excluded RETURNING retailer_id)
		SELECT product_id FROM settled JOIN listings USING (retailer_id) WHERE sku <> ''`,
		retailer, time.Duration(p.MaxAge), p.NoHistory, p.NoAlerts, p.Apart)
	if err != nil {
		return nil, err
	}
	entries := change.Entries(nil, products)
	return entries, tx.AppendChanges(ctx, entries)
}

// EraseExpired erases some of the listings that are delisted, or will be too old within a margin,
// at retailers whose policy limits their age. The caller repeats it until it returns no entries.
func (db *DB) EraseExpired(ctx context.Context, margin time.Duration) ([]change.Entry, error) {
	return db.amend(ctx, func(tx *Tx) ([]*listing.Edit, error) {
		ids, err := collect(ctx, tx, pgx.RowTo[int64], `
			SELECT l.id FROM retailer_policies p JOIN listings l ON l.retailer_id = p.retailer_id AND l.sku <> ''
			WHERE p.max_age IS NOT NULL AND (l.price IS NOT NULL OR l.digest <> 0)
				AND (l.availability = 'delisted' OR CASE WHEN l.version = 0 THEN l.stated_at ELSE l.seen_at END < now() - p.max_age + $1::interval)
			LIMIT 5000`, margin)
		if err != nil {
			return nil, err
		}
		expired, err := tx.ListingsByID(ctx, ids)
		edits := make([]*listing.Edit, len(expired))
		for i := range expired {
			edits[i] = &expired[i]
			edits[i].Erase(time.Now())
		}
		return edits, err
	})
}
