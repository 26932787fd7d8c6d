package postgres

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"lowtide/shared/alert"
)

// enrol returns a shopper's ID, having stored and locked the shopper and added the channels.
func (tx *Tx) enrol(ctx context.Context, shopper alert.Shopper, channels []alert.Channel) (id int64, err error) {
	if err := tx.QueryRow(ctx, `
		INSERT INTO shoppers (email, user_id) VALUES ($1, $2) ON CONFLICT (email, user_id) DO UPDATE SET asked_at = now() RETURNING id`,
		shopper.Email, shopper.UserID).Scan(&id); err != nil {
		return 0, err
	}
	var steps pgx.Batch
	for _, c := range channels {
		// A webhook that is added again keeps its secret, which its receiver already has.
		steps.Queue(`
			INSERT INTO channels AS c (shopper_id, kind, address, host, secret, public_key) VALUES ($1, $2, $3, $4, $5, $6)
			ON CONFLICT (shopper_id, kind, address) DO UPDATE SET secret = excluded.secret, public_key = excluded.public_key WHERE c.kind = 'push'`,
			id, c.Kind, c.Address, c.Host, c.Secret, c.PublicKey)
		steps.Queue(`DELETE FROM channels WHERE id IN (SELECT id FROM channels WHERE shopper_id = $1 AND kind = $2 ORDER BY id DESC OFFSET $3)`,
			id, c.Kind, c.Kind.Limit())
	}
	return id, tx.SendBatch(ctx, &steps).Close()
}

// FindShopper returns a shopper's ID, or a NotFound problem.
func (db *DB) FindShopper(ctx context.Context, shopper alert.Shopper) (id int64, err error) {
	err = db.pool.QueryRow(ctx, `SELECT id FROM shoppers WHERE email = $1 AND user_id = $2`, shopper.Email, shopper.UserID).Scan(&id)
	return id, orNotFound(err, "there is no such shopper")
}

// ShopperAt returns whose channel this is, or alert.ErrBadLink.
func (db *DB) ShopperAt(ctx context.Context, channelID int64) (id int64, shopper alert.Shopper, err error) {
	err = db.pool.QueryRow(ctx, `SELECT s.id, s.email, s.user_id FROM channels c JOIN shoppers s ON s.id = c.shopper_id WHERE c.id = $1`,
		channelID).Scan(&id, &shopper.Email, &shopper.UserID)
	if errors.Is(err, pgx.ErrNoRows) {
		err = alert.ErrBadLink
	}
	return id, shopper, err
}

// DeleteShopper deletes a shopper with every alert, channel and unsent message.
func (db *DB) DeleteShopper(ctx context.Context, id int64) error {
	return db.inTx(ctx, func(tx *Tx) error {
		_, err := tx.Exec(ctx, `DELETE FROM shoppers WHERE id = $1`, id)
		return err
	})
}

// AddChannel returns the channel as it is stored.
func (db *DB) AddChannel(ctx context.Context, shopper alert.Shopper, channel alert.Channel) (alert.Channel, error) {
	err := db.inTx(ctx, func(tx *Tx) error {
		id, err := tx.enrol(ctx, shopper, []alert.Channel{channel})
		if err != nil {
			return err
		}
		return tx.QueryRow(ctx, `SELECT id, secret FROM channels WHERE shopper_id = $1 AND kind = $2 AND address = $3`,
			id, channel.Kind, channel.Address).Scan(&channel.ID, &channel.Secret)
	})
	return channel, err
}

// Channels returns a shopper's, without their secrets.
func (db *DB) Channels(ctx context.Context, shopperID int64) ([]alert.Channel, error) {
	return collect(ctx, db.pool, pgx.RowToStructByNameLax[alert.Channel],
		`SELECT id, kind, address, host FROM channels WHERE shopper_id = $1 ORDER BY id`, shopperID)
}

// DeleteChannel implements notify.Outbox. A shopper who is known by an address keeps that one.
func (db *DB) DeleteChannel(ctx context.Context, shopperID, id int64) error {
	_, err := db.pool.Exec(ctx, `
		DELETE FROM channels c USING shoppers s WHERE c.id = $2 AND c.shopper_id = $1 AND s.id = $1 AND c.address <> s.email`, shopperID, id)
	return err
}
