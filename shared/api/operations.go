package api

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"lowtide/shared/kafka"
	"lowtide/shared/problem"
	"lowtide/shared/replay"
	"lowtide/shared/status"
)

// NewReplay asks for a consumer group to read its topic again.
type NewReplay struct {
	Group string    `json:"group" doc:"price-pipeline, history-writer, anomaly-detector or alert-checker"`
	Since time.Time `json:"since" doc:"From the records that reached Kafka at this time on"`
}

func (s *server) operationRoutes() {
	route(s.admin, "GET /status", "Show status", func(ctx context.Context, _ *struct{}) (*reply[status.Report], error) {
		return ok(s.Status(ctx), nil)
	})
	route(s.admin, "POST /replays", "Rewind a consumer group", s.requestReplay, created)
	route(s.admin, "GET /replays/{id}", "Show a replay", func(ctx context.Context, in *idInput) (*reply[*replay.Replay], error) {
		return ok(s.Postgres.Replay(ctx, in.ID))
	})
}

func (s *server) requestReplay(ctx context.Context, in *struct{ Body NewReplay }) (*reply[*replay.Replay], error) {
	if _, known := kafka.Groups[in.Body.Group]; !known {
		groups := strings.Join(slices.Sorted(maps.Keys(kafka.Groups)), ", ")
		return nil, problem.Invalid.Errorf("there is no consumer group %.80q; the groups are %s", in.Body.Group, groups)
	}
	if in.Body.Since.After(time.Now()) {
		return nil, problem.Invalid.Errorf("%s is in the future, so there is nothing to read again", in.Body.Since.Format(time.RFC3339))
	}
	return ok(s.Postgres.RequestReplay(ctx, in.Body.Group, in.Body.Since))
}
