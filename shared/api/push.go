package api

import (
	"context"
	"encoding/json"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"lowtide/shared/source"
)

type pushInput struct {
	OfRetailer
	Body struct {
		Offers []json.RawMessage `json:"offers" maxItems:"10000" doc:"Each with a sku or a url, and what has changed"`
	}
}

func (s *server) pushRoutes() {
	route(s.shop, "POST /{retailer}/offers", "Push offers", s.pushOffers, func(o *huma.Operation) { o.MaxBodyBytes = 5 << 20 })
}

func (s *server) pushOffers(ctx context.Context, in *pushInput) (*reply[List[source.Receipt]], error) {
	shop, err := s.Postgres.Retailer(ctx, in.Retailer)
	if err != nil {
		return nil, err
	}
	observations, receipts := source.ReadPush(in.Body.Offers, shop, time.Now())
	return list(receipts, s.Kafka.PublishObservations(ctx, observations))
}
