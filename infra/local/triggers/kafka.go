package triggers

import (
	"context"
	"encoding/base64"
	"errors"
	"log/slog"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/segmentio/encoding/json"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"

	"lowtide/functions/trigger"
)

// Mapping is a Lambda event-source mapping.
type Mapping struct {
	Brokers      []string
	Topic, Group string
	BatchSize    int
	Window       time.Duration
	// Visits, if given, are those that it gives way to.
	Visits *Visits
}

const (
	// maxPollers share a topic's partitions, and each has at most one call in flight.
	maxPollers = 8
	// maxPayload is Lambda's limit, less room for what surrounds the records.
	maxPayload = 6<<20 - 64<<10
	// recordOverhead is the most JSON around a record's topic, key and value.
	recordOverhead = 150
)

var timestampTypes = map[int8]string{-1: "NO_TIMESTAMP_TYPE", 0: "CREATE_TIME", 1: "LOG_APPEND_TIME"}

// Kafka gives a function its topic in batches. It repeats a batch until the function succeeds, and
// only then commits the offsets.
func Kafka(ctx context.Context, f Function, m Mapping) {
	var running sync.WaitGroup
	pollers := maxPollers
	if m.Window > 0 {
		// A function that waits for a window wants few, large batches.
		pollers = 1
	}
	turns := newTurns(m.Visits)
	for share := range pollers {
		running.Go(func() {
			p := &poller{Mapping: m, function: f, share: share, shares: pollers, turns: turns}
			if f.persist(ctx, func() error { return p.connect(ctx) }) {
				defer p.client.Close()
				p.run(ctx)
			}
		})
	}
	running.Wait()
}

type poller struct {
	Mapping
	function Function
	// It has the partitions whose number leaves share when divided by shares.
	share, shares int
	turns         turns
	client        *kgo.Client
	// waiting are fetched records that did not fit in the last batch.
	waiting []*kgo.Record
	// waitingBytes is the most that they add to an event.
	waitingBytes int
	// payload is the last event, whose memory the next takes over.
	payload []byte
}

// connect takes a share of the partitions outright. Joining the group would leave a restart after a
// kill waiting for the dead member's session to end.
func (p *poller) connect(ctx context.Context) error {
	admin, err := kadm.NewOptClient(kgo.SeedBrokers(p.Brokers...))
	if err != nil {
		return err
	}
	defer admin.Close()
	starts, err := p.committed(ctx, admin)
	if err != nil {
		return err
	}
	p.client, err = kgo.NewClient(kgo.SeedBrokers(p.Brokers...), kgo.FetchMaxPartitionBytes(512<<10),
		kgo.ConsumePartitions(map[string]map[int32]kgo.Offset{p.Topic: starts}))
	return err
}

func (p *poller) committed(ctx context.Context, admin *kadm.Client) (map[int32]kgo.Offset, error) {
	topics, err := admin.ListTopics(ctx, p.Topic)
	if err = errors.Join(err, topics.Error()); err != nil {
		return nil, err
	}
	offsets, err := admin.FetchOffsets(ctx, p.Group)
	if err != nil && !errors.Is(err, kerr.GroupIDNotFound) {
		return nil, err
	}
	starts := map[int32]kgo.Offset{}
	for partition := range topics[p.Topic].Partitions {
		if int(partition)%p.shares != p.share {
			continue
		}
		starts[partition] = kgo.NewOffset().AtStart()
		if offset, found := offsets.Lookup(p.Topic, partition); found && offset.At >= 0 {
			starts[partition] = kgo.NewOffset().At(offset.At)
		}
	}
	return starts, nil
}

func (p *poller) run(ctx context.Context) {
	for p.gather(ctx); ctx.Err() == nil; p.gather(ctx) {
		payload, offsets, err := p.cut()
		if err != nil {
			slog.Error("cannot encode a batch", "function", p.function.Name, "error", err)
			return
		}
		call := func() error { return p.function.invoke(ctx, payload) }
		if p.function.persist(ctx, func() error { return p.turns.take(ctx, call) }) {
			p.function.persist(ctx, func() error { return kadm.NewClient(p.client).CommitAllOffsets(ctx, p.Group, offsets) })
		}
	}
}

// gather waits for a record, then for a full batch or the end of the window.
func (p *poller) gather(ctx context.Context) {
	for len(p.waiting) == 0 && ctx.Err() == nil {
		p.poll(ctx)
	}
	window, cancel := context.WithTimeout(ctx, p.Window)
	defer cancel()
	for !p.isFull() && window.Err() == nil {
		p.poll(window)
	}
	if !p.isFull() {
		p.poll(nil) //nolint:staticcheck // With no context, the client hands over what it has without waiting.
	}
}

func (p *poller) isFull() bool { return len(p.waiting) >= p.BatchSize || p.waitingBytes >= maxPayload }

func (p *poller) poll(ctx context.Context) {
	fetches := p.client.PollRecords(ctx, p.BatchSize-len(p.waiting))
	fetches.EachError(func(_ string, partition int32, err error) {
		if partition >= 0 {
			slog.Warn("cannot read a partition", "topic", p.Topic, "partition", partition, "error", err)
		}
	})
	fetches.EachRecord(p.keep)
}

func (p *poller) keep(r *kgo.Record) {
	p.waiting, p.waitingBytes = append(p.waiting, r), p.waitingBytes+eventBytes(r)
}

func eventBytes(r *kgo.Record) int {
	return recordOverhead + len(r.Topic) + base64.StdEncoding.EncodedLen(len(r.Key)+len(r.Value))
}

// cut takes the waiting records that fit in one event, and returns the offsets that follow them.
func (p *poller) cut() ([]byte, kadm.Offsets, error) {
	partitions := map[int32][]trigger.KafkaRecord{}
	size := 0
	for len(p.waiting) > 0 {
		r := p.waiting[0]
		grown := size + eventBytes(r)
		if grown > maxPayload && size > 0 {
			break
		}
		size, p.waiting = grown, p.waiting[1:]
		partitions[r.Partition] = append(partitions[r.Partition], trigger.KafkaRecord{
			Topic: r.Topic, Partition: int(r.Partition), Offset: r.Offset, Key: r.Key, Value: r.Value,
			Timestamp: r.Timestamp.UnixMilli(), TimestampType: timestampTypes[r.Attrs.TimestampType()],
		})
	}
	p.waitingBytes -= size
	event := trigger.KafkaEvent{EventSource: "aws:kafka", Records: map[string][]trigger.KafkaRecord{}}
	var offsets kadm.Offsets
	for partition, records := range partitions {
		event.Records[p.Topic+"-"+strconv.Itoa(int(partition))] = records
		offsets.AddOffset(p.Topic, partition, records[len(records)-1].Offset+1, -1)
	}
	var err error
	p.payload, err = json.Append(slices.Grow(p.payload[:0], size+1024), &event, 0)
	return p.payload, offsets, err
}
