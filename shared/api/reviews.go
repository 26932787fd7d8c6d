package api

import (
	"context"
	"strconv"

	"lowtide/shared/problem"
)

// reviewQueue is one kind of review. Its IDs are its kind's first letter and a number, such as "p12".
type reviewQueue interface {
	// waiting returns open reviews, the most useful first.
	waiting(ctx context.Context, limit int) ([]any, error)
	// decide returns the review as it then stands.
	decide(ctx context.Context, number int64, accept bool) (any, error)
}

type reviewsInput struct {
	Kind  string `query:"kind" enum:"price,match" doc:"By default both"`
	Limit int    `query:"limit" minimum:"1" maximum:"1000" default:"100" doc:"Of each kind"`
}

type decisionInput struct {
	ID string `path:"id"`
}

func (s *server) reviewRoutes() {
	route(s.admin, "GET /reviews", "List reviews", s.reviews)
	route(s.admin, "POST /reviews/{id}/accept", "Accept a review", s.decideReview(true))
	route(s.admin, "POST /reviews/{id}/reject", "Reject a review", s.decideReview(false))
}

func (s *server) reviewQueues() map[string]reviewQueue {
	return map[string]reviewQueue{"price": priceQueue{s}, "match": matchQueue{s}}
}

func (s *server) reviews(ctx context.Context, in *reviewsInput) (*reply[List[any]], error) {
	var all []any
	for _, kind := range []string{"price", "match"} {
		if in.Kind == "" || in.Kind == kind {
			waiting, err := s.reviewQueues()[kind].waiting(ctx, in.Limit)
			if err != nil {
				return nil, err
			}
			all = append(all, waiting...)
		}
	}
	return list(all, nil)
}

func (s *server) decideReview(accept bool) func(context.Context, *decisionInput) (*reply[any], error) {
	return func(ctx context.Context, in *decisionInput) (*reply[any], error) {
		for kind, queue := range s.reviewQueues() {
			if number, err := strconv.ParseInt(in.ID[1:], 10, 64); err == nil && in.ID[0] == kind[0] {
				return ok(queue.decide(ctx, number, accept))
			}
		}
		return nil, problem.NotFound.Errorf("there is no review %.40q", in.ID)
	}
}
