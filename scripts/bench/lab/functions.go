package lab

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"sync"
	"time"

	"github.com/joho/godotenv"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	historywriter "lowtide/functions/history-writer"
	pricepipeline "lowtide/functions/price-pipeline"
	"lowtide/functions/trigger"
	"lowtide/infra/local"
	"lowtide/infra/local/triggers"
	"lowtide/shared/client"
	"lowtide/shared/kafka"
	"lowtide/shared/pace"
)

// Consumer is a function with its mapping.
type Consumer struct {
	Topic, Group string
	function     trigger.Function
	window       time.Duration
}

// The consumers that take an update to PostgreSQL and to ClickHouse.
var (
	Pipeline = Consumer{kafka.RawPriceEvents, "price-pipeline", pricepipeline.New, 0}
	History  = Consumer{kafka.PriceChanges, "history-writer", historywriter.New, time.Second}
)

// Play runs some consumers as `lowtide up` would, until they are stopped.
func (l *Lab) Play(ctx context.Context, consumers ...Consumer) (stop func(), err error) {
	var running sync.WaitGroup
	ctx, cancel := context.WithCancel(ctx)
	stop = func() { cancel(); running.Wait() }
	for _, c := range consumers {
		clients, err := l.Connect(ctx)
		if err != nil {
			stop()
			return nil, err
		}
		running.Go(func() {
			triggers.Kafka(ctx, triggers.Function{Name: c.Group, Timeout: 5 * time.Minute, Handler: c.function(clients)},
				triggers.Mapping{Brokers: l.Settings.KafkaBrokers, Topic: c.Topic, Group: c.Group, BatchSize: 10_000, Window: c.window})
		})
	}
	return stop, nil
}

// Drain times some consumers over all that waits for them.
func (l *Lab) Drain(ctx context.Context, consumers ...Consumer) (time.Duration, error) {
	started := time.Now()
	stop, err := l.Play(ctx, consumers...)
	if err != nil {
		return 0, err
	}
	defer stop()
	err = l.AwaitGroups(ctx, consumers...)
	return time.Since(started), err
}

// AwaitGroups waits for each consumer in turn to finish what its topic then holds.
func (l *Lab) AwaitGroups(ctx context.Context, consumers ...Consumer) error {
	admin, err := kadm.NewOptClient(kgo.SeedBrokers(l.Settings.KafkaBrokers...))
	if err != nil {
		return err
	}
	defer admin.Close()
	for _, c := range consumers {
		ends, err := admin.ListEndOffsets(ctx, c.Topic)
		for behind := true; behind && err == nil; {
			// The group does not exist until its first commit, and is then simply behind.
			committed, _ := admin.FetchOffsets(ctx, c.Group)
			behind = false
			ends.Each(func(end kadm.ListedOffset) {
				offset, _ := committed.Lookup(c.Topic, end.Partition)
				behind = behind || max(offset.At, 0) < end.Offset
			})
			if behind {
				err = pace.Sleep(ctx, 50*time.Millisecond)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Up runs all of Lowtide on the lab's stores, until the lab is closed. It has no rate limit, since
// one client stands for many.
func (l *Lab) Up(ctx context.Context) (client.Client, error) {
	settings, data := l.Settings, filepath.Join(l.Data, "up")
	settings.S3Endpoint, settings.RateLimit = "", 0
	ctx, stop := context.WithCancelCause(ctx)
	var running sync.WaitGroup
	running.Go(func() {
		stop(local.Up(ctx, settings, local.Options{Data: data, Listen: "127.0.0.1:0", Out: io.Discard}))
	})
	l.onClose(func() { stop(nil); running.Wait() })
	for pace.Sleep(ctx, 100*time.Millisecond) == nil {
		if env, _ := godotenv.Read(filepath.Join(data, "env")); env["LOWTIDE_URL"] != "" {
			return client.Client{URL: env["LOWTIDE_URL"], Token: settings.AdminToken}, nil
		}
	}
	return client.Client{}, errors.Join(errors.New("lowtide up did not start"), context.Cause(ctx))
}
