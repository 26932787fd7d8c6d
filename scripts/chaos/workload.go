package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
	"golang.org/x/sync/errgroup"

	"lowtide/shared/money"
	"lowtide/shared/pace"
	"lowtide/shared/upload"
)

const (
	rawTopic = "raw-price-events"
	// feedRows is enough for the routine ones to skip Kafka.
	feedRows = 5200
	// maxCacheAge is how far a cached answer may be behind.
	maxCacheAge = 2 * time.Second
)

// sendEvents produces batches while busy. Some come late, some twice, and some have a broken record.
func (m *market) sendEvents(ctx, busy context.Context) error {
	random := rand.New(rand.NewPCG(m.seed, 2))
	var late []*kgo.Record
	for pace.Sleep(busy, 100*time.Millisecond) == nil {
		batch := m.nextBatch(random)
		switch random.IntN(10) {
		case 0:
			batch, late = late, batch
		case 1:
			for _, r := range batch {
				late = append(late, &kgo.Record{Key: r.Key, Value: r.Value})
			}
		case 2:
			batch, late = append(batch, late...), nil
		}
		if err := m.producer.ProduceSync(ctx, batch...).FirstErr(); err != nil {
			return err
		}
	}
	return m.producer.ProduceSync(ctx, late...).FirstErr()
}

func (m *market) nextBatch(random *rand.Rand) (batch []*kgo.Record) {
	for range 30 {
		w := m.wares[random.IntN(len(m.wares))]
		percent := 92 + 4*random.IntN(5)
		// Every other product is never on sale, so its alert must not fire.
		if w.onSale = w.onSale || w.product%2 == 0 && random.IntN(300) == 0; w.onSale {
			percent = salePercent - random.IntN(2)
		}
		batch = append(batch, w.observe(usualPrice(w.product)*money.Minor(percent)/100))
	}
	if random.IntN(50) == 0 {
		value := fmt.Sprint("broken record ", len(m.broken))
		m.broken[value], batch = true, append(batch, &kgo.Record{Key: batch[0].Key, Value: []byte(value)})
	}
	return batch
}

// sendFeeds drops one shop's feed into the bucket again and again, and checks each report.
func (m *market) sendFeeds(ctx, busy context.Context) error {
	random := rand.New(rand.NewPCG(m.seed, 3))
	for ; pace.Sleep(busy, 2*time.Second) == nil; m.uploads++ {
		text, wanted := m.nextFeed(random)
		key := fmt.Sprintf("%sshop-%d/%d.csv", upload.Incoming, shops, m.uploads)
		if err := errors.Join(os.WriteFile(m.folder("next.csv"), []byte(text), 0o600), os.Rename(m.folder("next.csv"), m.folder("s3", key))); err != nil {
			return err
		}
		waiting, cancel := context.WithTimeout(ctx, 10*time.Minute)
		report, err := m.api.Await(waiting, key, func(upload.Report) {})
		cancel()
		if err != nil || report.Counts != wanted {
			return errors.Join(err, fmt.Errorf("upload %s is %s with %+v, and should have %+v", key, report.State, report.Counts, wanted))
		}
	}
	return nil
}

// nextFeed leaves most prices, moves some a little, and a few by enough to need the pipeline.
func (m *market) nextFeed(random *rand.Rand) (string, upload.Counts) {
	var text strings.Builder
	var counts upload.Counts
	text.WriteString("id,price\n")
	for row := range feedRows {
		sku, price := fmt.Sprint("fed-", row), []money.Minor{1000, 1000, 1000, 1000, 1000, 1000, 1000, 1000, 1050, 1300}[random.IntN(10)]
		switch past := m.fed[sku]; {
		case len(past) == 0:
			m.fed[sku] = []money.Minor{price}
			counts.New++
		case past[len(past)-1] != price:
			m.fed[sku] = append(past, price)
			counts.Changed++
		default:
			counts.Unchanged++
		}
		fmt.Fprintf(&text, "%s,%s USD\n", sku, usd.Format(price))
	}
	return text.String(), counts
}

// watchCache keeps answers cached, and fails if one is further behind PostgreSQL than is promised.
func (m *market) watchCache(busy context.Context) error {
	watching, ctx := errgroup.WithContext(busy)
	watching.SetLimit(60)
	for pace.Sleep(ctx, 50*time.Millisecond) == nil {
		watching.TryGo(func() error { return m.watchOnce(ctx, m.wares[rand.IntN(len(m.wares)/10)]) })
	}
	return watching.Wait()
}

// watchOnce judges answers only. Failing to give one is in order while PostgreSQL or the handlers are down.
func (m *market) watchOnce(ctx context.Context, w *ware) error {
	var stored time.Time
	_ = m.sql.QueryRow(ctx, `SELECT seen_at FROM listings WHERE retailer_id = $1 AND sku = $2 AND sku <> ''`, w.retailer, w.sku).Scan(&stored)
	time.Sleep(maxCacheAge)
	answer, _ := m.compare(ctx, w.product)
	for _, o := range answer.Offers {
		if o.SKU == w.sku && o.ObservedAt.Before(stored) {
			return fmt.Errorf("a stale cache: %s shows as of %v, though %v was stored %v before", w.sku, o.ObservedAt, stored, maxCacheAge)
		}
	}
	return nil
}
