package stores

import (
	"context"

	"lowtide/shared/match/grouping"
	"lowtide/shared/review"
)

// DecideMatch carries out an operator's order, and sends on what it changed. So do the others here.
func (s *Stores) DecideMatch(ctx context.Context, order grouping.Order) (grouping.Decision, error) {
	decision, entries, err := s.Postgres.DecideMatch(ctx, order)
	if err == nil {
		s.Relay().Send(ctx, entries)
	}
	return decision, err
}

// UndoMatch reverses a decision.
func (s *Stores) UndoMatch(ctx context.Context, id int64) (grouping.Decision, error) {
	decision, entries, err := s.Postgres.UndoMatch(ctx, id)
	if err == nil {
		s.Relay().Send(ctx, entries)
	}
	return decision, err
}

// SettleMatchReview says whether a review's two listings are one product.
func (s *Stores) SettleMatchReview(ctx context.Context, number int64, accept bool) (grouping.Review, error) {
	action := grouping.Reject
	if accept {
		action = grouping.Accept
	}
	settled, entries, err := s.Postgres.SettleMatchReview(ctx, number, action)
	s.Relay().Send(ctx, entries)
	return settled, err
}

// SettlePriceReview accepts or rejects a held price.
func (s *Stores) SettlePriceReview(ctx context.Context, number int64, accept bool) (review.Item, error) {
	entries, err := s.Postgres.DecidePrice(ctx, number, accept)
	if err != nil {
		return review.Item{}, err
	}
	s.Relay().Send(ctx, entries)
	return s.Postgres.PriceReview(ctx, number)
}
