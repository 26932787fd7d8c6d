package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"lowtide/shared/change"
	"lowtide/shared/listing"
	"lowtide/shared/match/grouping"
	"lowtide/shared/problem"
)

const decisionColumns = `id, action, summary, product_id, made_at, undone_at, pair, same`

// DecideMatch carries out an operator's order. The caller hands the entries to the relay.
func (db *DB) DecideMatch(ctx context.Context, order grouping.Order) (decision grouping.Decision, entries []change.Entry, err error) {
	entries, err = db.amend(ctx, func(tx *Tx) (edits []*listing.Edit, err error) {
		edits, decision, err = tx.decideMatch(ctx, order)
		return edits, err
	})
	return decision, entries, err
}

func (tx *Tx) decideMatch(ctx context.Context, order grouping.Order) (edits []*listing.Edit, decision grouping.Decision, err error) {
	var id int64
	if err := tx.QueryRow(ctx, `SELECT next_ids('match_decisions_id_seq', 1)`).Scan(&id); err != nil {
		return nil, decision, err
	}
	edits, record, err := grouping.Decide(ctx, tx, id, order)
	if err != nil {
		return nil, decision, err
	}
	decision, err = tx.oneDecision(ctx, `
		INSERT INTO match_decisions (id, action, summary, product_id, before, pair, same) VALUES ($1, $2, $3, $4, $5, $6, $7)`,
		id, order.Action, record.Summary, record.ProductID, record.Before, record.Pair[:], record.Same)
	return edits, decision, err
}

func (tx *Tx) oneDecision(ctx context.Context, write string, args ...any) (grouping.Decision, error) {
	rows, _ := tx.Query(ctx, write+` RETURNING `+decisionColumns, args...)
	return pgx.CollectOneRow(rows, pgx.RowToStructByPos[grouping.Decision])
}

// UndoMatch reverses a decision, and opens again the review that it settled.
func (db *DB) UndoMatch(ctx context.Context, id int64) (decision grouping.Decision, entries []change.Entry, err error) {
	entries, err = db.amend(ctx, func(tx *Tx) ([]*listing.Edit, error) {
		var before []grouping.Step
		var undone bool
		if err := tx.QueryRow(ctx, `SELECT before, undone_at IS NOT NULL FROM match_decisions WHERE id = $1 FOR NO KEY UPDATE`, id).Scan(&before, &undone); err != nil {
			return nil, orNotFound(err, "there is no decision %d", id)
		}
		if undone {
			return nil, problem.Conflict.Errorf("decision %d is already undone", id)
		}
		edits, err := grouping.Undo(ctx, tx, id, before)
		if err != nil {
			return nil, err
		}
		decision, err = tx.oneDecision(ctx, `
			WITH reopened AS (UPDATE match_reviews SET decision_id = NULL WHERE decision_id = $1)
			UPDATE match_decisions SET undone_at = now() WHERE id = $1`, id)
		return edits, err
	})
	return decision, entries, err
}

// MatchDecisions returns decisions, newest first, from below an ID unless that is 0.
func (db *DB) MatchDecisions(ctx context.Context, below int64, limit int) ([]grouping.Decision, error) {
	return collect(ctx, db.pool, pgx.RowToStructByPos[grouping.Decision],
		`SELECT `+decisionColumns+` FROM match_decisions WHERE $1::bigint = 0 OR id < $1 ORDER BY id DESC LIMIT $2`, below, limit)
}
