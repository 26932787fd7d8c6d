package api

import (
	"context"
	"strconv"

	"lowtide/shared/problem"
)

type reviewsInput struct {
	Kind  string `query:"kind" enum:"price,match" doc:"By default both"`
	Limit int    `query:"limit" minimum:"1" maximum:"1000" default:"100" doc:"Of each kind"`
}

func (s *server) reviewRoutes() {
	route(s.admin, "GET /reviews", "List reviews", s.reviews)
	route(s.admin, "POST /reviews/{id}/accept", "Accept a review", s.decideReview(true))
	route(s.admin, "POST /reviews/{id}/reject", "Reject a review", s.decideReview(false))
}

func (s *server) reviews(ctx context.Context, in *reviewsInput) (*reply[List[any]], error) {
	var all []any
	if in.Kind != "match" {
		prices, err := s.Postgres.PriceReviews(ctx, in.Limit)
		if err != nil {
			return nil, err
		}
		all = appendAll(all, prices)
	}
	if in.Kind == "price" {
		return list(all, nil)
	}
	matches, err := s.Postgres.MatchReviews(ctx, in.Limit)
	return list(appendAll(all, matches), err)
}

func appendAll[T any](all []any, more []T) []any {
	for _, item := range more {
		all = append(all, item)
	}
	return all
}

// decideReview takes an ID that is its kind's first letter and a number, such as "p12".
func (s *server) decideReview(accept bool) func(context.Context, *textIDInput) (*reply[any], error) {
	return func(ctx context.Context, in *textIDInput) (*reply[any], error) {
		switch number, err := strconv.ParseInt(in.ID[1:], 10, 64); {
		case err == nil && in.ID[0] == 'p':
			item, err := s.SettlePriceReview(ctx, number, accept)
			return ok[any](item, err)
		case err == nil && in.ID[0] == 'm':
			item, err := s.SettleMatchReview(ctx, number, accept)
			return ok[any](item, err)
		}
		return nil, problem.NotFound.Errorf("there is no review %.40q", in.ID)
	}
}
