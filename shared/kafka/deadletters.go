package kafka

import (
	"context"
	"errors"
	"io"

	kafkago "github.com/segmentio/kafka-go"

	"lowtide/shared/deadletter"
)

// A dead letter keeps its record's key and value, and says the rest in these headers.
const (
	originHeader = "origin"
	codeHeader   = "code"
	reasonHeader = "reason"
)

// SendDeadLetters returns once all replicas have them.
func (c *Cluster) SendDeadLetters(ctx context.Context, letters []deadletter.Letter) error {
	messages := make([]kafkago.Message, len(letters))
	for i, letter := range letters {
		messages[i] = kafkago.Message{Key: letter.Key, Value: letter.Value, Headers: []kafkago.Header{
			{Key: originHeader, Value: []byte(letter.Origin)},
			{Key: codeHeader, Value: []byte(letter.Reason.Code)},
			{Key: reasonHeader, Value: []byte(letter.Reason.Message)},
		}}
	}
	return write(ctx, c.failed, messages)
}

// DeadLetters returns the oldest letters that wait, up to a limit, and how many records wait in all.
func (c *Cluster) DeadLetters(ctx context.Context, limit int) (letters []deadletter.Letter, waiting int64, err error) {
	queue, err := c.backlog(ctx)
	if err != nil {
		return nil, 0, err
	}
	waiting = queue.size()
	letters, err = c.take(ctx, queue, limit)
	return letters, waiting, err
}

// SettleDeadLetters takes the oldest letters off the queue, and with replay first sends them to the
// pipeline again. It returns how many it took, and how many records were behind them.
func (c *Cluster) SettleDeadLetters(ctx context.Context, limit int, replay bool) (settled int, left int64, err error) {
	queue, err := c.backlog(ctx)
	if err != nil {
		return 0, 0, err
	}
	letters, err := c.take(ctx, queue, limit)
	if err != nil {
		return 0, 0, err
	}
	if replay {
		messages := make([]kafkago.Message, len(letters))
		for i, letter := range letters {
			messages[i] = kafkago.Message{Key: letter.Key, Value: letter.Value}
		}
		if err := write(ctx, c.raw, messages); err != nil {
			return 0, 0, err
		}
	}
	return len(letters), queue.size(), c.commit(ctx, queue)
}

// take reads letters off the front of a backlog. One that was written twice comes once.
func (c *Cluster) take(ctx context.Context, queue *backlog, limit int) ([]deadletter.Letter, error) {
	var letters []deadletter.Letter
	seen := map[string]bool{}
	for queue.size() > 0 && len(letters) < limit {
		fetched, err := c.fetch(ctx, queue, limit-len(letters))
		if err != nil {
			return nil, err
		}
		for _, letter := range fetched {
			if letter.Origin == "" || !seen[letter.Origin] {
				seen[letter.Origin] = true
				letters = append(letters, letter)
			}
		}
	}
	return letters, nil
}

func (c *Cluster) fetch(ctx context.Context, queue *backlog, limit int) (letters []deadletter.Letter, err error) {
	response, err := c.client.Fetch(ctx, &kafkago.FetchRequest{Topic: DeadLetters, Offset: queue.next, MinBytes: 1, MaxBytes: 4 * MaxRecordBytes})
	if err != nil {
		return nil, err
	}
	if response.Error != nil {
		return nil, response.Error
	}
	for queue.size() > 0 && len(letters) < limit {
		record, err := response.Records.ReadRecord()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		// A fetch starts at the beginning of a stored batch, which can be before the offset asked for.
		if record.Offset < queue.next {
			continue
		}
		letter, err := letterIn(record)
		if err != nil {
			return nil, err
		}
		letters, queue.next = append(letters, letter), record.Offset+1
	}
	return letters, nil
}

func letterIn(record *kafkago.Record) (deadletter.Letter, error) {
	key, keyErr := kafkago.ReadAll(record.Key)
	value, valueErr := kafkago.ReadAll(record.Value)
	letter := deadletter.Letter{FailedAt: record.Time.UTC(), Key: key, Value: value}
	for _, header := range record.Headers {
		switch header.Key {
		case originHeader:
			letter.Origin = string(header.Value)
		case codeHeader:
			letter.Reason.Code = string(header.Value)
		case reasonHeader:
			letter.Reason.Message = string(header.Value)
		}
	}
	return letter, errors.Join(keyErr, valueErr)
}
