package readapi_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/api"
	"lowtide/shared/stores"
	"lowtide/tests/rig"
)

// opened is the answer to a request for a stream, which lasts until it is closed or the test ends.
type opened struct{ *http.Response }

// streamer starts an instance that allows a client two streams, and returns a way to open one there.
func streamer(t *testing.T, clients *stores.Stores) func(t require.TestingT, client string, headers ...string) opened {
	clients.Settings.StreamLimit, clients.Settings.RateLimit = 2, 0
	clients.Settings.TrustedProxies = []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}
	server := httptest.NewServer(api.NewEvents(clients))
	t.Cleanup(server.Close)
	instance, ctx := &rig.Lowtide{Env: map[string]string{"LOWTIDE_URL": server.URL}}, t.Context()
	return func(t require.TestingT, client string, headers ...string) opened {
		answer, err := send(ctx, instance, "GET /events/products", "", append(headers, "X-Forwarded-For", client)...)
		require.NoError(t, err)
		context.AfterFunc(ctx, func() { _ = answer.Body.Close() })
		return opened{answer}
	}
}

func TestOneClientCannotTakeAllStreams(t *testing.T) {
	t.Parallel()
	const greedy = "198.51.100.71"
	one, two := streamer(t, shared.Connect(t)), streamer(t, shared.Connect(t))
	for range 3 {
		assert.Equal(t, http.StatusBadRequest, one(t, greedy, "Last-Event-ID", "none").StatusCode, "a refused request keeps no seat")
	}
	first := one(t, greedy)
	require.Equal(t, http.StatusOK, first.StatusCode)
	require.Equal(t, http.StatusOK, two(t, greedy).StatusCode)

	refused := two(t, greedy)
	require.Equal(t, http.StatusTooManyRequests, refused.StatusCode, "instances share the count")
	assert.NotEmpty(t, refused.Header.Get("Retry-After"))
	text, err := io.ReadAll(refused.Body)
	require.NoError(t, err)
	assert.Contains(t, string(text), "the limit is 2 streams at once")

	assert.Equal(t, http.StatusOK, two(t, "198.51.100.72").StatusCode)
	key := rig.Call[api.IssuedKey](t, shared, "POST /admin/keys", api.NewKey{Name: "viewer"})
	assert.Equal(t, http.StatusOK, two(t, greedy, "Authorization", "Bearer "+key.Secret).StatusCode)
	for range 3 {
		assert.Equal(t, http.StatusOK, two(t, greedy, asAdmin()...).StatusCode)
	}

	require.NoError(t, first.Body.Close())
	rig.Eventually(t, func(t *assert.CollectT) { assert.Equal(t, http.StatusOK, two(t, greedy).StatusCode) })
}

func TestWithoutRedisAnInstanceCountsItsOwnStreams(t *testing.T) {
	t.Parallel()
	clients := shared.Connect(t)
	clients.Redis.Close()
	open := streamer(t, clients)
	for _, status := range []int{http.StatusOK, http.StatusOK, http.StatusTooManyRequests} {
		assert.Equal(t, status, open(t, "198.51.100.73").StatusCode)
	}
}

func TestAStreamWhoseInstanceDiedStopsCounting(t *testing.T) {
	t.Parallel()
	register := shared.Connect(t).Redis
	hold := func(id string, lease time.Duration) bool {
		held, err := register.HoldStream(t.Context(), "198.51.100.74", id, 2, lease)
		return assert.NoError(t, err) && held
	}
	require.True(t, hold("dead", time.Hour))
	require.True(t, hold("alive", time.Hour))
	require.False(t, hold("new", time.Hour))
	require.True(t, hold("dead", time.Second), "a renewal is no further stream")
	require.True(t, hold("alive", time.Hour))
	rig.Eventually(t, func(t *assert.CollectT) { assert.True(t, hold("new", time.Hour)) })
	assert.False(t, hold("another", time.Hour))
}
