package kafka

import (
	"context"

	"github.com/twmb/franz-go/pkg/kadm"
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
	next, err := c.positionOf(ctx, operators, DeadLetters)
	if err != nil {
		return nil, err
	}
	end, err := c.positionAt(ctx, DeadLetters, topicEnd)
	return &backlog{next: next[0], end: end[0]}, err
}

func (c *Cluster) commit(ctx context.Context, queue *backlog) error {
	var offsets kadm.Offsets
	offsets.AddOffset(DeadLetters, 0, queue.next, -1)
	return c.adminClient.CommitAllOffsets(ctx, operators, offsets)
}
