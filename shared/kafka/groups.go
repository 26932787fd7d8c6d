package kafka

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"

	"lowtide/shared/status"
)

// Groups has the topic of each consumer group in template.yaml.
var Groups = map[string]string{
	"price-pipeline":   RawPriceEvents,
	"history-writer":   PriceChanges,
	"anomaly-detector": PriceChanges,
	"alert-checker":    PriceChanges,
}

// admin is a client of franz-go, which asks a broker about all its partitions in one request, and
// follows a group to its new coordinator.
func (c *Cluster) admin() (*kadm.Client, error) {
	c.adminMutex.Lock()
	defer c.adminMutex.Unlock()
	if c.adminClient == nil {
		client, err := kadm.NewOptClient(append(c.adminOptions, kgo.RetryTimeout(6*time.Second))...)
		if err != nil {
			return nil, err
		}
		c.adminClient = client
	}
	return c.adminClient, nil
}

// position has an offset for each partition of a topic.
type position map[int32]int64

// beyond counts the records by which it is ahead of another.
func (p position) beyond(other position) (records int64) {
	for partition, offset := range p {
		records += max(offset-other[partition], 0)
	}
	return records
}

// Kafka takes these two in place of a time.
const (
	topicEnd   = -1
	topicStart = -2
)

// positionAt finds each partition's first record from a Unix millisecond on, or else its end.
func (c *Cluster) positionAt(ctx context.Context, topic string, millisecond int64) (position, error) {
	admin, err := c.admin()
	if err != nil {
		return nil, err
	}
	listed, err := admin.ListOffsetsAfterMilli(ctx, millisecond, topic)
	if err = cmp.Or(err, listed.Error()); err != nil {
		return nil, fmt.Errorf("read the offsets of %s: %w", topic, err)
	}
	found := position{}
	listed.Each(func(o kadm.ListedOffset) { found[o.Partition] = o.Offset })
	return found, nil
}

// positionOf finds the next record that a group will read in each partition.
func (c *Cluster) positionOf(ctx context.Context, group, topic string) (position, error) {
	next, err := c.positionAt(ctx, topic, topicStart)
	if err != nil {
		return nil, err
	}
	committed, err := c.adminClient.FetchOffsets(ctx, group)
	if err = cmp.Or(err, committed.Error()); err != nil && !errors.Is(err, kerr.GroupIDNotFound) {
		return nil, fmt.Errorf("read the offsets of the group %s: %w", group, err)
	}
	for partition, offset := range committed[topic] {
		next[partition] = max(next[partition], offset.At)
	}
	return next, nil
}

// Lag implements status.Topics. It asks only the brokers, so a consumer that has stopped falls behind like any other.
func (c *Cluster) Lag(ctx context.Context, group string) (status.Consumer, error) {
	topic, now := Groups[group], time.Now()
	end, err := c.positionAt(ctx, topic, topicEnd)
	if err != nil {
		return status.Consumer{}, err
	}
	next, err := c.positionOf(ctx, group, topic)
	lag := status.Consumer{Group: group, Topic: topic, LagRecords: end.beyond(next)}
	if err != nil || lag.LagRecords == 0 {
		return lag, err
	}
	lag.LagSeconds, err = largest(func(seconds int64) (bool, error) {
		then, err := c.positionAt(ctx, topic, max(now.UnixMilli()-1000*seconds, 0))
		return then.beyond(next) > 0 && seconds <= now.Unix(), err
	})
	return lag, err
}

// largest finds, to within 2%, the largest number of which something holds that also holds of all
// smaller ones. Searching the brokers' time indexes this way spares reading a record of each partition.
func largest(holds func(int64) (bool, error)) (int64, error) {
	var low, high int64
	for high == 0 || high-low > max(1, low/50) {
		guess := (low + high) / 2
		if high == 0 {
			guess = 4*low + 1
		}
		switch held, err := holds(guess); {
		case err != nil:
			return 0, err
		case held:
			low = guess
		default:
			high = guess
		}
	}
	return low, nil
}

// EventsSince implements status.Topics.
func (c *Cluster) EventsSince(ctx context.Context, since time.Time) (int64, error) {
	then, err := c.positionAt(ctx, RawPriceEvents, since.UnixMilli())
	if err != nil {
		return 0, err
	}
	end, err := c.positionAt(ctx, RawPriceEvents, topicEnd)
	return end.beyond(then), err
}

// Rewind implements replay.Offsets. It never moves a group forward, which would skip records, and
// Kafka refuses it while the group has members.
func (c *Cluster) Rewind(ctx context.Context, group string, since time.Time) (records int64, err error) {
	topic := Groups[group]
	then, err := c.positionAt(ctx, topic, max(since.UnixMilli(), 0))
	if err != nil {
		return 0, err
	}
	next, err := c.positionOf(ctx, group, topic)
	if err != nil {
		return 0, err
	}
	var offsets kadm.Offsets
	for partition, offset := range then {
		offsets.AddOffset(topic, partition, min(offset, next[partition]), -1)
	}
	if err := c.adminClient.CommitAllOffsets(ctx, group, offsets); err != nil {
		return 0, fmt.Errorf("move the offsets of the group %s: %w", group, err)
	}
	return next.beyond(then), nil
}
