package main

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"lowtide/shared/money"
)

// histories has each SKU's prices, oldest first. The last is the current one.
type histories map[string][]money.Minor

// model is all that the pipeline should do to this workload. Given the events in the order that Kafka
// stored them, one that is newer than any before sets the price, and history has each change.
func (m *market) model(ctx context.Context) (histories, error) {
	wanted, newest := maps.Clone(m.fed), map[string]time.Time{}
	return wanted, m.readTopic(ctx, func(value []byte) {
		var event struct {
			SKU, Price string
			At         time.Time `json:"scraped_at"`
		}
		if json.Unmarshal(value, &event) != nil || m.fed[event.SKU] != nil || !event.At.After(newest[event.SKU]) {
			return
		}
		newest[event.SKU] = event.At
		if past := wanted[event.SKU]; len(past) == 0 || usd.Format(past[len(past)-1]) != event.Price {
			price, _ := usd.ParseMaybe(event.Price)
			wanted[event.SKU] = append(past, price.Minor)
		}
	})
}

func (m *market) readTopic(ctx context.Context, visit func(value []byte)) error {
	reader, err := kgo.NewClient(kgo.SeedBrokers(m.kafka.Address), kgo.ConsumeTopics(rawTopic))
	if err != nil {
		return err
	}
	defer reader.Close()
	ends, err := kadm.NewClient(reader).ListEndOffsets(ctx, rawTopic)
	var left int64
	ends.Each(func(end kadm.ListedOffset) { left += end.Offset })
	for err = errors.Join(err, ends.Error()); left > 0 && err == nil; {
		fetches := reader.PollFetches(ctx)
		fetches.EachRecord(func(r *kgo.Record) { visit(r.Value) })
		left, err = left-int64(fetches.NumRecords()), fetches.Err()
	}
	return err
}

func (h histories) changes() (count int) {
	for _, prices := range h {
		count += len(prices)
	}
	return count
}
