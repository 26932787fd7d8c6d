package api

import (
	"context"

	"lowtide/shared/problem"
)

func (s *server) priceRoutes() {}

type priceQueue struct{ *server }

func (priceQueue) waiting(context.Context, int) ([]any, error) { return nil, nil }

func (priceQueue) decide(_ context.Context, number int64, _ bool) (any, error) {
	return nil, problem.NotFound.Errorf("there is no price review %d", number)
}
