package readapi_test

import (
	"fmt"
	"net/http"
	"net/netip"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	apifunction "lowtide/functions/api"
	"lowtide/shared/api"
	"lowtide/shared/redis"
	"lowtide/tests/rig"
)

// admitted makes requests through some doors in turn, and counts those that are not refused.
func admitted(t *testing.T, requests int, headers func(i int) []string, doors ...door) (count int) {
	for i := range requests {
		got := doors[i%len(doors)](t, "GET /rates", "", headers(i)...)
		if got.status == http.StatusOK {
			count++
			continue
		}
		require.Equal(t, http.StatusTooManyRequests, got.status)
		wait, err := strconv.Atoi(got.header.Get("Retry-After"))
		require.NoError(t, err)
		require.True(t, wait >= 1 && wait <= 60, wait)
	}
	return count
}

func TestRateLimits(t *testing.T) {
	clients := shared.Connect(t)
	instance := func(client string) door { return gateway(apifunction.New(clients), client, time.Minute) }
	disguised := func(i int) []string {
		address := fmt.Sprint("203.0.113.", i)
		return []string{"X-Forwarded-For", address, "X-Real-IP", address, "Authorization", "Bearer " + address}
	}
	assert.Equal(t, 100, admitted(t, 110, disguised, instance("198.51.100.1"), instance("198.51.100.1")), "instances share the count")
	assert.Equal(t, 100, admitted(t, 110, disguised, instance("2001:db8::1"), instance("2001:db8::2")), "one subscriber's addresses are one client")

	spent := instance("198.51.100.1")
	assert.Equal(t, http.StatusOK, spent(t, "GET /healthz", "").status)
	assert.Equal(t, 110, admitted(t, 110, func(int) []string { return asAdmin() }, spent))
	key := rig.Call[api.IssuedKey](t, shared, "POST /admin/keys", api.NewKey{Name: "app", RateLimit: 7})
	assert.Equal(t, 7, admitted(t, 10, func(int) []string { return []string{"Authorization", "Bearer " + key.Secret} }, spent, local(shared)))

	clients.Settings.RateLimit, clients.Settings.TrustedProxies = 3, []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")}
	twoBehindAProxy := func(i int) []string {
		return []string{"X-Forwarded-For", fmt.Sprintf("203.0.113.%d, 198.51.100.%d, 10.0.0.2", i, 10+i%2)}
	}
	assert.Equal(t, 6, admitted(t, 10, twoBehindAProxy, instance("10.0.0.1")))

	closed, err := redis.Open(clients.Settings.RedisURL, false)
	require.NoError(t, err)
	closed.Close()
	withoutRedis := *clients
	withoutRedis.Redis = closed
	assert.Equal(t, 3, admitted(t, 5, disguised, gateway(apifunction.New(&withoutRedis), "198.51.100.2", time.Minute)), "without Redis, an instance counts alone")
}
