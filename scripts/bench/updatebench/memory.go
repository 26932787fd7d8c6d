package updatebench

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	alertchecker "lowtide/functions/alert-checker"
	anomalydetector "lowtide/functions/anomaly-detector"
	historywriter "lowtide/functions/history-writer"
	pricepipeline "lowtide/functions/price-pipeline"
	"lowtide/functions/trigger"
	"lowtide/scripts/bench/figure"
	"lowtide/shared/change"
	"lowtide/shared/money"
	"lowtide/shared/offer"
)

// Lambda's limit of 6 MB allows about this many records of each topic.
const (
	eventsPerCall  = 8000
	entriesPerCall = 70
)

// Memory gives each Kafka function the largest event that Lambda can send, and sees what it takes.
func Memory(ctx context.Context, scale float64) (figures []figure.Figure, err error) {
	w, err := newWorkload(ctx, options{listings: max(eventsPerCall, int(fullSize/5*scale)), logged: true})
	if err != nil {
		return nil, err
	}
	defer w.Close()
	// A function has Go's defaults, where the lab is tuned to run them all.
	defer debug.SetGCPercent(debug.SetGCPercent(100))
	repriced, _ := w.round(eventsPerCall, 1)
	changes := w.packedChanges()
	call := func(function trigger.Function, values [][]byte) func() error {
		payload := kafkaEvent(values)
		return func() error { _, err := function(w.Stores).Invoke(ctx, payload); return err }
	}
	for _, work := range []struct {
		name string
		do   func() error
	}{
		{"price-pipeline, new prices", call(pricepipeline.New, w.encoded(repriced))},
		{"price-pipeline, new listings", call(pricepipeline.New, w.encoded(w.invent(len(w.items)+sellers, eventsPerCall)))},
		{"history-writer", call(historywriter.New, changes)},
		{"anomaly-detector", call(anomalydetector.New, changes)},
		{"alert-checker", call(alertchecker.New, changes)},
		{"search-indexer", func() error { return w.Postgres.IndexForSearch(ctx) }},
	} {
		_, before, _ := figure.Cost(func() error { return nil })
		_, peak, workErr := figure.Cost(work.do)
		figures, err = append(figures, figure.Figure{Name: "Memory for the largest batch: " + work.name, Value: peak - before, Unit: "MB"}), errors.Join(err, workErr)
	}
	return figures, err
}

func (w *workload) encoded(items []item) (values [][]byte) {
	for _, it := range items {
		value, _ := new(it.observed(w.polledAt)).Encode()
		values = append(values, value)
	}
	return values
}

func (w *workload) packedChanges() (values [][]byte) {
	changes := make([]change.Change, 1000*entriesPerCall)
	for i := range changes {
		it := w.items[w.random.IntN(len(w.items))]
		changes[i] = change.Change{
			ListingID: it.listingID(), ProductID: it.productID(), Retailer: it.retailer(), SKU: it.sku(), Version: 2, ObservedAt: w.polledAt,
			Terms: offer.Terms{Currency: "USD", Price: money.Some(it.price), Availability: offer.InStock, Condition: offer.New},
		}
	}
	for _, entry := range change.Entries(changes, nil) {
		values = append(values, entry.Packed)
	}
	return values
}

func kafkaEvent(values [][]byte) []byte {
	records := make([]trigger.KafkaRecord, len(values))
	for i, value := range values {
		records[i] = trigger.KafkaRecord{Topic: "topic", Offset: int64(i), Timestamp: time.Now().UnixMilli(), Key: fmt.Append(nil, i), Value: value}
	}
	payload, _ := json.Marshal(trigger.KafkaEvent{Records: map[string][]trigger.KafkaRecord{"topic-0": records}})
	return payload
}
