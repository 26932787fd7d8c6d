package api

import "context"

// Health says that the API can answer.
type Health struct {
	Status string `json:"status" enum:"ok"`
}

// Only PostgreSQL is asked: comparisons go on without any of the other services.
func (s *server) healthRoutes() {
	route(s.public, "GET /healthz", "Check health", func(ctx context.Context, _ *struct{}) (*reply[Health], error) {
		return ok(Health{Status: "ok"}, s.Postgres.Ping(ctx))
	})
}
