package api

import (
	"context"
	"time"

	"lowtide/shared/rate"
)

// NewRate is what an operator says that one unit of a currency costs in another.
type NewRate struct {
	Rate string `json:"rate" example:"1.27"`
}

// CurrencyPair is the part of a path that names a rate.
type CurrencyPair struct {
	Base  string `path:"base" example:"GBP"`
	Quote string `path:"quote" example:"USD"`
}

func (s *server) rateRoutes() {
	route(s.public, "GET /rates", "List exchange rates", func(ctx context.Context, _ *struct{}) (*reply[List[rate.Rate]], error) {
		return list(s.Postgres.Rates(ctx))
	}, forShoppers)
	route(s.admin, "PUT /rates/{base}/{quote}", "Set an exchange rate", func(ctx context.Context, in *struct {
		CurrencyPair
		Body NewRate
	}) (*reply[rate.Rate], error) {
		r, err := rate.New(rate.Operator, in.Base, in.Quote, in.Body.Rate, time.Now().UTC().Format(time.DateOnly))
		if err != nil {
			return nil, err
		}
		return ok(r, s.Postgres.SetRate(ctx, r))
	})
	route(s.admin, "DELETE /rates/{base}/{quote}", "Remove an exchange rate", func(ctx context.Context, in *CurrencyPair) (*struct{}, error) {
		base, quote, err := rate.Pair(in.Base, in.Quote)
		if err != nil {
			return nil, err
		}
		return nil, s.Postgres.RemoveRate(ctx, base, quote)
	})
}
