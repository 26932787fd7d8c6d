package pipelinebench

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"lowtide/scripts/bench/lab"
	"lowtide/shared/gtin"
	"lowtide/shared/money"
	"lowtide/shared/observation"
	"lowtide/shared/offer"
	"lowtide/shared/retailer"
)

const (
	retailers = 500
	// largestShare is the part of all listings that one retailer has.
	largestShare = 0.3
	// sellers is how many listings share a barcode.
	sellers = 3
)

// item is one listing, with the price that it ought to have. It has no pointers, so that a million
// of them give the pipeline's garbage collector no work.
type item struct {
	number, shop int
	price        money.Minor
}

func (it item) retailer() string { return fmt.Sprintf("shop-%03d", it.shop) }

func (it item) sku() string { return fmt.Sprintf("SKU-%08d", it.number) }

func (it item) barcode() string {
	return gtin.Complete(fmt.Sprintf("40%010d", 1_357_913_579+it.number/sellers*7))
}

type workload struct {
	*lab.Lab
	items  []item
	random *rand.Rand
}

func newWorkload(ctx context.Context, l *lab.Lab, listings int) (*workload, error) {
	w := &workload{Lab: l, items: make([]item, listings), random: rand.New(rand.NewPCG(1, 2))}
	for shop := range retailers {
		if err := l.Postgres.AddRetailer(ctx, retailer.Retailer{ID: item{shop: shop}.retailer(), Country: "US", Currencies: []money.Currency{"USD"}}); err != nil {
			return nil, err
		}
	}
	var base money.Minor
	for i := range w.items {
		if i%sellers == 0 {
			base = 1000 + w.below(50_000)
		}
		shop := 0
		if i%sellers != 0 || w.random.Float64() > largestShare*sellers {
			shop = 1 + w.random.IntN(retailers-1)
		}
		w.items[i] = item{number: i, shop: shop, price: base + w.below(base/10)}
	}
	return w, nil
}

func (w *workload) below(limit money.Minor) money.Minor {
	return money.Minor(w.random.Int64N(int64(limit)))
}

// reprice moves every price by up to 10%, and returns the items in a random order.
func (w *workload) reprice() []item {
	for i := range w.items {
		price := &w.items[i].price
		*price += (1 + w.below(*price/10)) * (2*w.below(2) - 1)
	}
	shuffled := slices.Clone(w.items)
	w.random.Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
	return shuffled
}

// publish puts an observation of each item on raw-price-events. They carry a barcode and no title,
// so that founding the listings does not become a benchmark of matching.
func (w *workload) publish(ctx context.Context, items []item) error {
	at := time.Now().Truncate(time.Millisecond)
	for chunk := range slices.Chunk(items, 20_000) {
		observations := make([]observation.Observation, len(chunk))
		for i, it := range chunk {
			observations[i] = observation.Observation{
				EventID: fmt.Sprint(it.sku(), "-", at.UnixMilli()), Retailer: it.retailer(), At: at, Source: offer.Feed,
				Item: offer.Item{
					SKU: it.sku(), URL: "https://" + it.retailer() + ".example/products/" + it.sku(), Details: offer.Details{GTIN: it.barcode()},
					Currency: "USD", Price: money.Some(it.price), Shipping: money.Some(495), Availability: offer.InStock,
				},
			}
		}
		if err := w.Kafka.PublishObservations(ctx, observations); err != nil {
			return err
		}
	}
	return nil
}

// check fails unless a table's prices add up as the items' do, each weighted by its SKU.
func (w *workload) check(ctx context.Context, table string, items []item) error {
	var want, got int64
	for _, it := range items {
		want += int64(it.price) * int64('0'+it.number%10)
	}
	err := w.SQL.QueryRow(ctx, `SELECT sum(price * ascii(right(sku, 1))) FROM `+table).Scan(&got)
	if err == nil && got != want {
		err = fmt.Errorf("%s did not end with the prices that were sent", table)
	}
	return err
}
