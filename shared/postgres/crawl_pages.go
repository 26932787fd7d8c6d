package postgres

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"lowtide/shared/crawl"
	"lowtide/shared/offer"
)

// QueueLeads implements crawl.Store.
func (db *DB) QueueLeads(ctx context.Context, claim *crawl.Claim, leads []crawl.Lead) error {
	var scope offer.Page
	for _, lead := range leads {
		scope += offer.PageOf(lead.URL)
	}
	return db.underCrawl(ctx, claim, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, `UPDATE crawl_runs SET scope = $2 WHERE id = $1`, claim.Run.ID, int64(scope)); err != nil {
			return err
		}
		return queueLeads(ctx, tx, claim, leads)
	})
}

// queueLeads adds the pages that the run does not have, as far as it has room. Lists come first and
// then the products that have waited longest, so runs that are cut short still get to them all.
func queueLeads(ctx context.Context, tx pgx.Tx, claim *crawl.Claim, leads []crawl.Lead) error {
	if len(leads) == 0 {
		return nil
	}
	var fresh, queued int
	err := tx.QueryRow(ctx, `
		WITH fresh AS (
			SELECT DISTINCT ON (kind, page) * FROM unnest($3::text[], $4::bigint[], $5::text[], $6::bytea[]) WITH ORDINALITY AS u(kind, page, state, lead, place)
			WHERE (SELECT run_id FROM crawl_pages p WHERE p.retailer_id = $1 AND p.kind = u.kind AND p.page = u.page) IS DISTINCT FROM $2
			ORDER BY kind, page, place),
		queued AS (
			INSERT INTO crawl_pages AS p (retailer_id, run_id, kind, page, state, lead, turn)
			SELECT $1, $2, kind, page, state, lead, timestamptz 'epoch' + place * interval '1 ms' - array_position('{product,sitemap,category}', kind) * interval '1 day'
			FROM fresh ORDER BY place LIMIT $7
			ON CONFLICT (retailer_id, kind, page) DO UPDATE SET run_id = $2, lead = excluded.lead, attempts = 0, takes = 0, sent = NULL,
				state = CASE WHEN p.rendered THEN 'browser' ELSE excluded.state END,
				turn = CASE p.kind WHEN 'product' THEN p.tried_at ELSE excluded.turn END
			RETURNING 1)
		SELECT (SELECT count(*) FROM fresh), (SELECT count(*) FROM queued)`, claim.Retailer, claim.Run.ID,
		column(leads, func(l crawl.Lead) string { return string(l.Kind) }),
		column(leads, func(l crawl.Lead) int64 { return int64(offer.PageOf(l.URL)) }),
		column(leads, func(l crawl.Lead) string { return string(l.State) }),
		column(leads, asJSON), claim.MaxPages-claim.Run.Queued).Scan(&fresh, &queued)
	claim.Run.Queued += queued
	claim.Run.LeftOut += fresh - queued
	return err
}

// asJSON is for bytea, since jsonb refuses some of the characters that a page can hold.
func asJSON[T crawl.Lead | crawl.Memory](value T) []byte {
	encoded, _ := json.Marshal(value)
	return encoded
}

// TakePage implements crawl.Store.
func (db *DB) TakePage(ctx context.Context, claim *crawl.Claim, state crawl.State) (*crawl.Page, error) {
	var page crawl.Page
	var lead, memory []byte
	err := db.pool.QueryRow(ctx, `
		UPDATE crawl_pages SET turn = clock_timestamp(), tried_at = now(), takes = takes + 1
		WHERE ctid = (SELECT ctid FROM crawl_pages WHERE run_id = $1 AND state = $2 AND state <> 'finished' ORDER BY turn LIMIT 1 FOR UPDATE)
		RETURNING lead, memory, attempts, takes`, claim.Run.ID, string(state)).Scan(&lead, &memory, &page.Attempts, &page.Takes)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, crawl.ErrNoPage
	}
	if err != nil {
		return nil, err
	}
	return &page, errors.Join(json.Unmarshal(lead, &page.Lead), json.Unmarshal(memory, &page.Memory))
}

// HasPage implements crawl.Store.
func (db *DB) HasPage(ctx context.Context, claim *crawl.Claim, state crawl.State) (found bool, err error) {
	err = db.pool.QueryRow(ctx, `SELECT EXISTS (SELECT FROM crawl_pages WHERE run_id = $1 AND state = $2 AND state <> 'finished')`, claim.Run.ID, string(state)).Scan(&found)
	return found, err
}

// SavePageOfRun implements crawl.Store.
func (db *DB) SavePageOfRun(ctx context.Context, claim *crawl.Claim, page *crawl.Page) error {
	return db.underCrawl(ctx, claim, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, `
			UPDATE crawl_pages SET state = $4, attempts = $5, memory = $6, rendered = $7, sent = $8, takes = 0
			WHERE retailer_id = $1 AND kind = $2 AND page = $3`, claim.Retailer, string(page.Kind), int64(offer.PageOf(page.URL)),
			string(page.State), page.Attempts, asJSON(page.Memory), page.Memory.Rendered, page.Sent); err != nil {
			return err
		}
		return queueLeads(ctx, tx, claim, page.Leads)
	})
}

// NoteEvidence implements crawl.Store.
func (db *DB) NoteEvidence(ctx context.Context, key string) error {
	_, err := db.pool.Exec(ctx, `INSERT INTO crawl_evidence (key) VALUES ($1) ON CONFLICT DO NOTHING`, key)
	return err
}

// ExpiredEvidence returns some of the stored pages that are past their age. Another caller gets them only a day later.
func (db *DB) ExpiredEvidence(ctx context.Context) ([]string, error) {
	return collect(ctx, db.pool, pgx.RowTo[string], `
		UPDATE crawl_evidence SET stored_at = now() - $1::interval + interval '1 day' WHERE key = ANY(ARRAY(
			SELECT key FROM crawl_evidence WHERE stored_at < now() - $1::interval ORDER BY stored_at LIMIT 200 FOR UPDATE SKIP LOCKED))
		RETURNING key`, crawl.EvidenceAge)
}

// ForgetEvidence drops the notes of pages that have been deleted.
func (db *DB) ForgetEvidence(ctx context.Context, keys []string) error {
	_, err := db.pool.Exec(ctx, `DELETE FROM crawl_evidence WHERE key = ANY($1)`, keys)
	return err
}

// TrimCrawls forgets old runs, with the pages that no later run came across, and old robots.txt files.
func (db *DB) TrimCrawls(ctx context.Context) error {
	const age = 60 * 24 * time.Hour
	_, err := db.pool.Exec(ctx, `
		WITH runs AS (
			DELETE FROM crawl_runs r WHERE ended_at < now() - $1::interval AND EXISTS (SELECT FROM crawl_runs WHERE retailer_id = r.retailer_id AND id > r.id)
			RETURNING retailer_id, id),
		pages AS (DELETE FROM crawl_pages p USING runs WHERE p.retailer_id = runs.retailer_id AND p.run_id = runs.id)
		DELETE FROM robots_files WHERE fetched_at < now() - $1::interval`, age)
	return err
}
