package postgres

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/segmentio/encoding/json"

	"lowtide/shared/alert"
	"lowtide/shared/notify"
)

// QueueHits implements alert.Tx. Only a new message draws on a channel's allowance, and a webhook has no limit.
func (tx *Tx) QueueHits(ctx context.Context, hits map[int64][]alert.Hit, pace alert.Pace) error {
	if len(hits) == 0 {
		return nil
	}
	shoppers := slices.Sorted(maps.Keys(hits))
	news := make([]string, len(shoppers))
	for i, shopper := range shoppers {
		encoded, err := json.Marshal(hits[shopper])
		if err != nil {
			return err
		}
		news[i] = string(encoded)
	}
	_, err := tx.Exec(ctx, `
		WITH paced AS (
			UPDATE channels c SET rested_at = greatest(c.rested_at, now()) + CASE
				WHEN c.kind = 'webhook' OR (SELECT true FROM messages WHERE channel_id = c.id AND hits IS NOT NULL AND attempts = 0) THEN '0'
				ELSE $3::interval END
			FROM unnest($1::bigint[], $2::text[]) AS n(shopper_id, hits) WHERE c.shopper_id = n.shopper_id
			RETURNING c.id, c.kind, c.host, c.rested_at, n.hits
		)
		INSERT INTO messages AS m (channel_id, kind, host, send_at, hits)
		SELECT id, kind, host, greatest(now(), rested_at - $4::int * $3::interval), hits::jsonb FROM paced
		ON CONFLICT (channel_id, (hits IS NULL)) WHERE attempts = 0 DO UPDATE SET hits = m.hits || excluded.hits`,
		shoppers, news, pace.Gap, pace.Burst)
	return err
}

// ClaimMessages implements notify.Outbox. The table goes from empty to full in one window, so the plan
// must not depend on its statistics.
func (db *DB) ClaimMessages(ctx context.Context, kind alert.ChannelKind, skipHosts []string, limit int, lease time.Duration) (claimed []notify.Message, err error) {
	if err := db.inTx(ctx, func(tx *Tx) error {
		claimed, err = tx.claimMessages(ctx, kind, skipHosts, limit, lease)
		return err
	}); err != nil {
		return nil, err
	}
	return claimed, nil
}

func (tx *Tx) claimMessages(ctx context.Context, kind alert.ChannelKind, skipHosts []string, limit int, lease time.Duration) ([]notify.Message, error) {
	return collect(ctx, tx, func(row pgx.CollectableRow) (m notify.Message, err error) {
		c := &m.Channel
		err = row.Scan(&m.ID, &m.Hits, &m.CreatedAt, &m.Attempts, &c.ID, &c.Kind, &c.Address, &c.Host, &c.Secret, &c.PublicKey,
			&m.ShopperID, &m.Shopper.Email, &m.Shopper.UserID)
		return m, err
	}, `
		UPDATE messages m SET attempts = attempts + 1, send_at = now() + $4::interval
		FROM channels c JOIN shoppers s ON s.id = c.shopper_id
		WHERE c.id = m.channel_id AND m.id = ANY(ARRAY(
			SELECT id FROM messages WHERE kind = $1 AND send_at <= now() AND host <> ALL($2) ORDER BY send_at LIMIT $3 FOR UPDATE SKIP LOCKED))
		RETURNING m.id::text, m.hits, m.created_at, m.attempts, c.id, c.kind, c.address, c.host, c.secret, c.public_key, s.id, s.email, s.user_id`,
		kind, skipHosts, limit, lease)
}

// PostponeMessage implements notify.Outbox.
func (db *DB) PostponeMessage(ctx context.Context, id string, wait time.Duration) error {
	_, err := db.pool.Exec(ctx, `UPDATE messages SET send_at = now() + $2::interval WHERE id = $1`, id, wait)
	return err
}

// DeleteMessage implements notify.Outbox.
func (db *DB) DeleteMessage(ctx context.Context, id string) error {
	_, err := db.pool.Exec(ctx, `DELETE FROM messages WHERE id = $1`, id)
	return err
}
