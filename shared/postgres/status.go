package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"lowtide/shared/crawl"
	"lowtide/shared/status"
	"lowtide/shared/upload"
)

// ChangesSince implements status.Database.
func (db *DB) ChangesSince(ctx context.Context, since time.Time) (count int64, err error) {
	err = db.pool.QueryRow(ctx, `SELECT coalesce(sum(size), 0) FROM change_log WHERE logged_at >= $1`, since).Scan(&count)
	return count, err
}

// UnsentSeconds implements status.Database.
func (db *DB) UnsentSeconds(ctx context.Context) (age int64, err error) {
	err = db.pool.QueryRow(ctx, `SELECT coalesce(floor(extract(epoch FROM now() - min(logged_at))), 0)::bigint FROM change_log WHERE unpublished`).Scan(&age)
	return age, err
}

// FailingSources implements status.Database with the APIs, fetched feeds and scraped shops whose last attempt failed.
func (db *DB) FailingSources(ctx context.Context) ([]status.Trouble, error) {
	failing, err := collect(ctx, db.pool, pgx.RowToStructByPos[status.Trouble], `
		SELECT 'api', retailer_id, id, last_error FROM sources WHERE failures > 0 AND NOT paused
		UNION ALL
		SELECT 'feed', retailer_id, name, fetch_result FROM feeds WHERE source IS NOT NULL AND fetch_result NOT IN ('', $1, $2)
		ORDER BY 2, 1, 3`, upload.FetchUploaded, upload.FetchUnchanged)
	if err != nil {
		return nil, err
	}
	shops, err := db.troubledShops(ctx, false)
	return append(failing, shops...), err
}

// DriftingScrapers implements status.Database.
func (db *DB) DriftingScrapers(ctx context.Context) ([]status.Trouble, error) {
	return db.troubledShops(ctx, true)
}

func (db *DB) troubledShops(ctx context.Context, drifted bool) (troubles []status.Trouble, err error) {
	shops, err := db.CrawlShops(ctx)
	for _, shop := range shops {
		if reason := shop.Trouble(); reason != "" && drifted == (shop.LastRun.Outcome == crawl.Drift) {
			troubles = append(troubles, status.Trouble{Kind: "scrape", Retailer: shop.Retailer, Name: "crawler", Reason: reason})
		}
	}
	return troubles, err
}

// WaitingReviews implements status.Database.
func (db *DB) WaitingReviews(ctx context.Context) (waiting status.Reviews, err error) {
	err = db.pool.QueryRow(ctx, `
		SELECT (SELECT count(*) FROM price_reviews WHERE state = 'open'),
			(SELECT count(*) FROM match_reviews r WHERE `+matchReviewWaits+`),
			(SELECT count(*) FROM uploads WHERE state = 'waiting')`).Scan(&waiting.Prices, &waiting.Matches, &waiting.Uploads)
	return waiting, err
}
