package api

import (
	"context"

	"lowtide/shared/problem"
)

func (s *server) matchRoutes() {}

type matchQueue struct{ *server }

func (matchQueue) waiting(context.Context, int) ([]any, error) { return nil, nil }

func (matchQueue) decide(_ context.Context, number int64, _ bool) (any, error) {
	return nil, problem.NotFound.Errorf("there is no match review %d", number)
}
