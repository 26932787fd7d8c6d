package clickhouse

import (
	"context"
	"fmt"
	"slices"
	"time"

	ch "github.com/ClickHouse/clickhouse-go/v2"

	"lowtide/shared/change"
	"lowtide/shared/history"
	"lowtide/shared/money"
	"lowtide/shared/offer"
)

const historyColumns = `listing_id, version, observed_at, price, shipping, currency, availability, condition`

// The server gathers small inserts and answers once they are stored. It skips a block that it has
// seen; a replay that is cut differently collapses when it is read.
var insertSettings = ch.Settings{
	"async_insert": 1, "wait_for_async_insert": 1, "insert_deduplicate": 1, "async_insert_deduplicate": 1,
	"max_partitions_per_insert_block": 0,
}

// AppendHistory stores changes. Storing one again adds nothing.
func (db *DB) AppendHistory(ctx context.Context, changes []change.Change) error {
	var withdrawn [][]any
	for i := range changes {
		for _, version := range changes[i].Withdraws {
			withdrawn = append(withdrawn, []any{changes[i].ListingID, version, int64(changes[i].Previous.Price.Minor)})
		}
	}
	if err := db.insert(ctx, `withdrawn_prices (listing_id, version, price)`, len(withdrawn), func(i int) []any { return withdrawn[i] }); err != nil {
		return err
	}
	changes = slices.DeleteFunc(changes, func(c change.Change) bool { return c.Kind == change.Moved || c.Kind == change.Withdrawn || c.NoHistory })
	row := make([]any, 0, 8)
	return db.insert(ctx, `price_history (`+historyColumns+`)`, len(changes), func(i int) []any {
		c := &changes[i]
		return append(row, c.ListingID, c.Version, c.ObservedAt, nullable(&c.Price), nullable(&c.Shipping),
			string(c.Currency), string(c.Availability), string(c.Condition))
	})
}

func (db *DB) insert(ctx context.Context, into string, count int, row func(int) []any) error {
	if count == 0 {
		return nil
	}
	batch, err := db.conn.PrepareBatch(ch.Context(ctx, ch.WithSettings(insertSettings)), `INSERT INTO `+into)
	if err != nil {
		return fmt.Errorf("prepare to store history: %w", err)
	}
	defer batch.Close()
	for i := range count {
		if err := batch.Append(row(i)...); err != nil {
			return err
		}
	}
	return batch.Send()
}

// LastListing returns the highest ID that has a history, or zero.
func (db *DB) LastListing(ctx context.Context) (id int64, err error) {
	err = db.conn.QueryRow(ctx, `SELECT max(listing_id) FROM price_history`).Scan(&id)
	return id, err
}

const selectWithdrawn = `(SELECT listing_id, version, price FROM withdrawn_prices WHERE listing_id IN @listings)`

// Reads pick one row of each change themselves, which is quicker than FINAL.
const selectHistory = `
	SELECT ` + historyColumns + ` FROM price_history WHERE listing_id IN @listings
		AND (listing_id, version, ifNull(price, 0)) NOT IN ` + selectWithdrawn + ` AND (listing_id, version, toInt64(0)) NOT IN ` + selectWithdrawn

// HistoryAfter implements history.Store.
func (db *DB) HistoryAfter(ctx context.Context, listings []int64, after history.Position, until time.Time, limit int) ([]change.Change, error) {
	return db.readHistory(ctx, selectHistory+`
		AND (toUnixTimestamp64Micro(observed_at), listing_id, version) > (@at, @listing, @version) AND observed_at < fromUnixTimestamp64Micro(toInt64(@until))
		ORDER BY observed_at, listing_id, version LIMIT 1 BY observed_at, listing_id, version LIMIT @limit SETTINGS max_threads = 1`,
		ch.Named("listings", listings), ch.Named("at", after.Micros), ch.Named("listing", after.Listing), ch.Named("version", after.Version),
		ch.Named("until", until.UnixMicro()), ch.Named("limit", limit))
}

// InForceBefore implements history.Store.
func (db *DB) InForceBefore(ctx context.Context, listings []int64, at time.Time) ([]change.Change, error) {
	return db.readHistory(ctx, selectHistory+`
		AND observed_at < fromUnixTimestamp64Micro(toInt64(@at))
		ORDER BY listing_id, observed_at DESC, version DESC LIMIT 1 BY listing_id SETTINGS max_threads = 1`,
		ch.Named("listings", listings), ch.Named("at", at.UnixMicro()))
}

func (db *DB) readHistory(ctx context.Context, query string, args ...any) ([]change.Change, error) {
	rows, err := db.conn.Query(ctx, query, args...)
	if err != nil {
		return nil, fmt.Errorf("read history: %w", err)
	}
	defer rows.Close()
	var changes []change.Change
	for rows.Next() {
		var c change.Change
		var price, shipping *int64
		var currency, availability, condition string
		if err := rows.Scan(&c.ListingID, &c.Version, &c.ObservedAt, &price, &shipping, &currency, &availability, &condition); err != nil {
			return nil, err
		}
		c.Terms = offer.Terms{
			Currency: money.Currency(currency), Price: maybe(price), Shipping: maybe(shipping),
			Availability: offer.Availability(availability), Condition: offer.Condition(condition),
		}
		changes = append(changes, c)
	}
	return changes, rows.Err()
}

func nullable(amount *money.Maybe) *int64 {
	if !amount.Known {
		return nil
	}
	return (*int64)(&amount.Minor)
}

func maybe(amount *int64) money.Maybe {
	if amount == nil {
		return money.Maybe{}
	}
	return money.Some(money.Minor(*amount))
}
