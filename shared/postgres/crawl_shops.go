package postgres

import (
	"cmp"
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"lowtide/shared/crawl"
	"lowtide/shared/problem"
)

// runAsJSON is the crawl.Run of the row r.
const runAsJSON = `r.counts || jsonb_build_object('id', r.id::text, 'retailer', r.retailer_id, 'category', r.category,
	'outcome', r.outcome, 'problem', r.problem, 'started_at', r.started_at, 'ended_at', r.ended_at)`

// stopRun ends the open run of the shop $1. Its worker finds that its claim is void.
const stopRun = `UPDATE crawl_runs SET outcome = 'stopped', ended_at = now(), problem = 'the shop was paused or changed' WHERE retailer_id = $1 AND ended_at IS NULL`

const notCrawled = "retailer %q is not set up for scraping; describe it with `lowtide scrape add FILE`"

// CrawlShops returns the shops that are crawled, by retailer.
func (db *DB) CrawlShops(ctx context.Context) ([]crawl.Status, error) { return db.crawlShops(ctx, "") }

// CrawlShop returns one, or a NotFound problem.
func (db *DB) CrawlShop(ctx context.Context, retailer string) (crawl.Status, error) {
	shops, err := db.crawlShops(ctx, retailer)
	if len(shops) == 0 {
		return crawl.Status{}, cmp.Or(err, problem.NotFound.Errorf(notCrawled, retailer))
	}
	return shops[0], nil
}

func (db *DB) crawlShops(ctx context.Context, only string) ([]crawl.Status, error) {
	return collect(ctx, db.pool, func(row pgx.CollectableRow) (s crawl.Status, err error) {
		err = row.Scan(&s.Definition, &s.RecordedAt, &s.Paused, &s.NextRunAt, &s.Running, &s.LastRun)
		return s, err
	}, `
		SELECT definition, recorded_at, paused, next_run_at,
			(SELECT `+runAsJSON+` FROM crawl_runs r WHERE r.retailer_id = s.retailer_id AND ended_at IS NULL),
			(SELECT `+runAsJSON+` FROM crawl_runs r WHERE r.retailer_id = s.retailer_id AND ended_at IS NOT NULL
				ORDER BY category <> '' AND outcome = 'done', id DESC LIMIT 1)
		FROM crawl_shops s WHERE $1 IN ('', retailer_id) ORDER BY retailer_id`, only)
}

// SaveCrawlShop adds or replaces a shop, and makes it due. Its pages
// are read afresh, since the selectors may be new.
func (db *DB) SaveCrawlShop(ctx context.Context, d *crawl.Definition) error {
	var writes pgx.Batch
	writes.Queue(`
		INSERT INTO crawl_shops AS s (retailer_id, definition) VALUES ($1, $2)
		ON CONFLICT (retailer_id) DO UPDATE SET definition = $2, recorded_at = now(), next_run_at = now(),
			claim = s.claim + 1, claimed_until = '-infinity', task = ''`, d.Retailer, d)
	writes.Queue(stopRun, d.Retailer)
	writes.Queue(`DELETE FROM crawl_pages WHERE retailer_id = $1`, d.Retailer)
	return orInvalidText(db.pool.SendBatch(ctx, &writes).Close())
}

// PauseCrawlShop stops a shop's crawling at once, or lets it go on.
func (db *DB) PauseCrawlShop(ctx context.Context, retailer string, paused bool) (crawl.Status, error) {
	var writes pgx.Batch
	writes.Queue(`UPDATE crawl_shops SET paused = $2 WHERE retailer_id = $1`, retailer, paused)
	if paused {
		writes.Queue(`UPDATE crawl_shops SET claim = claim + 1, claimed_until = '-infinity', task = '' WHERE retailer_id = $1`, retailer)
		writes.Queue(stopRun, retailer)
	}
	if err := db.pool.SendBatch(ctx, &writes).Close(); err != nil {
		return crawl.Status{}, err
	}
	return db.CrawlShop(ctx, retailer)
}

// RemoveCrawlShop forgets a shop's definition, runs and pages. Its listings stay, and go stale.
func (db *DB) RemoveCrawlShop(ctx context.Context, retailer string) (crawl.Status, error) {
	status, err := db.CrawlShop(ctx, retailer)
	if err == nil {
		_, err = db.pool.Exec(ctx, `DELETE FROM crawl_shops WHERE retailer_id = $1`, retailer)
	}
	return status, err
}

// StartCrawls starts a run now at a shop, or at all that are not paused, and returns the runs. With
// a category, only categories like it are crawled. A shop that has a run open keeps that one.
func (db *DB) StartCrawls(ctx context.Context, retailer, category string) ([]crawl.Run, error) {
	shops, err := db.crawlShops(ctx, retailer)
	if err != nil {
		return nil, err
	}
	chosen, err := crawl.Choose(shops, retailer, category)
	if len(shops) == 0 && retailer != "" {
		err = problem.NotFound.Errorf(notCrawled, retailer)
	}
	if err != nil {
		return nil, err
	}
	// Locking the shops keeps a run that is just ending from being taken for the open one.
	runs, err := collect(ctx, db.pool, pgx.RowTo[crawl.Run], `
		INSERT INTO crawl_runs AS r (retailer_id, category)
		SELECT retailer_id, $2 FROM crawl_shops WHERE retailer_id = ANY($1) AND NOT paused ORDER BY retailer_id FOR NO KEY UPDATE
		ON CONFLICT (retailer_id) WHERE ended_at IS NULL DO UPDATE SET category = r.category
		RETURNING `+runAsJSON, chosen, category)
	slices.SortFunc(runs, func(a, b crawl.Run) int { return cmp.Compare(a.Retailer, b.Retailer) })
	return runs, err
}

// CrawlRun returns a run, or a NotFound problem.
func (db *DB) CrawlRun(ctx context.Context, id int64) (run crawl.Run, err error) {
	err = db.pool.QueryRow(ctx, `SELECT `+runAsJSON+` FROM crawl_runs r WHERE id = $1`, id).Scan(&run)
	return run, orNotFound(err, "there is no crawl %d", id)
}
