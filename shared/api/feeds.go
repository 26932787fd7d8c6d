package api

import (
	"context"

	"lowtide/shared/upload"
)

type feedInput struct {
	OfRetailer
	Name string `path:"name" pattern:"^[^\\x00]+$"`
}

type feedSettingsInput struct {
	OfRetailer
	Name string `path:"name"`
	Body upload.Settings
}

func (s *server) feedRoutes() {
	route(s.shop, "GET /{retailer}/feeds", "List feeds", s.feeds)
	route(s.shop, "PATCH /{retailer}/feeds/{name}", "Add or change a feed", s.saveFeed)
	route(s.shop, "DELETE /{retailer}/feeds/{name}", "Remove a feed", s.removeFeed)
	route(s.shop, "POST /{retailer}/feeds/{name}/fetch", "Fetch a feed now", func(ctx context.Context, in *feedInput) (*reply[upload.Feed], error) {
		if err := s.Postgres.FetchSoon(ctx, in.Retailer, in.Name); err != nil {
			return nil, err
		}
		return ok(s.Postgres.Feed(ctx, in.Retailer, in.Name))
	})
}

func (s *server) feeds(ctx context.Context, in *OfRetailer) (*reply[List[upload.Feed]], error) {
	if _, err := s.Postgres.Retailer(ctx, in.Retailer); err != nil {
		return nil, err
	}
	return list(s.Postgres.Feeds(ctx, in.Retailer))
}

func (s *server) saveFeed(ctx context.Context, in *feedSettingsInput) (*reply[upload.Feed], error) {
	if err := in.Body.Validate(in.Name); err != nil {
		return nil, err
	}
	if _, err := s.Postgres.Retailer(ctx, in.Retailer); err != nil {
		return nil, err
	}
	if err := s.Uploads().SaveFeed(ctx, in.Retailer, in.Name, in.Body); err != nil {
		return nil, err
	}
	return ok(s.Postgres.Feed(ctx, in.Retailer, in.Name))
}

func (s *server) removeFeed(ctx context.Context, in *feedInput) (*struct{}, error) {
	feed, err := s.Postgres.Feed(ctx, in.Retailer, in.Name)
	if err != nil {
		return nil, err
	}
	return nil, s.Uploads().RemoveFeed(ctx, feed)
}
