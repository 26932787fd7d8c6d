package trigger

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/aws/aws-lambda-go/lambda"
	"github.com/segmentio/encoding/json"

	"lowtide/shared/change"
	"lowtide/shared/deadletter"
)

// KafkaEvent is what an MSK mapping sends. Unlike events.KafkaEvent, it takes keys and values out of
// base64 while it is parsed, which spares a batch two copies of its 6 MB.
type KafkaEvent struct {
	EventSource string `json:"eventSource"`
	// Records is keyed "topic-partition", and ordered only within each key.
	Records map[string][]KafkaRecord `json:"records"`
}

// KafkaRecord is one record of a KafkaEvent.
type KafkaRecord struct {
	Topic         string `json:"topic"`
	Partition     int    `json:"partition"`
	Offset        int64  `json:"offset"`
	Timestamp     int64  `json:"timestamp"`
	TimestampType string `json:"timestampType"`
	Key           []byte `json:"key,omitempty"`
	Value         []byte `json:"value,omitempty"`
}

// Kafka handles a batch of records. After an error, Lambda sends the whole batch again.
func Kafka(process func(context.Context, []deadletter.Record) error) lambda.Handler {
	return handler(func(ctx context.Context, payload []byte) error {
		var event KafkaEvent
		if _, err := json.Parse(payload, &event, json.DontCopyString); err != nil {
			return fmt.Errorf("read a Kafka event: %w", err)
		}
		var records []deadletter.Record
		for _, partition := range event.Records {
			records = slices.Grow(records, len(partition))
			for _, r := range partition {
				records = append(records, deadletter.Record{
					Topic: r.Topic, Partition: r.Partition, Offset: r.Offset, Stamped: time.UnixMilli(r.Timestamp), Key: r.Key, Value: r.Value,
				})
			}
		}
		return process(ctx, records)
	})
}

// Changes handles a batch from price-changes. Only Lowtide writes there, and the change log has all
// that it wrote, so a record that holds no changes is logged and passed over.
func Changes(process func(context.Context, []change.Change) error) lambda.Handler {
	return Kafka(func(ctx context.Context, records []deadletter.Record) error {
		count := 0
		for _, record := range records {
			count += change.Packed(record.Value).Len()
		}
		changes := make([]change.Change, 0, count)
		for _, record := range records {
			var err error
			if changes, err = change.Packed(record.Value).Unpack(changes); errors.Is(err, change.ErrNewerFormat) {
				return err
			} else if err != nil {
				slog.ErrorContext(ctx, "a record on price-changes is passed over", "partition", record.Partition, "offset", record.Offset, "error", err)
			}
		}
		return process(ctx, changes)
	})
}
