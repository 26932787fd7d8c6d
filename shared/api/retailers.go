package api

import (
	"context"

	"lowtide/shared/problem"
	"lowtide/shared/retailer"
)

// RetailerSettings is what an operator says of a retailer.
type RetailerSettings struct {
	Country    string   `json:"country"`
	Currencies []string `json:"currencies,omitempty" doc:"The usual one first; by default the country's"`
	Site       string   `json:"site,omitempty"`
}

// NewRetailer is a retailer to register.
type NewRetailer struct {
	ID string `json:"id"`
	RetailerSettings
}

type retailerInput struct {
	ID string `path:"id" pattern:"^[A-Za-z0-9._-]+$"`
}

func (s *server) retailerRoutes() {
	route(s.admin, "GET /retailers", "List retailers", func(ctx context.Context, _ *struct{}) (*reply[List[retailer.Retailer]], error) {
		return list(s.Postgres.Retailers(ctx))
	})
	route(s.admin, "GET /retailers/{id}", "Get a retailer", func(ctx context.Context, in *retailerInput) (*reply[retailer.Retailer], error) {
		return ok(s.Postgres.Retailer(ctx, in.ID))
	})
	route(s.admin, "POST /retailers", "Add a retailer", func(ctx context.Context, in *struct{ Body NewRetailer }) (*reply[retailer.Retailer], error) {
		return saveRetailer(ctx, in.Body.ID, in.Body.RetailerSettings, s.Postgres.AddRetailer)
	}, created)
	route(s.admin, "PUT /retailers/{id}", "Change a retailer", func(ctx context.Context, in *struct {
		ID   string `path:"id"`
		Body RetailerSettings
	}) (*reply[retailer.Retailer], error) {
		return saveRetailer(ctx, in.ID, in.Body, s.Postgres.UpdateRetailer)
	})
}

func saveRetailer(ctx context.Context, id string, settings RetailerSettings, save func(context.Context, retailer.Retailer) error) (*reply[retailer.Retailer], error) {
	shop, err := retailer.New(id, settings.Country, settings.Currencies, settings.Site)
	if err != nil {
		return nil, problem.Invalid.Errorf("%v", err)
	}
	return ok(shop, save(ctx, shop))
}
