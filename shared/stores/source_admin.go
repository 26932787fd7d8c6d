package stores

import (
	"context"
	"maps"

	"lowtide/shared/problem"
	"lowtide/shared/retailer"
	"lowtide/shared/source"
)

// CompleteSource checks a definition, and gives it the stored credentials if it came with none.
func (s *Stores) CompleteSource(ctx context.Context, given *source.Definition, credentials *source.Credentials) (retailer.Retailer, error) {
	if err := given.CheckNames(); err != nil {
		return retailer.Retailer{}, err
	}
	if *credentials == nil {
		var err error
		if *credentials, err = s.Secrets.Get(ctx, given.ID); err != nil {
			return retailer.Retailer{}, err
		}
	}
	if err := given.Complete(*credentials); err != nil {
		return retailer.Retailer{}, err
	}
	return s.Postgres.Retailer(ctx, given.Retailer)
}

// SaveSource adds or replaces a source.
func (s *Stores) SaveSource(ctx context.Context, given *source.Definition, credentials source.Credentials) (source.Status, error) {
	if _, err := s.CompleteSource(ctx, given, &credentials); err != nil {
		return source.Status{}, err
	}
	if err := s.keepCredentials(ctx, given.ID, credentials); err != nil {
		return source.Status{}, err
	}
	entries, err := s.Postgres.SaveSource(ctx, given)
	if err != nil {
		return source.Status{}, err
	}
	s.Relay().Send(ctx, entries)
	return s.Postgres.Source(ctx, given.ID)
}

// RunSource has a source polled now.
func (s *Stores) RunSource(ctx context.Context, id string) (source.Status, error) {
	status, err := s.Postgres.RunSourceNow(ctx, id)
	if status.Paused {
		return status, problem.Conflict.Errorf("source %q is paused; resume it first", id)
	}
	return status, err
}

// RemoveSource removes a source with its credentials.
func (s *Stores) RemoveSource(ctx context.Context, id string) (source.Status, error) {
	status, err := s.Postgres.RemoveSource(ctx, id)
	if err != nil {
		return status, err
	}
	return status, s.keepCredentials(ctx, id, source.Credentials{})
}

func (s *Stores) keepCredentials(ctx context.Context, id string, credentials source.Credentials) error {
	if kept, err := s.Secrets.Get(ctx, id); err != nil || maps.Equal(kept, credentials) {
		return err
	}
	return s.Secrets.Put(ctx, id, credentials)
}
