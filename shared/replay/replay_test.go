package replay_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"lowtide/shared/replay"
)

// world has one replay, and a consumer that obeys only on being asked a second time.
type world struct {
	replay.Replay
	asked, running bool
	refusal        error
	rewoundWhile   []bool
}

func (w *world) ClaimReplay(context.Context) (*replay.Replay, error) {
	if w.Over() {
		return nil, nil
	}
	return new(w.Replay), nil
}

func (w *world) SaveReplay(_ context.Context, r *replay.Replay) error {
	w.Replay = *r
	return nil
}

func (w *world) Switch(_ context.Context, _ string, on bool) (bool, error) {
	w.running, w.asked = w.asked, on
	return w.running == on, nil
}

func (w *world) Rewind(context.Context, string, time.Time) (int64, error) {
	w.rewoundWhile = append(w.rewoundWhile, w.running)
	return 7, w.refusal
}

func play(t *testing.T, refusal error) *world {
	w := &world{asked: true, running: true, refusal: refusal}
	synctest.Test(t, func(t *testing.T) {
		w.Replay = replay.Replay{State: replay.Pausing, RequestedAt: time.Now()}
		for range 60 {
			_ = replay.Service{Store: w, Consumers: w, Offsets: w}.Advance(t.Context())
			time.Sleep(time.Minute)
		}
	})
	return w
}

func TestOffsetsMoveOnceAndOnlyWhileTheConsumerIsOff(t *testing.T) {
	w := play(t, nil)
	assert.Equal(t, []bool{false}, w.rewoundWhile)
	assert.Equal(t, replay.Rewound, w.State)
	assert.Equal(t, new(int64(7)), w.Records)
	assert.Empty(t, w.Error)
	assert.True(t, w.running)
}

func TestAReplayThatFailsStillStartsTheConsumer(t *testing.T) {
	w := play(t, errors.New("the group has members"))
	assert.Equal(t, replay.Failed, w.State)
	assert.Contains(t, w.Error, "the group has members")
	assert.True(t, w.running)
}
