package postgres

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"lowtide/shared/upload"
)

// FetchedFeeds returns every retailer's feeds that are fetched from an address.
func (db *DB) FetchedFeeds(ctx context.Context) (fetched []upload.Feed, err error) {
	retailers, err := collect(ctx, db.pool, pgx.RowTo[string], `SELECT DISTINCT retailer_id FROM feeds WHERE source IS NOT NULL ORDER BY 1`)
	for _, retailer := range retailers {
		feeds, err := db.Feeds(ctx, retailer)
		if err != nil {
			return nil, err
		}
		fetched = append(fetched, slices.DeleteFunc(feeds, func(f upload.Feed) bool { return f.Fetch == nil })...)
	}
	return fetched, err
}
