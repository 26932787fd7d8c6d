package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"lowtide/shared/upload"
)

// queueSales holds each price back a moment, so that a file stored just before it has been announced.
func queueSales(batch *pgx.Batch, id int64, sales upload.Sales) {
	for from, prices := range sales {
		batch.Queue(`INSERT INTO scheduled_prices (upload_id, starts_at, claim_at, sales) VALUES ($1, $2, $2::timestamptz + interval '2 seconds', $3)`,
			id, time.Unix(from, 0), prices)
	}
}

// ClaimDuePrices implements upload.Store. A price waits while its own upload, or a later one that
// may withdraw it, is still being applied, unless that has taken an hour.
func (db *DB) ClaimDuePrices(ctx context.Context) (claim []int64, prices []upload.DuePrice, err error) {
	claim, err = collect(ctx, db.pool, pgx.RowTo[int64], `
		UPDATE scheduled_prices SET claim_at = now() + interval '20 seconds' WHERE id IN (
			SELECT s.id FROM scheduled_prices s JOIN uploads u ON u.id = s.upload_id
			WHERE claim_at <= now() AND NOT EXISTS (
				SELECT FROM uploads busy WHERE busy.retailer_id = u.retailer_id AND busy.state IN ('reading', 'applying', 'delisting')
					AND busy.uploaded_at BETWEEN u.uploaded_at AND s.starts_at AND (busy.id = u.id OR busy.opened_at > now() - interval '1 hour'))
			ORDER BY claim_at LIMIT 10 FOR UPDATE OF s SKIP LOCKED)
		RETURNING id`)
	if len(claim) == 0 {
		return nil, nil, err
	}
	const candidates = `SELECT id, source, stated_at, availability FROM listings WHERE retailer_id = u.retailer_id AND `
	prices, err = collect(ctx, db.pool, func(row pgx.CollectableRow) (p upload.DuePrice, err error) {
		err = row.Scan(&p.Sale, &p.Listing, &p.Retailer, &p.At, &p.UploadedAt)
		return p, err
	}, `
		SELECT sale, l.id, u.retailer_id, s.starts_at, u.uploaded_at
		FROM scheduled_prices s JOIN uploads u ON u.id = s.upload_id, json_array_elements(s.sales) AS sale,
		LATERAL (`+candidates+`sku = sale->>'sku' AND sku <> '' UNION ALL `+candidates+`page = (sale->>'page')::bigint LIMIT 2) l
		WHERE s.id = ANY($1) AND l.source = 'feed' AND l.stated_at <= u.uploaded_at AND l.availability <> 'delisted'
		ORDER BY s.starts_at`, claim)
	return claim, prices, err
}

// DropDuePrices implements upload.Store.
func (db *DB) DropDuePrices(ctx context.Context, claim []int64) error {
	_, err := db.pool.Exec(ctx, `DELETE FROM scheduled_prices WHERE id = ANY($1)`, claim)
	return err
}
