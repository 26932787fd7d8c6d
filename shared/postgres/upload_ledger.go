package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"lowtide/shared/offer"
	"lowtide/shared/problem"
	"lowtide/shared/upload"
)

// owedPart is the part of a roll that marks what the upload lacks.
const owedPart = -1

// ledger implements upload.Ledger. It writes only at its end, as an open write holds back the change log.
type ledger struct {
	tx       pgx.Tx
	retailer string
}

// InLedger implements upload.Store.
func (db *DB) InLedger(ctx context.Context, retailer string, work func(upload.Ledger) error) error {
	return db.oneAtATime(ctx, "ledger "+retailer, func(tx pgx.Tx) error { return work(ledger{tx, retailer}) })
}

func (l ledger) Supplies(ctx context.Context) ([]upload.Supply, error) {
	return collect(ctx, l.tx, pgx.RowToStructByPos[upload.Supply], `
		SELECT id, feed, uploaded_at, state, is_full, rows, unnamed FROM uploads
		WHERE retailer_id = $1 AND EXISTS (SELECT FROM upload_rolls WHERE upload_id = id) ORDER BY uploaded_at`, l.retailer)
}

func (l ledger) Rolls(ctx context.Context, uploads []int64, withOwed bool, visit func(upload.Roll)) error {
	var marks []byte
	rows, _ := l.tx.Query(ctx, `SELECT marks FROM upload_rolls WHERE upload_id = ANY($1) AND ($2 OR part <> $3)`, uploads, withOwed, owedPart)
	_, err := pgx.ForEachRow(rows, []any{&marks}, func() error { visit(marks); return nil })
	return err
}

func (l ledger) Listings(ctx context.Context, visit func(id int64, sku string, page offer.Page)) error {
	var id, page int64
	var sku string
	// Each half has an index of its own.
	const listed = `SELECT id, sku, page FROM listings WHERE retailer_id = $1 AND availability <> 'delisted'`
	rows, _ := l.tx.Query(ctx, listed+` AND sku <> '' UNION ALL `+listed+` AND sku = ''`, l.retailer)
	_, err := pgx.ForEachRow(rows, []any{&id, &sku, &page}, func() error { visit(id, sku, offer.Page(page)); return nil })
	return err
}

func (l ledger) Settle(ctx context.Context, id int64, s upload.Settlement) error {
	tag, err := l.tx.Exec(ctx, `
		UPDATE uploads SET state = 'delisting', missing = $2, delisting = $3, sent_at = NULL, revive_at = now() + $4::interval, revivals = 0
		WHERE id = $1 AND state = 'applying'`, id, s.Missing, s.Missing.ToDelist(), upload.Patience)
	if tag.RowsAffected() == 0 {
		return err
	}
	var batch pgx.Batch
	batch.Queue(`DELETE FROM upload_rolls WHERE upload_id = ANY($1)`, s.Replaced)
	batch.Queue(decideUploads+`id = ANY($2) AND id <> $3`, upload.Superseded, s.Replaced, id)
	if s.Missing != nil {
		queueRoll(&batch, id, owedPart, s.Owed)
		batch.Queue(`INSERT INTO upload_delistings SELECT $1, place - 1, id FROM unnest($2::bigint[]) WITH ORDINALITY AS l(id, place)`, id, s.Listings)
	}
	return l.tx.SendBatch(ctx, &batch).Close()
}

func queueRoll(batch *pgx.Batch, id, part int64, roll upload.Roll) {
	batch.Queue(`INSERT INTO upload_rolls (upload_id, part, marks) VALUES ($1, $2, coalesce($3::bytea, ''))`, id, part, []byte(roll))
}

// decideUploads ends the wait of the uploads that a further condition picks. The keeper does the rest.
const decideUploads = `
	UPDATE uploads SET state = 'delisting', missing = missing || jsonb_build_object('decision', $1::text),
		delisting = CASE WHEN $1 = 'approved' THEN (missing->>'listings')::bigint ELSE 0 END, sent_at = NULL, revive_at = now(), revivals = 0
	WHERE missing ? 'doubt' AND NOT missing ? 'decision' AND `

// DecideUpload implements upload.Store.
func (db *DB) DecideUpload(ctx context.Context, id int64, decision upload.Decision) error {
	tag, err := db.pool.Exec(ctx, decideUploads+`id = $2`, decision, id)
	if err != nil || tag.RowsAffected() > 0 {
		return err
	}
	u, err := db.Upload(ctx, id)
	switch {
	case err != nil:
		return err
	case u.Missing == nil || u.Missing.Decision == "":
		return problem.Conflict.Errorf("upload %d is not waiting for a decision", id)
	case u.Missing.Decision != decision:
		return problem.Conflict.Errorf("upload %d has already been %s", id, u.Missing.Decision)
	}
	return nil
}

// Delistings implements upload.Store. A listing's link is given only where it has no SKU.
func (db *DB) Delistings(ctx context.Context, id, from, count int64) ([]offer.Item, error) {
	return collect(ctx, db.pool, func(row pgx.CollectableRow) (item offer.Item, err error) {
		err = row.Scan(&item.SKU, &item.URL)
		return item, err
	}, `
		SELECT l.sku, coalesce((SELECT url FROM listing_details WHERE listing_id = l.id AND l.sku = ''), '')
		FROM upload_delistings d JOIN listings l ON l.id = d.listing_id
		WHERE d.upload_id = $1 AND place >= $2 AND place < $2 + $3 ORDER BY place`, id, from, count)
}
