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

func (s *server) priceRoutes() {
	route(s.admin, "POST /uploads/{id}/reviews/accept", "Accept the held prices of an upload", s.decideUpload(true))
	route(s.admin, "POST /uploads/{id}/reviews/reject", "Reject the held prices of an upload", s.decideUpload(false))
}

func (s *server) decideUpload(accept bool) func(context.Context, *idInput) (*reply[Decided], error) {
	const withinGatewayLimit = 15 * time.Second
	return func(ctx context.Context, in *idInput) (*reply[Decided], error) {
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
