package postgres

import (
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"lowtide/shared/alert"
	"lowtide/shared/problem"
)

const alertColumns = `a.id, a.shopper_id, a.listing_id, a.product_id, a.kind, a.currency, a.target_price, a.percent, a.days,
	a.include_used, a.retailers, a.first_price, a.rearm, a.state, a.told_listing, a.told_price, a.created_at, a.fired_at`

func alertTargets(a *alert.Alert) []any {
	return []any{
		&a.ID, &a.ShopperID, &a.ListingID, &a.ProductID, (*string)(&a.Kind), (*string)(&a.Currency), (*int64)(&a.Target), &a.Percent, &a.Days,
		&a.IncludeUsed, &a.Retailers, (*amount)(&a.FirstPrice), &a.Rearm, (*string)(&a.State), &a.ToldListing, (*amount)(&a.ToldPrice),
		&a.CreatedAt, &a.FiredAt,
	}
}

func scanAlert(row pgx.CollectableRow) (a alert.Alert, err error) {
	err = row.Scan(alertTargets(&a)...)
	return a, err
}

// AddAlert stores an alert for a shopper, who is given the channels. If the alert is unconfirmed, the
// shopper is asked to confirm it.
func (db *DB) AddAlert(ctx context.Context, a alert.Alert, owner alert.Shopper, channels ...alert.Channel) (added alert.Summary, err error) {
	err = db.inTx(ctx, func(tx *Tx) (err error) {
		if a.ShopperID, err = tx.enrol(ctx, owner, channels); err != nil {
			return err
		}
		if err := tx.QueryRow(ctx, `
			INSERT INTO alerts (shopper_id, listing_id, product_id, kind, currency, target_price, percent, days, include_used, retailers, first_price, rearm, state)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13) RETURNING id`,
			a.ShopperID, a.ListingID, a.ProductID, a.Kind, a.Currency, a.Target, a.Percent, a.Days, a.IncludeUsed, a.Retailers,
			amount(a.FirstPrice), a.Rearm, a.State).Scan(&a.ID); err != nil {
			return err
		}
		if a.State == alert.Unconfirmed {
			err = tx.askToConfirm(ctx, a.ShopperID, owner.Email)
		} else {
			err = tx.activated(ctx, a.ShopperID, a.ProductID)
		}
		if err == nil {
			added, err = tx.summary(ctx, a.ID)
		}
		return err
	})
	return added, err
}

// activated makes the products of a shopper's newly active alerts due, unless the shopper now has too many.
func (tx *Tx) activated(ctx context.Context, shopperID int64, products ...int64) error {
	var count int
	if err := tx.QueryRow(ctx, `SELECT count(*) FROM alerts WHERE shopper_id = $1 AND state <> 'unconfirmed'`, shopperID).Scan(&count); err != nil {
		return err
	}
	if count > alert.MaxAlerts {
		return problem.Conflict.Errorf("one shopper can have %d alerts; delete some first", alert.MaxAlerts)
	}
	return tx.MarkDue(ctx, column(products, func(id int64) alert.Due { return alert.Due{ProductID: id, Moved: true} }))
}

// Alerts returns those that a query chooses.
func (db *DB) Alerts(ctx context.Context, query alert.Query) ([]alert.Summary, error) {
	return summaries(ctx, db.pool, query)
}

func (tx *Tx) summary(ctx context.Context, id int64) (alert.Summary, error) {
	found, err := summaries(ctx, tx, alert.Query{ID: id, Limit: 1})
	if err != nil {
		return alert.Summary{}, err
	}
	return found[0], nil
}

func summaries(ctx context.Context, q querier, query alert.Query) ([]alert.Summary, error) {
	conditions, args := []string{"true"}, []any{query.Limit}
	require := func(given bool, condition string, value any) {
		if given {
			args = append(args, value)
			conditions = append(conditions, fmt.Sprintf(condition, len(args)))
		}
	}
	require(query.ShopperID != 0, "a.shopper_id = $%d", query.ShopperID)
	require(query.ID != 0, "a.id = $%d", query.ID)
	require(query.Before != 0, "a.id < $%d", query.Before)
	require(query.States != nil, "a.state = ANY($%d)", column(query.States, func(s alert.State) string { return string(s) }))
	return collect(ctx, q, func(row pgx.CollectableRow) (alert.Summary, error) {
		var a alert.Alert
		var title string
		var owner alert.Shopper
		// The listing's product comes last, and replaces one that the next window has yet to follow.
		err := row.Scan(append(alertTargets(&a), &title, &owner.Email, &owner.UserID, &a.ProductID)...)
		return a.Summary(title, owner), err
	}, `
		SELECT `+alertColumns+`, coalesce(p.title, ''), s.email, s.user_id, l.product_id
		FROM alerts a JOIN shoppers s ON s.id = a.shopper_id JOIN listings l ON l.id = a.listing_id LEFT JOIN products p ON p.id = l.product_id
		WHERE `+strings.Join(conditions, " AND ")+` ORDER BY a.id DESC LIMIT $1`, args...)
}

// ReviseAlert changes one of a shopper's alerts, or anyone's if shopperID is 0.
func (db *DB) ReviseAlert(ctx context.Context, shopperID, id int64, targetPrice string, active bool) (revised alert.Summary, err error) {
	err = db.inTx(ctx, func(tx *Tx) error {
		var a alert.Alert
		if err := tx.QueryRow(ctx, `SELECT `+alertColumns+` FROM alerts a WHERE id = $1 AND $2::bigint IN (0, shopper_id) FOR NO KEY UPDATE`,
			id, shopperID).Scan(alertTargets(&a)...); err != nil {
			return orNotFound(err, "there is no alert %d", id)
		}
		if err := a.Revise(targetPrice, active); err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, `UPDATE alerts SET kind = $2, target_price = $3, percent = $4, state = $5, told_listing = $6 WHERE id = $1`,
			id, a.Kind, a.Target, a.Percent, a.State, a.ToldListing); err != nil {
			return err
		}
		if err := tx.activated(ctx, a.ShopperID, a.ProductID); err != nil {
			return err
		}
		revised, err = tx.summary(ctx, id)
		return err
	})
	return revised, err
}

// DeleteAlert deletes one of a shopper's alerts, or anyone's if shopperID is 0.
func (db *DB) DeleteAlert(ctx context.Context, shopperID, id int64) error {
	err := db.pool.QueryRow(ctx, `DELETE FROM alerts WHERE id = $1 AND $2::bigint IN (0, shopper_id) RETURNING id`, id, shopperID).Scan(&id)
	return orNotFound(err, "there is no alert %d", id)
}
