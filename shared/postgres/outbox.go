package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/klauspost/compress/s2"

	"lowtide/shared/change"
)

// AppendChanges implements pipeline.Tx. It belongs at the end of a transaction, which dates the entries.
func (tx *Tx) AppendChanges(ctx context.Context, entries []change.Entry) error {
	var inserts pgx.Batch
	for i := range entries {
		entry := &entries[i]
		var packed []byte
		if entry.Packed != nil {
			packed = s2.EncodeSnappy(nil, entry.Packed)
		}
		inserts.Queue(`INSERT INTO change_log (changes, size, unpublished, unevicted) VALUES ($1, $2, $3, $4) RETURNING id`,
			packed, entry.Size, packed != nil, entry.Products).QueryRow(func(row pgx.Row) error { return row.Scan(&entry.ID) })
	}
	return tx.SendBatch(ctx, &inserts).Close()
}

func decompress(packed []byte) (change.Packed, error) {
	if packed == nil {
		return nil, nil
	}
	return s2.Decode(nil, packed)
}

// ClaimUnsent implements change.Outbox. The claim is a lease, so no transaction stays open while
// Kafka is slow, which would hold back every reader of the log.
func (db *DB) ClaimUnsent(ctx context.Context) ([]change.Entry, error) {
	return collect(ctx, db.pool, func(row pgx.CollectableRow) (entry change.Entry, err error) {
		var packed []byte
		if err = row.Scan(&entry.ID, &packed, &entry.Products); err == nil {
			entry.Packed, err = decompress(packed)
		}
		return entry, err
	}, `
		UPDATE change_log SET relay_at = now() + interval '3 seconds'
		WHERE id = ANY(ARRAY(
			SELECT id FROM change_log WHERE (unpublished OR unevicted IS NOT NULL) AND relay_at < now()
			ORDER BY relay_at LIMIT 20 FOR UPDATE SKIP LOCKED))
		RETURNING id, CASE WHEN unpublished THEN changes END, unevicted`)
}

// MarkPublished implements change.Outbox.
func (db *DB) MarkPublished(ctx context.Context, entries []int64) error {
	return db.markSent(ctx, `unpublished = false`, entries)
}

// MarkEvicted implements change.Outbox.
func (db *DB) MarkEvicted(ctx context.Context, entries []int64) error {
	return db.markSent(ctx, `unevicted = NULL`, entries)
}

// markSent does not wait for the disk: a mark that a crash loses only makes the relay send again.
func (db *DB) markSent(ctx context.Context, mark string, entries []int64) error {
	var batch pgx.Batch
	batch.Queue(`BEGIN`)
	batch.Queue(`SET LOCAL synchronous_commit = off`)
	batch.Queue(`UPDATE change_log SET `+mark+` WHERE id IN (SELECT id FROM change_log WHERE id = ANY($1) ORDER BY id FOR UPDATE)`, entries)
	batch.Queue(`COMMIT`)
	return db.pool.SendBatch(ctx, &batch).Close()
}

// CacheStanding returns the deployment's ID, and whether an eviction has waited longer than lag.
func (db *DB) CacheStanding(ctx context.Context, lag time.Duration) (deployment string, behind bool, err error) {
	err = db.pool.QueryRow(ctx, `
		SELECT id::text, EXISTS (SELECT FROM change_log WHERE unevicted IS NOT NULL AND logged_at < now() - $1::interval)
		FROM deployment`, lag).Scan(&deployment, &behind)
	return deployment, behind, err
}
