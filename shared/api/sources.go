package api

import (
	"context"
	"maps"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"lowtide/shared/problem"
	"lowtide/shared/retailer"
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
	route(s.retailerGroup(), "POST /{retailer}/offers", "Push offers", s.pushOffers, func(o *huma.Operation) { o.MaxBodyBytes = 5 << 20 })
}

// complete checks a definition, and gives it the stored credentials if it came with none.
func (s *server) complete(ctx context.Context, given *NewSource) (retailer.Retailer, error) {
	if err := given.CheckNames(); err != nil {
		return retailer.Retailer{}, err
	}
	if given.Credentials == nil {
		secrets, err := s.Vault(ctx)
		if err == nil {
			given.Credentials, err = secrets.Get(ctx, given.ID)
		}
		if err != nil {
			return retailer.Retailer{}, err
		}
	}
	if err := given.Complete(given.Credentials); err != nil {
		return retailer.Retailer{}, err
	}
	return s.Postgres.Retailer(ctx, given.Retailer)
}

func (s *server) saveSource(ctx context.Context, in *struct{ Body NewSource }) (*sourceReply, error) {
	if _, err := s.complete(ctx, &in.Body); err != nil {
		return nil, err
	}
	if err := s.keepCredentials(ctx, in.Body.ID, in.Body.Credentials); err != nil {
		return nil, err
	}
	entries, err := s.Postgres.SaveSource(ctx, &in.Body.Definition)
	if err != nil {
		return nil, err
	}
	s.Relay().Send(ctx, entries)
	return ok(s.Postgres.Source(ctx, in.Body.ID))
}

func (s *server) keepCredentials(ctx context.Context, id string, credentials source.Credentials) error {
	secrets, err := s.Vault(ctx)
	if err != nil {
		return err
	}
	if kept, err := secrets.Get(ctx, id); err != nil || maps.Equal(kept, credentials) {
		return err
	}
	return secrets.Put(ctx, id, credentials)
}

func (s *server) testSource(ctx context.Context, in *struct{ Body NewSource }) (*reply[source.Sample], error) {
	shop, err := s.complete(ctx, &in.Body)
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
	status, err := s.Postgres.RunSourceNow(ctx, in.ID)
	if status.Paused {
		return nil, problem.Conflict.Errorf("source %q is paused; resume it first", in.ID)
	}
	return ok(status, err)
}

func (s *server) removeSource(ctx context.Context, in *sourceInput) (*sourceReply, error) {
	status, err := s.Postgres.RemoveSource(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	return ok(status, s.keepCredentials(ctx, in.ID, source.Credentials{}))
}
