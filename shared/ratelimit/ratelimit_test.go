package ratelimit_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"lowtide/shared/ratelimit"
)

type counter struct{ count, calls int }

func (c *counter) CountRequests(_ context.Context, _ string, add int, window time.Duration) (int, time.Duration, error) {
	c.count, c.calls = c.count+add, c.calls+1
	return c.count, window, nil
}

func TestAGenerousLimitIsExactWithFewRoundTripsAndStartsAgain(t *testing.T) {
	const limit = 10_050
	shared, now, allowed := &counter{}, time.Now(), 0
	instances := []*ratelimit.Limiter{ratelimit.New(shared), ratelimit.New(shared)}
	for i := range 2 * limit {
		if instances[i%2].Take(t.Context(), "client", limit, now).Allowed {
			allowed++
		}
	}
	assert.Equal(t, limit, allowed)
	assert.Less(t, shared.calls, 110)

	shared.count = 0
	assert.Equal(t, ratelimit.Decision{ResetIn: time.Second}, instances[0].Take(t.Context(), "client", limit, now.Add(59*time.Second)))
	assert.Equal(t, ratelimit.Decision{Allowed: true, Remaining: limit - 1, ResetIn: time.Minute}, instances[0].Take(t.Context(), "client", limit, now.Add(time.Minute)))
}
