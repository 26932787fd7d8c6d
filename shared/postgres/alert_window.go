package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"lowtide/shared/alert"
	"lowtide/shared/change"
)

// MarkChanged makes due each changed product that has an alert which the change could fire or re-arm.
// Moves are due in any case, since a window may be bringing alerts to them.
func (db *DB) MarkChanged(ctx context.Context, changes []change.Change) error {
	lows, moves := alert.Sift(changes)
	return db.inTx(ctx, func(tx *Tx) error {
		if _, err := tx.Exec(ctx, `
			INSERT INTO due_products
			SELECT c.product_id, false FROM unnest($1::bigint[], $2::bigint[]) AS c(product_id, price),
			LATERAL (SELECT FROM alerts a WHERE a.product_id = c.product_id AND a.active AND a.target_price >= c.price LIMIT 1) reached
			UNION ALL
			SELECT DISTINCT product_id, false FROM alerts WHERE told_listing <> 0 AND product_id = ANY($1)`,
			column(lows, func(l alert.Low) int64 { return l.ProductID }),
			column(lows, func(l alert.Low) int64 { return int64(l.Price) })); err != nil {
			return err
		}
		return tx.MarkDue(ctx, moves)
	})
}

// CloseAlertWindow closes a window of that length, unless it is still open or another caller is closing it.
func (db *DB) CloseAlertWindow(ctx context.Context, length time.Duration) error {
	return db.inTx(ctx, func(tx *Tx) error {
		claimed, err := tx.Exec(ctx, `
			UPDATE alert_window SET closed_at = now()
			WHERE EXISTS (SELECT FROM alert_window WHERE closed_at <= now() - $1::interval FOR UPDATE SKIP LOCKED)`, length)
		if err != nil || claimed.RowsAffected() == 0 {
			return err
		}
		return alert.CloseWindow(ctx, tx, length)
	})
}

// TakeDue implements alert.Tx.
func (tx *Tx) TakeDue(ctx context.Context, limit int) ([]alert.Due, error) {
	return collect(ctx, tx, pgx.RowToStructByPos[alert.Due], `
		DELETE FROM due_products WHERE ctid = ANY(ARRAY(SELECT ctid FROM due_products LIMIT $1)) RETURNING product_id, moved`, limit)
}

// MarkDue implements alert.Tx.
func (tx *Tx) MarkDue(ctx context.Context, due []alert.Due) error {
	if len(due) == 0 {
		return nil
	}
	_, err := tx.Exec(ctx, `INSERT INTO due_products SELECT DISTINCT * FROM unnest($1::bigint[], $2::boolean[])`,
		column(due, func(d alert.Due) int64 { return d.ProductID }), column(due, func(d alert.Due) bool { return d.Moved }))
	return err
}

// FollowListings implements alert.Tx. A listing that has never had a price moves without a change,
// so its product is returned each time, and stays due.
func (tx *Tx) FollowListings(ctx context.Context, products []int64) ([]int64, error) {
	return collect(ctx, tx, pgx.RowTo[int64], `
		UPDATE alerts a SET product_id = l.product_id FROM listings l
		WHERE a.product_id = ANY($1) AND l.id = a.listing_id AND (l.product_id <> a.product_id OR l.version = 0)
		RETURNING a.product_id`, products)
}

// AlertsInReach implements alert.Tx. It leaves out an alert whose listing has just left the product,
// since the record of that move is on its way.
func (tx *Tx) AlertsInReach(ctx context.Context, products []int64) ([]alert.Alert, error) {
	return collect(ctx, tx, scanAlert, `
		SELECT `+alertColumns+` FROM (
			SELECT a.id FROM (
				SELECT product_id, currency, min(price) AS price FROM listings
				WHERE product_id = ANY($1) AND availability = 'in_stock' GROUP BY product_id, currency
			) low
			JOIN alerts a ON a.product_id = low.product_id AND a.active AND a.target_price >= low.price AND a.currency = low.currency
			UNION
			SELECT id FROM alerts WHERE told_listing <> 0 AND product_id = ANY($1)
		) reached JOIN alerts a USING (id)
		WHERE a.product_id = (SELECT product_id FROM listings WHERE id = a.listing_id)
		ORDER BY a.id FOR NO KEY UPDATE OF a`, products)
}

// AlertOffers implements alert.Tx.
func (tx *Tx) AlertOffers(ctx context.Context, products []int64) (map[int64][]alert.Offer, error) {
	return alertOffers(ctx, tx, products)
}

// AlertOffers returns a product's offers.
func (db *DB) AlertOffers(ctx context.Context, product int64) ([]alert.Offer, error) {
	offers, err := alertOffers(ctx, db.pool, []int64{product})
	return offers[product], err
}

// alertOffers has an offer whose link is dead as one under review: it fires nothing, and keeps its product due.
func alertOffers(ctx context.Context, q querier, products []int64) (map[int64][]alert.Offer, error) {
	rows, _ := q.Query(ctx, `
		SELECT l.product_id, coalesce(p.title, ''), l.id, l.retailer_id, d.title, d.url, l.currency, l.price, l.shipping,
			l.availability, l.condition, l.seen_at, l.stale_at, l.hold IS NOT NULL OR `+linkIsDead+`, l.version, l.trail
		FROM listings l JOIN listing_details d ON d.listing_id = l.id LEFT JOIN products p ON p.id = l.product_id
		WHERE l.product_id = ANY($1) AND l.version > 0
			AND NOT EXISTS (SELECT FROM retailer_policies WHERE retailer_id = l.retailer_id AND no_alerts)`, products)
	var product int64
	var o alert.Offer
	offers := make(map[int64][]alert.Offer, len(products))
	_, err := pgx.ForEachRow(rows, []any{
		&product, &o.ProductTitle, &o.ID, &o.Retailer, &o.Title, &o.URL, (*string)(&o.Currency), (*amount)(&o.Price), (*amount)(&o.Shipping),
		(*string)(&o.Availability), (*string)(&o.Condition), &o.SeenAt, &o.StaleAt, &o.UnderReview, &o.Version, (*[]byte)(&o.Trail),
	}, func() error {
		offers[product] = append(offers[product], o)
		return nil
	})
	return offers, err
}

// UnheldVersions implements alert.Tx.
func (tx *Tx) UnheldVersions(ctx context.Context, listings []int64) (map[int64]int32, error) {
	rows, _ := tx.Query(ctx, `SELECT id, version FROM listings WHERE id = ANY($1) AND hold IS NULL`, listings)
	var id int64
	var version int32
	versions := make(map[int64]int32, len(listings))
	_, err := pgx.ForEachRow(rows, []any{&id, &version}, func() error {
		versions[id] = version
		return nil
	})
	return versions, err
}

// SaveAlerts implements alert.Tx.
func (tx *Tx) SaveAlerts(ctx context.Context, alerts []*alert.Alert) error {
	if len(alerts) == 0 {
		return nil
	}
	_, err := tx.Exec(ctx, `
		UPDATE alerts a SET state = n.state, told_listing = n.told_listing, told_price = n.told_price, fired_at = n.fired_at
		FROM unnest($1::bigint[], $2::text[], $3::bigint[], $4::bigint[], $5::timestamptz[]) AS n(id, state, told_listing, told_price, fired_at)
		WHERE a.id = n.id`,
		column(alerts, func(a *alert.Alert) int64 { return a.ID }),
		column(alerts, func(a *alert.Alert) string { return string(a.State) }),
		column(alerts, func(a *alert.Alert) int64 { return a.ToldListing }),
		column(alerts, func(a *alert.Alert) amount { return amount(a.ToldPrice) }),
		column(alerts, func(a *alert.Alert) *time.Time { return a.FiredAt }))
	return err
}
