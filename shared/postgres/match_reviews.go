package postgres

import (
	"cmp"
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"lowtide/shared/change"
	"lowtide/shared/listing"
	"lowtide/shared/match/grouping"
	"lowtide/shared/problem"
)

const placedListings = `
	SELECT l.id, l.product_id, l.retailer_id, l.sku, d.title, d.brand, d.mpn, d.gtin, d.url, d.image_url, ` + placementColumns + `
	FROM listings l JOIN listing_details d ON d.listing_id = l.id LEFT JOIN match_placements p ON p.listing_id = l.id`

// PlacedListings returns a product's listings, oldest first, each with why it is there.
func (db *DB) PlacedListings(ctx context.Context, product int64) ([]grouping.Listing, error) {
	return collect(ctx, db.pool, pgx.RowToStructByPos[grouping.Listing], placedListings+` WHERE l.product_id = $1 ORDER BY l.id`, product)
}

// A review whose two listings have since come together needs no decision.
const matchReviewWaits = `r.decision_id IS NULL
	AND (SELECT product_id FROM listings WHERE id = r.listing_id) <> (SELECT product_id FROM listings WHERE id = r.other_id)`

// MatchReviews returns open reviews, the most useful first. One whose two listings have come
// together in another way is not shown, but would be again if they parted.
func (db *DB) MatchReviews(ctx context.Context, limit int) ([]grouping.Review, error) {
	return db.matchReviews(ctx, `
		WHERE `+matchReviewWaits+`
		ORDER BY r.worth DESC, r.id LIMIT $1`, limit)
}

func (db *DB) matchReviews(ctx context.Context, choice string, arg any) ([]grouping.Review, error) {
	var numbers, ids []int64
	reviews, err := collect(ctx, db.pool, func(row pgx.CollectableRow) (r grouping.Review, err error) {
		var number int64
		err = row.Scan(&number, &r.Listing.ID, &r.Candidate.ID, &r.Score, &r.Reason, &r.DecisionID, &r.State)
		numbers, ids = append(numbers, number), append(ids, r.Listing.ID, r.Candidate.ID)
		return r, err
	}, `
		SELECT r.id, r.listing_id, r.other_id, r.score, r.reason, coalesce(r.decision_id, 0),
			coalesce((SELECT action || 'ed' FROM match_decisions WHERE id = r.decision_id), 'open')
		FROM match_reviews r `+choice, arg)
	if err != nil {
		return nil, err
	}
	listings, err := collect(ctx, db.pool, pgx.RowToStructByPos[grouping.Listing], placedListings+` WHERE l.id = ANY($1)`, ids)
	if err != nil {
		return nil, err
	}
	find := func(id int64) grouping.Listing {
		return listings[slices.IndexFunc(listings, func(l grouping.Listing) bool { return l.ID == id })]
	}
	for i := range reviews {
		r := &reviews[i]
		r.Listing, r.Candidate = find(r.Listing.ID), find(r.Candidate.ID)
		r.Label(numbers[i])
	}
	return reviews, nil
}

// SettleMatchReview accepts or rejects a review; saying the same again changes nothing. The caller
// hands the entries to the relay.
func (db *DB) SettleMatchReview(ctx context.Context, number int64, action grouping.Action) (grouping.Review, []change.Entry, error) {
	entries, err := db.amend(ctx, func(tx *Tx) ([]*listing.Edit, error) { return tx.settleMatchReview(ctx, number, action) })
	if err != nil {
		return grouping.Review{}, nil, err
	}
	reviews, err := db.matchReviews(ctx, `WHERE r.id = $1`, number)
	if len(reviews) == 0 {
		return grouping.Review{}, entries, cmp.Or(err, problem.Gone.Errorf("review m%d has been withdrawn", number))
	}
	return reviews[0], entries, nil
}

func (tx *Tx) settleMatchReview(ctx context.Context, number int64, action grouping.Action) ([]*listing.Edit, error) {
	if err := tx.LockFounding(ctx); err != nil {
		return nil, err
	}
	order := grouping.Order{Action: action}
	var settled grouping.Action
	err := tx.QueryRow(ctx, `
		SELECT listing_id, other_id, coalesce((SELECT action FROM match_decisions WHERE id = decision_id), '')
		FROM match_reviews WHERE id = $1`, number).Scan(&order.Subject, &order.Target, &settled)
	switch {
	case err != nil || settled == action:
		return nil, orNotFound(err, "there is no match review m%d", number)
	case settled != "":
		return nil, problem.Conflict.Errorf("review m%d is already %sed; undo that decision first", number, settled)
	}
	edits, decision, err := tx.decideMatch(ctx, order)
	if err == nil {
		_, err = tx.Exec(ctx, `UPDATE match_reviews SET decision_id = $2 WHERE id = $1`, number, decision.ID)
	}
	return edits, err
}
