package postgres

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
)

// browserRights are what crawl.RenderBatch needs. It runs shops' scripts, so it reads nothing of
// shoppers or keys, and changes neither a listing nor what a shop's definition says to fetch.
var browserRights = []string{
	`SELECT ON retailers, listings, listing_details`,
	`SELECT, UPDATE (claim, claimed_until, task, setbacks, next_run_at) ON crawl_shops`,
	`SELECT, UPDATE (counts, strain, problem, outcome, ended_at) ON crawl_runs`,
	`SELECT, INSERT, UPDATE ON crawl_pages, crawl_skus, robots_files`,
	`INSERT (key) ON crawl_evidence`,
	`SELECT (digest, host, due_at), UPDATE (due_at) ON links`,
	`SELECT (host, due_at), INSERT (host, due_at), UPDATE (due_at) ON link_hosts`,
}

// AdmitBrowser makes the Chromium task's role, or brings its password and its rights up to date.
func (db *DB) AdmitBrowser(ctx context.Context, user, password string) error {
	role := pgx.Identifier{user}.Sanitize()
	return pgx.BeginFunc(ctx, db.pool, func(tx pgx.Tx) error {
		// These statements take no parameters, so the server does the quoting.
		var script string
		err := tx.QueryRow(ctx, `
			SELECT format('%s ROLE %I LOGIN PASSWORD %L; REVOKE ALL ON ALL TABLES IN SCHEMA %I FROM %2$I;',
				CASE WHEN EXISTS (SELECT FROM pg_roles WHERE rolname = $1::text) THEN 'ALTER' ELSE 'CREATE' END,
				$1::text, $2::text, current_schema())`, user, password).Scan(&script)
		if err != nil {
			return err
		}
		for _, rights := range browserRights {
			script += fmt.Sprintf(`GRANT %s TO %s;`, rights, role)
		}
		_, err = tx.Exec(ctx, script)
		return err
	})
}
