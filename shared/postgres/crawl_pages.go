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

// TrimCrawls forgets old rounds, with the pages that no later run came across, and old robots.txt files.
func (db *DB) TrimCrawls(ctx context.Context) error {
	const age = 60 * 24 * time.Hour
	_, err := db.pool.Exec(ctx, `
		WITH runs AS (
			DELETE FROM crawl_runs r WHERE ended_at < now() - $1::interval AND EXISTS (SELECT FROM crawl_runs WHERE retailer_id = r.retailer_id AND id > r.id)
				AND NOT EXISTS (
					SELECT FROM crawl_runs WHERE retailer_id = r.retailer_id AND started_at > now() - $1::interval AND (counts->>'round')::bigint <= r.id)
			RETURNING retailer_id, id),
		pages AS (DELETE FROM crawl_pages p USING runs WHERE p.retailer_id = runs.retailer_id AND p.run_id = runs.id)
		DELETE FROM robots_files WHERE fetched_at < now() - $1::interval`, age)
	return err
}
