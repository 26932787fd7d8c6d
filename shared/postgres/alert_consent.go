package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"lowtide/shared/alert"
)

// askToConfirm queues a mail for when the mailbox's allowance has room, unless one is waiting
// already. The queue for a mailbox is no longer than its allowance.
func (tx *Tx) askToConfirm(ctx context.Context, shopperID int64, email string) error {
	_, err := tx.Exec(ctx, `
		WITH unasked AS (
			SELECT id FROM channels c WHERE shopper_id = $1 AND kind = 'email'
			AND NOT EXISTS (SELECT FROM messages WHERE channel_id = c.id AND hits IS NULL AND attempts = 0 FOR UPDATE)
		), spent AS (
			INSERT INTO mailboxes AS m SELECT $2, now() + $3::interval FROM unasked
			ON CONFLICT (digest) DO UPDATE SET rested_at = greatest(m.rested_at, now()) + $3::interval
			WHERE m.rested_at <= now() + (2 * $4::int - 1) * $3::interval
			RETURNING rested_at
		)
		INSERT INTO messages (channel_id, kind, host, send_at)
		SELECT id, 'email', '', greatest(now(), rested_at - $4::int * $3::interval) FROM unasked, spent`,
		shopperID, alert.Mailbox(email), alert.ConfirmationPace.Gap, alert.ConfirmationPace.Burst)
	return err
}

// ConfirmAlerts activates the unconfirmed alerts that a link grants. If it finds any, it restores the mailbox's allowance.
func (db *DB) ConfirmAlerts(ctx context.Context, shopperID int64, email string, grant alert.Grant) (found bool, err error) {
	err = db.inTx(ctx, func(tx *Tx) error {
		products, err := collect(ctx, tx, pgx.RowTo[int64], `
			UPDATE alerts SET state = 'active' WHERE shopper_id = $1 AND id BETWEEN $2 AND $3 AND state = 'unconfirmed'
			RETURNING product_id`, shopperID, grant.First, grant.Last)
		if found = len(products) > 0; err != nil || !found {
			return err
		}
		if _, err := tx.Exec(ctx, `
			WITH restored AS (DELETE FROM mailboxes WHERE digest = $1)
			UPDATE messages SET send_at = now() WHERE channel_id = $2 AND hits IS NULL AND attempts = 0`,
			alert.Mailbox(email), grant.ChannelID); err != nil {
			return err
		}
		return tx.activated(ctx, shopperID, products...)
	})
	return found, err
}

// Unsubscribe pauses a shopper's alerts, and drops the unconfirmed ones and all that is waiting to be sent.
func (db *DB) Unsubscribe(ctx context.Context, shopperID int64) error {
	return db.inTx(ctx, func(tx *Tx) error {
		// One after another, so that the last sees the messages of a window that the others waited for.
		var steps pgx.Batch
		steps.Queue(`DELETE FROM alerts WHERE shopper_id = $1 AND state = 'unconfirmed'`, shopperID)
		steps.Queue(`UPDATE alerts SET state = 'paused', told_listing = 0 WHERE shopper_id = $1 AND state IN ('active', 'resting')`, shopperID)
		steps.Queue(`DELETE FROM messages m USING channels c WHERE c.shopper_id = $1 AND m.channel_id = c.id`, shopperID)
		return tx.SendBatch(ctx, &steps).Close()
	})
}

// ForgetUnconfirmed deletes the alerts that nobody confirmed in time, and the addresses that had nothing else.
func (db *DB) ForgetUnconfirmed(ctx context.Context) error {
	_, err := db.pool.Exec(ctx, `
		WITH rested AS (DELETE FROM mailboxes WHERE rested_at < now()),
		lapsed AS (DELETE FROM alerts WHERE state = 'unconfirmed' AND created_at < now() - $1::interval RETURNING shopper_id)
		DELETE FROM shoppers s WHERE id IN (SELECT shopper_id FROM lapsed) AND asked_at < now() - $1::interval
		AND NOT EXISTS (SELECT FROM alerts WHERE shopper_id = s.id AND state <> 'unconfirmed')
		AND NOT EXISTS (SELECT FROM channels WHERE shopper_id = s.id AND kind <> 'email')`, alert.ConfirmWithin)
	return err
}
