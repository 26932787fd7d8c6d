package services

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"path/filepath"
	"strconv"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"

	"lowtide/shared/kafka"
	"lowtide/shared/pace"
)

func (s *Services) startKafka(context.Context) error {
	listen, err := s.endpoint("kafka")
	if err != nil {
		return err
	}
	broker, err := kfake.NewCluster(kfake.NumBrokers(1), kfake.ListenFn(func(_, _ string) (net.Listener, error) { return listen.listener, nil }),
		kfake.DataDir(filepath.Join(s.Data, "kafka")), kfake.SyncWrites())
	if err != nil {
		return fmt.Errorf("start Kafka: %w", err)
	}
	s.onStop(broker.Close)
	s.Settings.KafkaBrokers = broker.ListenAddrs()
	return nil
}

// CreateTopics adds the topics that the brokers lack, sized for one machine.
func (s *Services) CreateTopics(ctx context.Context) error {
	const partitions, brokersDefault = 8, -1
	client, err := kgo.NewClient(kgo.SeedBrokers(s.Settings.KafkaBrokers...), kgo.RetryTimeout(5*time.Second), kgo.MetadataMinAge(100*time.Millisecond))
	if err != nil {
		return err
	}
	defer client.Close()
	for _, topic := range []struct {
		name       string
		partitions int32
		maxBytes   int
	}{
		{kafka.RawPriceEvents, partitions, kafka.MaxRecordBytes},
		{kafka.PriceChanges, partitions, kafka.MaxRecordBytes},
		{kafka.DeadLetters, 1, 2 * kafka.MaxRecordBytes},
	} {
		_, err := kadm.NewClient(client).CreateTopic(ctx, topic.partitions, brokersDefault, map[string]*string{
			"retention.ms": new(strconv.FormatInt((7 * 24 * time.Hour).Milliseconds(), 10)),
			// The broker's clock says when an event arrived, whatever its producer's says.
			"message.timestamp.type": new("LogAppendTime"),
			"max.message.bytes":      new(strconv.Itoa(topic.maxBytes + 1024)),
		}, topic.name)
		if err != nil && !errors.Is(err, kerr.TopicAlreadyExists) {
			return fmt.Errorf("create the topic %s on %v: %w", topic.name, s.Settings.KafkaBrokers, err)
		}
	}
	return awaitLeaders(ctx, kadm.NewClient(client))
}

// awaitLeaders waits out the moment in which Apache Kafka has made a topic but does not serve it yet.
func awaitLeaders(ctx context.Context, admin *kadm.Client) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for {
		ends, err := admin.ListEndOffsets(ctx, kafka.RawPriceEvents, kafka.PriceChanges, kafka.DeadLetters)
		if err = cmp.Or(err, ends.Error()); err == nil {
			return nil
		}
		if pace.Sleep(ctx, 100*time.Millisecond) != nil {
			return fmt.Errorf("wait for Kafka's topics: %w", err)
		}
	}
}
