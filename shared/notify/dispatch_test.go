package notify

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/alert"
)

// shakyOutbox holds one message, and fails to record its outcome at first.
type shakyOutbox struct {
	Outbox
	claimed, deleted bool
	failures         int
}

func (o *shakyOutbox) ClaimMessages(context.Context, alert.ChannelKind, []string, int, time.Duration) ([]Message, error) {
	if o.claimed {
		return nil, nil
	}
	o.claimed = true
	return []Message{{Attempts: 1, CreatedAt: time.Now()}}, nil
}

func (o *shakyOutbox) DeleteMessage(ctx context.Context, _ string) error {
	if o.failures--; o.failures >= 0 {
		return errors.New("the database is restarting")
	}
	o.deleted = ctx.Err() == nil
	return ctx.Err()
}

type senderFunc func(context.Context) error

func (f senderFunc) Send(ctx context.Context, _ *Message) error { return f(ctx) }

func TestASendIsRecordedDespiteAShutdownAndABriefOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, shutDown := context.WithCancel(t.Context())
		outbox := &shakyOutbox{failures: 3}
		require.NoError(t, Pool{Outbox: outbox, Workers: 1, Sender: senderFunc(func(ctx context.Context) error {
			shutDown()
			time.Sleep(time.Second)
			return ctx.Err()
		})}.Drain(ctx))
		assert.True(t, outbox.deleted)
	})
}

func TestNothingIsClaimedThatCannotBeFinished(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), sendTimeout)
	defer cancel()
	outbox := &shakyOutbox{}
	require.NoError(t, Pool{Outbox: outbox, Workers: 1}.Drain(ctx))
	assert.False(t, outbox.claimed)
}

func TestBackoffGrowsToALimit(t *testing.T) {
	for attempts, longest := range map[int]time.Duration{1: 2 * time.Second, 5: 32 * time.Second, 500: 15 * time.Minute} {
		wait := (&Message{Attempts: attempts}).backoff(errors.New("down"))
		assert.True(t, wait >= longest/2 && wait <= longest, "attempt %d waits %s", attempts, wait)
	}
}
