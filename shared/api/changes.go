package api

import (
	"context"
	"fmt"
	"time"

	"lowtide/shared/change"
	"lowtide/shared/problem"
)

type changesInput struct {
	Since string `query:"since" doc:"A time (RFC 3339), a next_cursor or now; by default an hour ago"`
	Limit int    `query:"limit" minimum:"1" maximum:"10000" default:"1000"`
}

// Changes is a page of the change log.
type Changes struct {
	Data       []change.Record `json:"data"`
	NextCursor string          `json:"next_cursor" doc:"The since of the next request"`
	HasMore    bool            `json:"has_more" doc:"Whether to ask again at once"`
}

func (s *server) changeRoutes() {
	route(s.public, "GET /products/changes", "List changes", s.changes, forShoppers, answers[Changes](s, jsonType))
}

func (s *server) changes(ctx context.Context, in *changesInput) (*readyJSON, error) {
	cursor, err := s.cursor(ctx, in.Since)
	if err != nil {
		return nil, err
	}
	page, err := s.Postgres.Changes(ctx, cursor, in.Limit)
	values := make([][]byte, len(page.Changes))
	for i, logged := range page.Changes {
		values[i] = logged.JSON()
	}
	return readyList(values, fmt.Sprintf(`,"next_cursor":"%s","has_more":%t`, page.Next, page.Full)), err
}

func (s *server) cursor(ctx context.Context, since string) (change.Cursor, error) {
	switch since {
	case "":
		return s.Postgres.CursorAt(ctx, time.Now().Add(-time.Hour))
	case "now":
		return s.Postgres.LogEnd(ctx)
	}
	if at, valid := parseTime(since); valid {
		return s.Postgres.CursorAt(ctx, at)
	}
	cursor, err := change.ParseCursor(since)
	if err != nil {
		return cursor, problem.Invalid.Errorf("since: %.60q is neither a time such as 2027-01-31T12:00:00Z nor a next_cursor", since)
	}
	return cursor, nil
}
