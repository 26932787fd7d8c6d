package api

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"lowtide/shared/awsauth"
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

type s3CredentialsReply struct {
	CacheControl string `header:"Cache-Control"`
	Body         awsauth.S3Credentials
}

func (s *server) operationRoutes() {
	route(s.admin, "GET /status", "Show status", func(ctx context.Context, _ *struct{}) (*reply[status.Report], error) {
		return ok(s.Status(ctx), nil)
	})
	route(s.admin, "POST /replays", "Rewind a consumer group", s.requestReplay, created)
	route(s.admin, "GET /replays/{id}", "Show a replay", func(ctx context.Context, in *idInput) (*reply[*replay.Replay], error) {
		return ok(s.Postgres.Replay(ctx, in.ID))
	})
	route(s.retailerGroup(), "POST /{retailer}/s3-credentials", "Get S3 credentials", s.lendS3Credentials)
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

func (s *server) lendS3Credentials(ctx context.Context, in *OfRetailer) (*s3CredentialsReply, error) {
	shop, err := s.Postgres.Retailer(ctx, in.Retailer)
	if err != nil {
		return nil, err
	}
	if s.Settings.UploadRoleARN == "" {
		return nil, problem.Conflict.Errorf("only a deployment on AWS has S3 credentials to lend; here, upload with `lowtide feed push` and the retailer's key")
	}
	lent, err := s.UploadRole().Lend(ctx, shop.ID)
	return &s3CredentialsReply{CacheControl: "no-store", Body: lent}, err
}
