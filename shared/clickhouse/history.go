package clickhouse

import (
	"context"
	"fmt"
	"slices"

	ch "github.com/ClickHouse/clickhouse-go/v2"

	"lowtide/shared/change"
	"lowtide/shared/money"
	"lowtide/shared/offer"
)

const historyColumns = `listing_id, version, observed_at, price, shipping, currency, availability, condition`

// The server gathers small inserts and answers once they are stored. It skips a block that it has
// seen; a replay that is cut differently collapses under FINAL.
var insertSettings = ch.Settings{
	"async_insert": 1, "wait_for_async_insert": 1, "insert_deduplicate": 1, "async_insert_deduplicate": 1,
	"max_partitions_per_insert_block": 0,
}

// AppendHistory stores changes. Storing one again adds nothing.
func (db *DB) AppendHistory(ctx context.Context, changes []change.Change) error {
	changes = slices.DeleteFunc(changes, func(c change.Change) bool { return c.Kind == change.Moved })
	if len(changes) == 0 {
		return nil
	}
	batch, err := db.conn.PrepareBatch(ch.Context(ctx, ch.WithSettings(insertSettings)), `INSERT INTO price_history (`+historyColumns+`)`)
	if err != nil {
		return fmt.Errorf("prepare to store history: %w", err)
	}
	defer batch.Close()
	for i := range changes {
		c := &changes[i]
		if err := batch.Append(c.ListingID, c.Version, c.ObservedAt, nullable(&c.Price), nullable(&c.Shipping),
			string(c.Currency), string(c.Availability), string(c.Condition)); err != nil {
			return err
		}
	}
	return batch.Send()
}

// History returns the changes of some listings, oldest first.
func (db *DB) History(ctx context.Context, listings []int64) ([]change.Change, error) {
	rows, err := db.conn.Query(ctx, `
		SELECT `+historyColumns+` FROM price_history FINAL WHERE listing_id IN ? ORDER BY observed_at, listing_id, version`, listings)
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
