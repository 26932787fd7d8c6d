package kafka

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	kafkago "github.com/segmentio/kafka-go"
)

// operators is the consumer group whose offset divides settled dead letters from waiting ones.
const operators = "lowtide-operators"

// backlog is the stretch of the dead-letter topic, which has one partition, that is not yet settled.
type backlog struct{ next, end int64 }

func (b *backlog) size() int64 { return max(b.end-b.next, 0) }

// WaitingDeadLetters implements status.Topics.
func (c *Cluster) WaitingDeadLetters(ctx context.Context) (int64, error) {
	queue, err := c.backlog(ctx)
	if err != nil {
		return 0, err
	}
	return queue.size(), nil
}

func (c *Cluster) backlog(ctx context.Context) (*backlog, error) {
	bounds, err := c.client.ListOffsets(ctx, &kafkago.ListOffsetsRequest{
		Topics: map[string][]kafkago.OffsetRequest{DeadLetters: {kafkago.FirstOffsetOf(0), kafkago.LastOffsetOf(0)}},
	})
	if err != nil {
		return nil, err
	}
	marks, err := c.client.OffsetFetch(ctx, &kafkago.OffsetFetchRequest{GroupID: operators, Topics: map[string][]int{DeadLetters: {0}}})
	if err != nil {
		return nil, err
	}
	queue := &backlog{}
	for _, partition := range bounds.Topics[DeadLetters] {
		queue.next, queue.end, err = partition.FirstOffset, partition.LastOffset, partition.Error
	}
	for _, partition := range marks.Topics[DeadLetters] {
		queue.next, err = max(queue.next, partition.CommittedOffset), cmp.Or(err, partition.Error)
	}
	if !errors.Is(marks.Error, kafkago.GroupIdNotFound) {
		err = cmp.Or(err, marks.Error)
	}
	if err != nil {
		return nil, fmt.Errorf("read the offsets of %s: %w", DeadLetters, err)
	}
	return queue, nil
}

func (c *Cluster) commit(ctx context.Context, queue *backlog) error {
	response, err := c.client.OffsetCommit(ctx, &kafkago.OffsetCommitRequest{
		GroupID: operators, GenerationID: -1,
		Topics: map[string][]kafkago.OffsetCommit{DeadLetters: {{Offset: queue.next}}},
	})
	if err != nil {
		return err
	}
	for _, partition := range response.Topics[DeadLetters] {
		err = partition.Error
	}
	return err
}
