package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"lowtide/shared/client"
	"lowtide/shared/gtin"
	"lowtide/shared/money"
	"lowtide/shared/observation"
	"lowtide/shared/offer"
)

const (
	products = 200
	sellers  = 3
	shops    = 12
	usd      = money.Currency("USD")
	// Prices stay within 8% of a product's usual one, except in a sale, which lasts and fires its alert.
	alertPercent, salePercent = 88, 85
)

// market is the workload, and what it remembers of its own doing.
type market struct {
	*world
	seed     uint64
	producer *kgo.Client
	wares    []*ware
	// broken are the records that can never succeed.
	broken map[string]bool
	// fed has the prices that the feed gave each of its SKUs, without repeats.
	fed     map[string][]money.Minor
	uploads int
	// wanted is what the model says, once the workload is over.
	wanted histories
}

// ware is a listing that events report on.
type ware struct {
	product       int
	retailer, sku string
	// price was the newest to be observed, at seenAt.
	price  money.Minor
	seenAt time.Time
	onSale bool
}

func usualPrice(product int) money.Minor { return money.Minor(2000 + 100*product) }

func barcode(product int) string {
	return gtin.Complete(fmt.Sprintf("40%010d", 1_357_913_579+7*product))
}

func shopper(product int) string { return fmt.Sprintf("shopper-%d@example.com", product) }

func (w *ware) observe(price money.Minor) *kgo.Record {
	at := time.Now().Add(-time.Second).Truncate(time.Millisecond)
	if !at.After(w.seenAt) {
		at = w.seenAt.Add(time.Millisecond)
	}
	w.price, w.seenAt = price, at
	o := observation.Observation{Retailer: w.retailer, At: at, Source: offer.Feed, Item: offer.Item{
		SKU: w.sku, URL: "https://" + w.retailer + ".example/" + w.sku, Details: offer.Details{GTIN: barcode(w.product)}, Currency: usd, Price: money.Some(price),
	}}
	value, _ := o.Encode()
	return &kgo.Record{Key: []byte(w.retailer), Value: value}
}

// openMarket registers the shops, lists their wares and sets an alert on every product.
func openMarket(ctx context.Context, w *world, seed uint64) (m *market, err error) {
	m = &market{world: w, seed: seed, broken: map[string]bool{}, fed: map[string][]money.Minor{}}
	if m.producer, err = kgo.NewClient(kgo.SeedBrokers(w.kafka.Address), kgo.DefaultProduceTopic(rawTopic), kgo.UnknownTopicRetries(-1)); err != nil {
		return nil, err
	}
	for shop := range shops + 1 {
		if _, err := client.Call[any](ctx, w.api, "POST /admin/retailers", map[string]string{"id": fmt.Sprint("shop-", shop), "country": "US"}); err != nil {
			return nil, err
		}
	}
	random := rand.New(rand.NewPCG(seed, 1))
	var first []*kgo.Record
	for product := range products {
		for _, shop := range random.Perm(shops)[:sellers] {
			listed := &ware{product: product, retailer: fmt.Sprint("shop-", shop), sku: fmt.Sprint("ware-", len(m.wares))}
			m.wares, first = append(m.wares, listed), append(first, listed.observe(usualPrice(product)))
		}
	}
	err = m.producer.ProduceSync(ctx, first...).FirstErr()
	if err == nil {
		err = eventually(ctx, 2*time.Minute, m.checkComparisons)
	}
	for product := 0; product < products && err == nil; product++ {
		err = m.setAlert(ctx, product)
	}
	return m, err
}

type comparison struct {
	Product struct{ ID string }
	Offers  []struct {
		SKU, Price string
		ObservedAt time.Time `json:"observed_at"`
	}
}

func (m *market) compare(ctx context.Context, product int) (comparison, error) {
	return client.Call[comparison](ctx, m.api, "GET /compare?gtin="+barcode(product), nil)
}

func (m *market) setAlert(ctx context.Context, product int) error {
	answer, err := m.compare(ctx, product)
	if err != nil {
		return err
	}
	_, err = client.Call[any](ctx, m.api, "POST /alerts", map[string]string{
		"product_id": answer.Product.ID, "target_price": usd.Format(usualPrice(product) * alertPercent / 100), "email": shopper(product),
	})
	return err
}
