package updatebench

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"time"

	kafkago "github.com/segmentio/kafka-go"

	"lowtide/scripts/bench/figure"
	"lowtide/scripts/bench/lab"
	"lowtide/shared/api"
	"lowtide/shared/client"
	"lowtide/shared/money"
	"lowtide/shared/pace"
	"lowtide/shared/upload"
)

func feedOf(items []item) []byte {
	var file bytes.Buffer
	rows := csv.NewWriter(&file)
	_ = rows.Write([]string{"id", "title", "brand", "gtin", "link", "price", "shipping", "availability"})
	for _, it := range items {
		d := it.details()
		_ = rows.Write([]string{it.sku(), d.Title, d.Brand, d.GTIN, it.link(), money.Currency("USD").Format(it.price) + " USD", "US:::4.95 USD", "in_stock"})
	}
	rows.Flush()
	return file.Bytes()
}

func (l *live) push(ctx context.Context, shop string, feed []byte) (key string, err error) {
	return l.api.Upload(ctx, api.NewUpload{Retailer: shop, Filename: "feed.csv"}, bytes.NewReader(feed), int64(len(feed)))
}

// changedFeed uploads the largest retailer's catalogue with every price changed.
func (l *live) changedFeed(ctx context.Context) ([]figure.Figure, error) {
	var rows []item
	for i := range l.items {
		if l.items[i].shop == 0 {
			rows = append(rows, l.reprice(&l.items[i]))
		}
	}
	rowwise, err := l.rowAtATime(ctx, rows)
	if err != nil {
		return nil, err
	}
	feed, started := feedOf(rows), time.Now()
	key, err := l.push(ctx, rows[0].retailer(), feed)
	if err != nil {
		return nil, err
	}
	report, err := l.api.Await(ctx, key, func(upload.Report) {})
	ours := rate(len(rows), time.Since(started))
	if err == nil && report.Changed+report.Held != int64(len(rows)) {
		err = fmt.Errorf("a feed of %d changed rows ended with %+v", len(rows), report.Counts)
	}
	return []figure.Figure{figure.Times("A feed with every price changed, upload to applied", ours, "rows/s", "row at a time", rowwise, 10)}, err
}

// fairness follows a small retailer's updates for a minute while a new one, on the same partition,
// loads a first feed as large as the whole catalogue.
func (l *live) fairness(ctx context.Context) ([]figure.Figure, error) {
	newcomer := item{shop: retailers}
	rows := l.invent(len(l.items)+sellers, len(l.items))
	for i := range rows {
		rows[i].shop, rows[i].number = newcomer.shop, rows[0].number+i*sellers
	}
	if err := l.register(ctx, newcomer.shop); err != nil {
		return nil, err
	}
	key, err := l.push(ctx, newcomer.retailer(), feedOf(rows))
	small := slices.IndexFunc(l.items, func(it item) bool { return it.shop != 0 && partitionOf(it) == partitionOf(newcomer) })
	var delays lab.Latencies
	for until := time.Now().Add(time.Minute); err == nil && time.Now().Before(until); {
		delay, followErr := l.follow(ctx, []item{l.reprice(&l.items[small])})
		delays, err = append(delays, delay), errors.Join(followErr, pace.Sleep(ctx, time.Duration(l.random.Int64N(int64(time.Second)))))
	}
	if err != nil {
		return nil, err
	}
	report, err := client.Call[upload.Report](ctx, l.api, "GET "+client.RetailerPath(newcomer.retailer())+"/uploads/report?key="+key, nil)
	return []figure.Figure{
		figure.Under("A small retailer's update during another's first feed, at worst", slices.Max(delays).Seconds(), "s", 10),
		{Name: "That first feed, in its first minute", Value: rate(int(report.New), time.Minute), Unit: "rows/s"},
	}, err
}

func partitionOf(it item) int {
	return kafkago.Murmur2Balancer{}.Balance(kafkago.Message{Key: []byte(it.retailer())}, 0, 1, 2, 3, 4, 5, 6, 7)
}
