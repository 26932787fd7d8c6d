package postgres

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"lowtide/shared/change"
	"lowtide/shared/listing"
	"lowtide/shared/offer"
	"lowtide/shared/review"
)

// saveReviews ends the reviews that an accepted price has settled, then opens those of new holds.
func (tx *Tx) saveReviews(ctx context.Context, edits []edit) error {
	var closed []edit
	var listings []int64
	var claims []*listing.Hold
	for _, e := range edits {
		if e.Closed != nil {
			closed = append(closed, e)
		}
		for _, claim := range e.Opened {
			listings, claims = append(listings, e.ID), append(claims, claim)
		}
	}
	if len(closed) > 0 {
		if _, err := tx.Exec(ctx, `
			UPDATE price_reviews r SET state = CASE r.price WHEN u.price THEN 'released' ELSE 'closed' END
			FROM unnest($1::bigint[], $2::bigint[]) AS u(listing_id, price) WHERE r.listing_id = u.listing_id AND r.state = 'open'`,
			column(closed, func(e edit) int64 { return e.ID }),
			column(closed, func(e edit) amount { return amount(e.Closed.Price) })); err != nil {
			return err
		}
	}
	if len(claims) == 0 {
		return nil
	}
	// An upsert would use up an ID each time that a held price is seen again.
	_, err := tx.Exec(ctx, `
		WITH held AS (
			SELECT listing_id, currency, price, (array_agg(claim ORDER BY place DESC))[1] AS claim, array_agg(upload) AS uploads
			FROM unnest($1::bigint[], $2::text[], $3::bigint[], $4::jsonb[], $5::bigint[]) WITH ORDINALITY
				AS u(listing_id, currency, price, claim, upload, place)
			GROUP BY listing_id, currency, price),
		repeated AS (
			UPDATE price_reviews r SET claim = h.claim, uploads = (h.uploads || r.uploads)[:20] FROM held h
			WHERE (r.listing_id, r.currency, r.price, r.state) = (h.listing_id, h.currency, h.price, 'open'))
		INSERT INTO price_reviews (listing_id, currency, price, claim, uploads) SELECT * FROM held h WHERE NOT EXISTS (
			SELECT FROM price_reviews r WHERE (r.listing_id, r.currency, r.price, r.state) = (h.listing_id, h.currency, h.price, 'open'))`, listings,
		column(claims, func(h *listing.Hold) string { return string(h.Currency) }),
		column(claims, func(h *listing.Hold) amount { return amount(h.Price) }),
		claims,
		column(claims, func(h *listing.Hold) int64 { return h.Upload }))
	return err
}

// PriceReviews returns the open reviews, oldest first.
func (db *DB) PriceReviews(ctx context.Context, limit int) ([]review.Item, error) {
	return db.describeReviews(ctx, `r.state = 'open' ORDER BY r.id LIMIT $1`, limit)
}

// PriceReview returns one review, in any state.
func (db *DB) PriceReview(ctx context.Context, number int64) (review.Item, error) {
	items, err := db.describeReviews(ctx, `r.id = $1::bigint`, number)
	if len(items) == 0 {
		return review.Item{}, orNotFound(cmp.Or(err, pgx.ErrNoRows), "there is no review p%d", number)
	}
	return items[0], nil
}

func (db *DB) describeReviews(ctx context.Context, choice string, arg any) ([]review.Item, error) {
	return collect(ctx, db.pool, func(row pgx.CollectableRow) (review.Item, error) {
		var p review.Price
		var item review.Item
		var accepted offer.Terms
		err := row.Scan(&p.Number, &p.State, &p.Claim, &item.ProductID, &item.Retailer, &item.SKU, &item.Title, &item.URL,
			&accepted.Currency, (*amount)(&accepted.Price))
		return p.Describe(item, accepted), err
	}, `
		SELECT r.id, r.state, r.claim, l.product_id, l.retailer_id, l.sku, d.title, d.url, l.currency, l.price
		FROM price_reviews r JOIN listings l ON l.id = r.listing_id JOIN listing_details d ON d.listing_id = r.listing_id
		WHERE `+choice, arg)
}

// DecidePrice commits an operator's decision on one review, if there is one of that number.
func (db *DB) DecidePrice(ctx context.Context, number int64, accept bool) ([]change.Entry, error) {
	entries, _, err := db.decidePrices(ctx, accept, `id = $1::bigint`, number)
	return entries, err
}

// DecideUploadPrices decides some of the open reviews of an upload's rows, and says how many. The
// caller repeats it until that is none.
func (db *DB) DecideUploadPrices(ctx context.Context, upload int64, accept bool) ([]change.Entry, int, error) {
	return db.decidePrices(ctx, accept, `state = 'open' AND $1 = ANY(uploads) ORDER BY id LIMIT 5000`, upload)
}

func (db *DB) decidePrices(ctx context.Context, accept bool, choice string, arg any) (entries []change.Entry, decided int, err error) {
	entries, err = db.amend(ctx, func(tx *Tx) ([]*listing.Edit, error) {
		reviews, err := collect(ctx, tx, pgx.RowToStructByPos[review.Price],
			`SELECT id, listing_id, state, claim FROM price_reviews WHERE `+choice+` FOR UPDATE`, arg)
		if err != nil {
			return nil, err
		}
		stored, err := tx.ListingsByID(ctx, column(reviews, func(p review.Price) int64 { return p.ListingID }))
		if err != nil {
			return nil, err
		}
		edits := make(map[int64]edit, len(stored))
		for i := range stored {
			edits[stored[i].ID] = &stored[i]
		}
		for i := range reviews {
			if err := reviews[i].Decide(edits[reviews[i].ListingID], accept, time.Now()); err != nil {
				return nil, err
			}
		}
		decided = len(reviews)
		_, err = tx.Exec(ctx, `
			UPDATE price_reviews r SET state = u.state FROM unnest($1::integer[], $2::text[]) AS u(id, state)
			WHERE r.id = u.id AND r.state <> u.state`,
			column(reviews, func(p review.Price) int32 { return p.Number }),
			column(reviews, func(p review.Price) string { return string(p.State) }))
		return slices.Collect(maps.Values(edits)), err
	})
	return entries, decided, err
}
