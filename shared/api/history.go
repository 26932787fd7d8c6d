package api

import (
	"context"

	"lowtide/shared/history"
)

type historyInput struct {
	ID string `path:"id"`
}

func (s *server) historyRoutes() {
	route(s.public, "GET /products/{id}/history", "Get price history", s.history)
}

func (s *server) history(ctx context.Context, in *historyInput) (*reply[List[history.Point]], error) {
	product, err := s.findProduct(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	listings, err := s.Postgres.ProductListings(ctx, product)
	if err != nil {
		return nil, err
	}
	ids := make([]int64, len(listings))
	for i, l := range listings {
		ids[i] = l.ID
	}
	changes, err := s.ClickHouse.History(ctx, ids)
	return list(history.Points(listings, changes), err)
}
