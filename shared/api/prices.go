package api

import (
	"context"
	"time"
)

// Decided says how many of an upload's reviews one call decided. While More is set, call again.
type Decided struct {
	Decided int  `json:"decided"`
	More    bool `json:"more"`
}

type uploadDecisionInput struct {
	ID int64 `path:"id" minimum:"1"`
}

func (s *server) priceRoutes() {
	route(s.admin, "POST /uploads/{id}/reviews/accept", "Accept the held prices of an upload", s.decideUpload(true))
	route(s.admin, "POST /uploads/{id}/reviews/reject", "Reject the held prices of an upload", s.decideUpload(false))
}

func (s *server) decideUpload(accept bool) func(context.Context, *uploadDecisionInput) (*reply[Decided], error) {
	const withinGatewayLimit = 15 * time.Second
	return func(ctx context.Context, in *uploadDecisionInput) (*reply[Decided], error) {
		if _, err := s.Postgres.Report(ctx, in.ID); err != nil {
			return nil, err
		}
		result := Decided{More: true}
		for started := time.Now(); result.More && time.Since(started) < withinGatewayLimit; {
			entries, decided, err := s.Postgres.DecideUploadPrices(ctx, in.ID, accept)
			if err != nil {
				return nil, err
			}
			s.Relay().Send(ctx, entries)
			result = Decided{Decided: result.Decided + decided, More: decided > 0}
		}
		return ok(result, nil)
	}
}

type priceQueue struct{ *server }

func (q priceQueue) waiting(ctx context.Context, limit int) ([]any, error) {
	items, err := q.Postgres.PriceReviews(ctx, limit)
	waiting := make([]any, len(items))
	for i, item := range items {
		waiting[i] = item
	}
	return waiting, err
}

func (q priceQueue) decide(ctx context.Context, number int64, accept bool) (any, error) {
	return q.SettlePriceReview(ctx, number, accept)
}
