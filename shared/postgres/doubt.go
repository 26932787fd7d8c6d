package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"lowtide/shared/change"
	"lowtide/shared/listing"
)

// ListingsOfProducts implements pipeline.Tx.
func (tx *Tx) ListingsOfProducts(ctx context.Context, products []int64) ([]listing.Edit, error) {
	return tx.readListings(ctx, len(products), `SELECT `+listingColumns+` FROM listings l WHERE l.product_id = ANY($1)`, products)
}

// Audit holds the listings of some products against each other, and commits what follows from that.
func (db *DB) Audit(ctx context.Context, products []int64) ([]change.Entry, error) {
	return db.amend(ctx, func(tx *Tx) (edits []*listing.Edit, err error) {
		suspects, err := tx.suspects(ctx, products)
		for i := range suspects {
			if suspects[i].Audit(time.Now()); suspects[i].Altered {
				edits = append(edits, &suspects[i])
			}
		}
		return edits, err
	})
}

// Doubted returns those of some listings whose price the detector withdraws, whether or not it has yet.
func (tx *Tx) Doubted(ctx context.Context, listingIDs []int64) (map[int64]bool, error) {
	products, err := collect(ctx, tx, pgx.RowTo[int64], `SELECT product_id FROM listings WHERE id = ANY($1)`, listingIDs)
	if err != nil {
		return nil, err
	}
	suspects, err := tx.suspects(ctx, products)
	doubted := map[int64]bool{}
	for i := range suspects {
		if suspects[i].Suspicion() != nil {
			doubted[suspects[i].ID] = true
		}
	}
	return doubted, err
}

// suspects returns, each with its market, the listings of those products in which an audit could
// find anything. That is few of them, so the others' rows never leave the database.
func (tx *Tx) suspects(ctx context.Context, products []int64) ([]listing.Edit, error) {
	products, err := collect(ctx, tx, pgx.RowTo[int64], `
		SELECT product_id FROM listings WHERE product_id = ANY(ARRAY(
			SELECT id FROM products WHERE id = ANY($1) AND crowded
			UNION ALL SELECT product_id FROM listings WHERE product_id = ANY($1) AND hold IS NOT NULL))
		GROUP BY product_id
		HAVING count(*) > 3 AND 2 * max(price) > 3 * min(price) OR count(*) > 2 AND bool_or(hold IS NOT NULL)`, products)
	if err != nil {
		return nil, err
	}
	edits, err := tx.ListingsOfProducts(ctx, products)
	markets := listing.Markets(edits)
	for i := range edits {
		edits[i].Market = markets[edits[i].ProductID]
	}
	return edits, err
}
