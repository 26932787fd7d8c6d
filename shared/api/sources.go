package api

import (
	"context"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"lowtide/shared/source"
)

// NewSource is a definition with its credentials, which are never given back.
type NewSource struct {
	source.Definition
	Credentials source.Credentials `json:"credentials,omitempty" doc:"If left out, those that the source has"`
}

type sourceInput struct {
	ID string `path:"id" pattern:"^[A-Za-z0-9._-]+$"`
}

type sourceReply = reply[source.Status]

func (s *server) sourceRoutes() {
	route(s.admin, "GET /sources", "List sources", func(ctx context.Context, _ *struct{}) (*reply[List[source.Status]], error) {
		return list(s.Postgres.Sources(ctx))
	})
	route(s.admin, "POST /sources", "Add or replace a source", s.saveSource, created)
	route(s.admin, "POST /sources/test", "Try a source", s.testSource)
	route(s.admin, "GET /sources/{id}", "Get a source", func(ctx context.Context, in *sourceInput) (*sourceReply, error) {
		return ok(s.Postgres.Source(ctx, in.ID))
	})
	route(s.admin, "POST /sources/{id}/pause", "Pause a source", func(ctx context.Context, in *sourceInput) (*sourceReply, error) {
		return ok(s.Postgres.PauseSource(ctx, in.ID, true))
	})
	route(s.admin, "POST /sources/{id}/resume", "Resume a source", func(ctx context.Context, in *sourceInput) (*sourceReply, error) {
		return ok(s.Postgres.PauseSource(ctx, in.ID, false))
	})
	route(s.admin, "POST /sources/{id}/run", "Poll a source now", s.runSource)
	route(s.admin, "DELETE /sources/{id}", "Remove a source", s.removeSource)
}

func (s *server) saveSource(ctx context.Context, in *struct{ Body NewSource }) (*sourceReply, error) {
	return ok(s.SaveSource(ctx, &in.Body.Definition, in.Body.Credentials))
}

func (s *server) testSource(ctx context.Context, in *struct{ Body NewSource }) (*reply[source.Sample], error) {
	shop, err := s.CompleteSource(ctx, &in.Body.Definition, &in.Body.Credentials)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, 27*time.Second)
	defer cancel()
	sample, err := source.Try(ctx, &in.Body.Definition, s.Connectors().Open(&in.Body.Definition, in.Body.Credentials, shop))
	if err != nil {
		return nil, huma.Error502BadGateway(err.Error())
	}
	return ok(sample, nil)
}

func (s *server) runSource(ctx context.Context, in *sourceInput) (*sourceReply, error) {
	return ok(s.RunSource(ctx, in.ID))
}

func (s *server) removeSource(ctx context.Context, in *sourceInput) (*sourceReply, error) {
	return ok(s.RemoveSource(ctx, in.ID))
}
