// Package kafka writes to Lowtide's topics and watches their consumer groups. Lambda does the consuming.
package kafka

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"time"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"lowtide/shared/change"
	"lowtide/shared/observation"
)

// The topics.
const (
	RawPriceEvents = "raw-price-events"
	PriceChanges   = "price-changes"
	DeadLetters    = "raw-price-events-dlq"
)

// MaxRecordBytes is Kafka's usual limit. Dead letters get twice that, to hold any record and its reason.
const MaxRecordBytes = 1 << 20

// Cluster is a set of connections, opened as they are needed.
type Cluster struct {
	transport            *kafkago.Transport
	client               *kafkago.Client
	raw, changes, failed *kafkago.Writer

	adminOptions []kgo.Opt
	adminMutex   sync.Mutex
	adminClient  *kadm.Client
}

// Open takes the brokers' host:port addresses.
func Open(brokers []string) *Cluster {
	address, transport := kafkago.TCP(brokers...), &kafkago.Transport{ClientID: "lowtide"}
	producing := bounded{RoundTripper: transport, slots: make(chan struct{}, maxInFlight)}
	writer := func(topic string, batchSize int, batchBytes int64) *kafkago.Writer {
		return &kafkago.Writer{
			Addr: address, Transport: producing, Topic: topic,
			RequiredAcks: kafkago.RequireAll,
			// The Java client's choice of partition, so that any producer keeps a retailer's events together.
			Balancer:    kafkago.Murmur2Balancer{},
			Compression: kafkago.Snappy,
			// Callers hand over whole batches, so there is nothing to wait for. The library makes room
			// for a full batch at each write to each partition, so the size is about what its bytes can hold.
			BatchTimeout: 2 * time.Millisecond, BatchSize: batchSize, BatchBytes: batchBytes,
			MaxAttempts: 4,
		}
	}
	return &Cluster{
		transport: transport,
		client:    &kafkago.Client{Addr: address, Transport: transport, Timeout: 10 * time.Second},
		raw:       writer(RawPriceEvents, 2500, MaxRecordBytes),
		changes:   writer(PriceChanges, 20, MaxRecordBytes),
		failed:    writer(DeadLetters, 1000, 2*MaxRecordBytes),

		adminOptions: []kgo.Opt{kgo.SeedBrokers(brokers...), kgo.ClientID("lowtide")},
	}
}

// Close ends the connections.
func (c *Cluster) Close() {
	for _, writer := range []*kafkago.Writer{c.raw, c.changes, c.failed} {
		_ = writer.Close()
	}
	c.transport.CloseIdleConnections()
	if c.adminClient != nil {
		c.adminClient.Close()
	}
}

// Ping fails unless a broker answers.
func (c *Cluster) Ping(ctx context.Context) error {
	_, err := c.positionAt(ctx, DeadLetters, topicEnd)
	return err
}

// PublishObservations returns once all replicas have them.
func (c *Cluster) PublishObservations(ctx context.Context, observations []observation.Observation) error {
	messages := make([]kafkago.Message, len(observations))
	for i := range observations {
		value, err := observations[i].Encode()
		if err != nil {
			return err
		}
		messages[i] = kafkago.Message{Key: []byte(observations[i].Retailer), Value: value}
	}
	return write(ctx, c.raw, messages)
}

// PublishChanges writes a record for each entry. Readers go by versions, so any partition will do.
func (c *Cluster) PublishChanges(ctx context.Context, entries []change.Entry) error {
	var messages []kafkago.Message
	for _, entry := range entries {
		if entry.Packed != nil {
			messages = append(messages, kafkago.Message{Key: strconv.AppendInt(nil, entry.ID, 10), Value: entry.Packed})
		}
	}
	return write(ctx, c.changes, messages)
}

func write(ctx context.Context, writer *kafkago.Writer, messages []kafkago.Message) error {
	err := writer.WriteMessages(ctx, messages...)
	// The library's own text would list the same failure once for every message.
	if failures, several := errors.AsType[kafkago.WriteErrors](err); several {
		err = cmp.Or(failures...)
	}
	if err != nil {
		return fmt.Errorf("write to %s: %w", writer.Topic, err)
	}
	return nil
}
