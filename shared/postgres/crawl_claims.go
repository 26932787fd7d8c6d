package postgres

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"lowtide/shared/crawl"
)

// claimColumns are those of a shop s and its open run r.
const claimColumns = `s.definition, s.claim, s.setbacks, s.task, r.strain, ` + runAsJSON

func scanCrawlClaim(row pgx.CollectableRow) (c crawl.Claim, err error) {
	err = row.Scan(&c.Definition, &c.Token, &c.Setbacks, &c.Task, &c.Strain, &c.Run)
	return c, err
}

// ClaimCrawls implements crawl.Store.
func (db *DB) ClaimCrawls(ctx context.Context, limit int) ([]crawl.Claim, error) {
	return collect(ctx, db.pool, scanCrawlClaim, `
		WITH claimed AS (
			UPDATE crawl_shops SET claim = claim + 1, claimed_until = now() + $2::interval
			WHERE retailer_id = ANY(ARRAY(
				SELECT retailer_id FROM crawl_shops s WHERE NOT paused AND claimed_until < now()
					AND (next_run_at <= now() OR EXISTS (SELECT FROM crawl_runs WHERE retailer_id = s.retailer_id AND ended_at IS NULL))
				ORDER BY claimed_until LIMIT $1 FOR NO KEY UPDATE SKIP LOCKED))
			RETURNING *),
		opened AS (
			INSERT INTO crawl_runs AS r (retailer_id) SELECT retailer_id FROM claimed
			ON CONFLICT (retailer_id) WHERE ended_at IS NULL DO UPDATE SET category = r.category RETURNING *)
		SELECT `+claimColumns+` FROM claimed s JOIN opened r USING (retailer_id)`, limit, crawl.Lease)
}

// changeShop changes a shop if the claim on it holds. Its own parameters start at $3.
func changeShop(ctx context.Context, q querier, claim *crawl.Claim, assignments string, args ...any) error {
	tag, err := q.Exec(ctx, `UPDATE crawl_shops SET `+assignments+` WHERE retailer_id = $1 AND claim = $2`, append([]any{claim.Retailer, claim.Token}, args...)...)
	if err == nil && tag.RowsAffected() == 0 {
		return crawl.ErrClaimLost
	}
	return err
}

// underCrawl commits some work, and the run as the claim then has it, if the claim holds.
func (db *DB) underCrawl(ctx context.Context, claim *crawl.Claim, work func(pgx.Tx) error) error {
	return pgx.BeginFunc(ctx, db.pool, func(tx pgx.Tx) error {
		if err := changeShop(ctx, tx, claim, `claim = claim`); err != nil {
			return err
		}
		if err := work(tx); err != nil {
			return err
		}
		run := &claim.Run
		_, err := tx.Exec(ctx, `
			UPDATE crawl_runs SET counts = $2, strain = $3, problem = $4, outcome = $5, ended_at = CASE WHEN $5 <> 'running' THEN now() END WHERE id = $1`,
			run.ID, run.Counts, claim.Strain, run.Problem, string(run.Outcome))
		return err
	})
}

// RenewCrawl implements crawl.Store.
func (db *DB) RenewCrawl(ctx context.Context, claim *crawl.Claim) error {
	return changeShop(ctx, db.pool, claim, `claimed_until = now() + $3::interval`, crawl.Lease)
}

// ReleaseCrawl implements crawl.Store.
func (db *DB) ReleaseCrawl(ctx context.Context, claim *crawl.Claim, pause time.Duration) error {
	return pgx.BeginFunc(ctx, db.pool, func(tx pgx.Tx) error {
		if err := changeShop(ctx, tx, claim, `claim = claim + 1, task = '', claimed_until = now() + $3::interval`, pause); err != nil {
			return err
		}
		_, err := tx.Exec(ctx, `UPDATE crawl_runs SET strain = $2, problem = $3 WHERE id = $1`, claim.Run.ID, claim.Strain, claim.Run.Problem)
		return err
	})
}

// EndCrawl implements crawl.Store. A run of some categories moves the shop's schedule only to back off.
func (db *DB) EndCrawl(ctx context.Context, claim *crawl.Claim, setbacks int, rest time.Duration) error {
	return db.underCrawl(ctx, claim, func(tx pgx.Tx) error {
		return changeShop(ctx, tx, claim, `claim = claim + 1, task = '', claimed_until = '-infinity', setbacks = $3,
			next_run_at = CASE WHEN $5 THEN now() + $4::interval WHEN $6 THEN greatest(next_run_at, now() + $4::interval) ELSE next_run_at END`,
			setbacks, rest, claim.Run.Category == "", claim.Run.Outcome == crawl.Blocked)
	})
}

// EarlierFinds implements crawl.Store.
func (db *DB) EarlierFinds(ctx context.Context, claim *crawl.Claim) ([]int, error) {
	return collect(ctx, db.pool, pgx.RowTo[int], `
		SELECT found FROM crawl_runs, LATERAL (SELECT (counts->>'sent')::integer + (counts->>'covered')::integer + (counts->>'found_before')::integer AS found) f
		WHERE retailer_id = $1 AND scope = (SELECT scope FROM crawl_runs WHERE id = $2) AND outcome IN ('done', 'drift') AND found > 0
			AND counts->>'left_out' = '0'
		ORDER BY id DESC LIMIT 7`, claim.Retailer, claim.Run.ID)
}

// unnamedTask stands for a task between the handing over and its launch.
const unnamedTask = "starting"

// HandOver implements crawl.Store.
func (db *DB) HandOver(ctx context.Context, claim *crawl.Claim, wait time.Duration, maxTasks int) error {
	return db.oneAtATime(ctx, "browser tasks", func(tx pgx.Tx) error {
		var running int
		if err := tx.QueryRow(ctx, `SELECT count(*) FROM crawl_shops WHERE task <> ''`).Scan(&running); err != nil {
			return err
		}
		if running >= maxTasks {
			return crawl.ErrNoRoom
		}
		return changeShop(ctx, tx, claim, `task = $3, claimed_until = now() + $4::interval`, unnamedTask, wait)
	})
}

// NameTask implements crawl.Store. The task may have taken the run over already, or even given it back.
func (db *DB) NameTask(ctx context.Context, claim *crawl.Claim, task string) error {
	_, err := db.pool.Exec(ctx, `UPDATE crawl_shops SET task = $3 WHERE retailer_id = $1 AND claim - $2 IN (0, 1) AND task <> ''`, claim.Retailer, claim.Token, task)
	return err
}

// TakeOver implements crawl.Store.
func (db *DB) TakeOver(ctx context.Context, retailer string, token int64) (*crawl.Claim, error) {
	rows, _ := db.pool.Query(ctx, `
		UPDATE crawl_shops s SET claim = claim + 1, claimed_until = now() + $3::interval FROM crawl_runs r
		WHERE s.retailer_id = $1 AND claim = $2 AND task <> '' AND r.retailer_id = $1 AND r.ended_at IS NULL
		RETURNING `+claimColumns, retailer, token, crawl.Lease)
	claim, err := pgx.CollectOneRow(rows, scanCrawlClaim)
	if errors.Is(err, pgx.ErrNoRows) {
		err = crawl.ErrClaimLost
	}
	return &claim, err
}

// CrawlTasks implements crawl.Store.
func (db *DB) CrawlTasks(ctx context.Context) ([]crawl.Task, error) {
	return collect(ctx, db.pool, pgx.RowToStructByPos[crawl.Task], `SELECT retailer_id, task FROM crawl_shops WHERE task NOT IN ('', $1)`, unnamedTask)
}

// ExpireTask implements crawl.Store.
func (db *DB) ExpireTask(ctx context.Context, task crawl.Task) error {
	_, err := db.pool.Exec(ctx, `UPDATE crawl_shops SET claimed_until = '-infinity' WHERE retailer_id = $1 AND task = $2`, task.Retailer, task.ID)
	return err
}
