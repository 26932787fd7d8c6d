package clickhouse

import (
	"context"
	"time"

	ch "github.com/ClickHouse/clickhouse-go/v2"

	"lowtide/shared/change"
)

// HistoryOutline implements history.Store. Each row runs three times: to be the last of its grain,
// the cheapest of its grain, and the first of all.
func (db *DB) HistoryOutline(ctx context.Context, listings []int64, from, to time.Time, grains int) ([]change.Change, error) {
	return db.readHistory(ctx, `
		SELECT `+historyColumns+` FROM (
			SELECT *, toUnixTimestamp64Micro(observed_at) AS at, greatest(min(at) OVER (), @from) AS start,
				greatest(intDiv(@to - start, @grains), 1) AS grain
			FROM (`+selectHistory+`))
		ARRAY JOIN [0, 1, 2] AS race
		ORDER BY multiIf(race = 2, at, race = 1 AND availability NOT IN ('out_of_stock', 'delisted'), price, NULL), at DESC, version DESC
		LIMIT 1 BY listing_id, race, if(race = 2, 0, intDiv(greatest(at - start + grain, 0), grain))
		SETTINGS max_threads = 1`,
		ch.Named("listings", listings), ch.Named("from", from.UnixMicro()), ch.Named("to", to.UnixMicro()), ch.Named("grains", grains))
}
