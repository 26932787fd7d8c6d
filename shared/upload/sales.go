package upload

import (
	"context"
	"fmt"
	"time"

	"lowtide/shared/money"
	"lowtide/shared/observation"
	"lowtide/shared/offer"
)

// Sales are the prices that take over after an upload, by the Unix time at which they do.
type Sales map[int64][]Sale

// Sale is a listing's price from the start or the end of a sale.
type Sale struct {
	SKU      string         `json:"sku"`
	URL      string         `json:"url,omitempty"`
	Page     offer.Page     `json:"page,omitempty"`
	Currency money.Currency `json:"currency"`
	Price    money.Minor    `json:"price"`
	// Until is the Unix time at which the next price takes over, if one does.
	Until int64 `json:"until,omitempty"`
}

func (s *Sales) add(item *offer.Item) {
	for i, next := range item.Upcoming {
		sale := Sale{SKU: item.SKU, Currency: item.Currency, Price: next.Price}
		if item.SKU == "" {
			sale.URL, sale.Page = item.URL, offer.PageOf(item.URL)
		}
		if i+1 < len(item.Upcoming) {
			sale.Until = item.Upcoming[i+1].From.Unix()
		}
		if *s == nil {
			*s = Sales{}
		}
		(*s)[next.From.Unix()] = append((*s)[next.From.Unix()], sale)
	}
}

// DuePrice is a Sale whose time has come.
type DuePrice struct {
	Sale
	Listing        int64
	Retailer       string
	At, UploadedAt time.Time
}

// PublishDuePrices starts and ends the sales that uploads announced.
func (s *Service) PublishDuePrices(ctx context.Context) error {
	for {
		claim, prices, err := s.Store.ClaimDuePrices(ctx)
		if err != nil || len(claim) == 0 {
			return err
		}
		var observations []observation.Observation
		for _, price := range prices {
			if price.Until == 0 || price.Until > time.Now().Unix() {
				observations = append(observations, price.observe())
			}
		}
		if err := s.Topic.PublishObservations(ctx, observations); err != nil {
			return err
		}
		if err := s.Store.DropDuePrices(ctx, claim); err != nil {
			return err
		}
	}
}

// observe names no source, so it moves only the price. Nobody has looked at the offer again, so it
// goes stale when the upload would have.
func (p DuePrice) observe() observation.Observation {
	return observation.Observation{
		Item:    offer.Item{SKU: p.SKU, URL: p.URL, Currency: p.Currency, Price: money.Some(p.Price)},
		EventID: fmt.Sprintf("sale-%d-%d", p.Listing, p.At.Unix()), Retailer: p.Retailer, AnnouncedBy: offer.Feed, At: p.At,
		FreshFor: max(time.Second, p.UploadedAt.Add(offer.DefaultFreshFor).Sub(p.At)),
	}
}
