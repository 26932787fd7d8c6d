package postgres

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"lowtide/shared/problem"
	"lowtide/shared/upload"
)

// Feeds implements upload.Store.
func (db *DB) Feeds(ctx context.Context, retailer string) ([]upload.Feed, error) {
	feeds, err := collect(ctx, db.pool, func(row pgx.CollectableRow) (f upload.Feed, err error) {
		var source *upload.Source
		var status upload.FetchStatus
		err = row.Scan(&f.Retailer, &f.Name, &f.Partial, &f.Mapping, &source, &status.FetchedAt, &status.NextAt, &status.Result)
		if source != nil {
			status.Site, status.Every, f.Fetch = source.Site(), source.Interval().String(), &status
		}
		return f, err
	}, `
		SELECT retailer_id, name, partial, mapping, source, fetched_at, fetch_at, fetch_result FROM feeds
		WHERE retailer_id = $1 ORDER BY name <> $2, name`, retailer, upload.DefaultFeed)
	if len(feeds) == 0 || feeds[0].Name != upload.DefaultFeed {
		feeds = slices.Insert(feeds, 0, upload.Feed{Retailer: retailer, Name: upload.DefaultFeed})
	}
	return feeds, err
}

// Feed returns one, or a NotFound problem.
func (db *DB) Feed(ctx context.Context, retailer, name string) (upload.Feed, error) {
	feeds, err := db.Feeds(ctx, retailer)
	if err != nil {
		return upload.Feed{}, err
	}
	if at := slices.IndexFunc(feeds, func(f upload.Feed) bool { return f.Name == name }); at >= 0 {
		return feeds[at], nil
	}
	return upload.Feed{}, problem.NotFound.Errorf("retailer %q has no feed %.80q; add it with `lowtide feed set`", retailer, name)
}

// SaveFeed implements upload.Store. Files that the change bears on are then fetched afresh.
func (db *DB) SaveFeed(ctx context.Context, retailer, name string, settings upload.Settings) error {
	var batch pgx.Batch
	batch.Queue(`INSERT INTO feeds (retailer_id, name) VALUES ($1, $2) ON CONFLICT DO NOTHING`, retailer, name)
	set := func(assignment string, value any) {
		batch.Queue(`UPDATE feeds SET `+assignment+` WHERE retailer_id = $1 AND name = $2`, retailer, name, value)
	}
	if settings.Partial != nil {
		set(`partial = $3`, *settings.Partial)
	}
	if settings.Mapping != nil {
		set(`mapping = $3`, settings.Mapping)
	}
	if source := settings.Fetch; source != nil {
		if source.URL == "" {
			source = nil
		}
		set(`source = $3, fetched_at = NULL, fetch_result = ''`, source)
	}
	batch.Queue(`
		UPDATE feeds SET revision = revision + 1, copy = '{}', fetch_at = now()
		WHERE retailer_id = $1 AND (name = $2 OR $3 AND mapping IS NULL)`, retailer, name, name == upload.DefaultFeed && settings.Mapping != nil)
	return db.pool.SendBatch(ctx, &batch).Close()
}

// RemoveFeed implements upload.Store.
func (db *DB) RemoveFeed(ctx context.Context, retailer, name string) error {
	return db.oneAtATime(ctx, "ledger "+retailer, func(tx pgx.Tx) error {
		_, err := tx.Exec(ctx, `
			WITH removed AS (DELETE FROM feeds WHERE retailer_id = $1 AND name = $2)
			DELETE FROM upload_rolls USING uploads WHERE id = upload_id AND retailer_id = $1 AND feed = $2`, retailer, name)
		return err
	})
}

// FetchSoon makes a feed's fetch due.
func (db *DB) FetchSoon(ctx context.Context, retailer, name string) error {
	tag, err := db.pool.Exec(ctx, `
		UPDATE feeds SET fetch_at = now(), revision = revision + 1 WHERE retailer_id = $1 AND name = $2 AND source IS NOT NULL`, retailer, name)
	if err == nil && tag.RowsAffected() == 0 {
		return problem.NotFound.Errorf("the feed %.80q has no address; give it one with `lowtide feed set --url`", name)
	}
	return err
}

// ClaimDueFetches implements upload.Store. A fetch that never reports is due again after the claim.
func (db *DB) ClaimDueFetches(ctx context.Context) ([]int64, error) {
	return collect(ctx, db.pool, pgx.RowTo[int64], `
		UPDATE feeds SET fetch_at = now() + interval '15 minutes' WHERE source IS NOT NULL AND fetch_at <= now() RETURNING id`)
}

// Fetch implements upload.Store.
func (db *DB) Fetch(ctx context.Context, id int64) (upload.Fetch, error) {
	f := upload.Fetch{ID: id}
	err := db.pool.QueryRow(ctx, `SELECT revision, retailer_id, name, source, copy FROM feeds WHERE id = $1 AND source IS NOT NULL`, id).
		Scan(&f.Revision, &f.Feed.Retailer, &f.Feed.Name, &f.Source, &f.Copy)
	return f, orNotFound(err, "feed %d is not fetched", id)
}

// SaveFetch implements upload.Store.
func (db *DB) SaveFetch(ctx context.Context, f upload.Fetch, result string, next time.Duration) error {
	_, err := db.pool.Exec(ctx, `
		UPDATE feeds SET copy = $3, fetch_result = $4, fetched_at = now(), fetch_at = now() + $5::interval WHERE id = $1 AND revision = $2`,
		f.ID, f.Revision, f.Copy, result, next)
	return err
}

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
