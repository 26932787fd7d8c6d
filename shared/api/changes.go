package api

import (
	"context"
	"encoding/json"
	"time"

	"lowtide/shared/change"
	"lowtide/shared/problem"
)

type changesInput struct {
	Since string `query:"since" doc:"A time (RFC 3339) or a next_cursor; by default an hour ago"`
	Limit int    `query:"limit" minimum:"1" maximum:"10000" default:"1000"`
}

// Changes is a page of the change log.
type Changes struct {
	Data       []json.RawMessage `json:"data"`
	NextCursor string            `json:"next_cursor"`
}

func (s *server) changeRoutes() {
	route(s.public, "GET /products/changes", "List changes", s.changes)
}

func (s *server) changes(ctx context.Context, in *changesInput) (*reply[Changes], error) {
	cursor, err := s.cursor(ctx, in.Since)
	if err != nil {
		return nil, err
	}
	page, err := s.Postgres.Changes(ctx, cursor, in.Limit)
	body := Changes{Data: make([]json.RawMessage, len(page.Changes)), NextCursor: page.Next.String()}
	for i, value := range page.Changes {
		body.Data[i] = value
	}
	return ok(body, err)
}

func (s *server) cursor(ctx context.Context, since string) (change.Cursor, error) {
	if since == "" {
		return s.Postgres.CursorAt(ctx, time.Now().Add(-time.Hour))
	}
	if at, err := time.Parse(time.RFC3339, since); err == nil {
		return s.Postgres.CursorAt(ctx, at)
	}
	cursor, err := change.ParseCursor(since)
	if err != nil {
		return cursor, problem.Invalid.Errorf("since: %.60q is neither a time such as 2027-01-31T12:00:00Z nor a next_cursor", since)
	}
	return cursor, nil
}
