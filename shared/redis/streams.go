package redis

import (
	"context"
	"time"

	goredis "github.com/redis/go-redis/v9"
)

// A client's streams are scored by when their leases end, on Redis's clock and no instance's.
var holdScript = goredis.NewScript(`
	local time = redis.call('TIME')
	local now = time[1] * 1000 + math.floor(time[2] / 1000)
	redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now)
	if not redis.call('ZSCORE', KEYS[1], ARGV[1]) and redis.call('ZCARD', KEYS[1]) >= tonumber(ARGV[2]) then return 0 end
	redis.call('ZADD', KEYS[1], now + ARGV[3], ARGV[1])
	redis.call('PEXPIRE', KEYS[1], ARGV[3])
	return 1`)

// HoldStream implements stream.Register.
func (c *Cache) HoldStream(ctx context.Context, client, id string, limit int, lease time.Duration) (bool, error) {
	return holdScript.Run(ctx, c.client, []string{streamsKey(client)}, id, limit, lease.Milliseconds()).Bool()
}

// ReleaseStream implements stream.Register.
func (c *Cache) ReleaseStream(ctx context.Context, client, id string) error {
	return c.client.ZRem(ctx, streamsKey(client), id).Err()
}

func streamsKey(client string) string { return "lowtide:streams:" + client }
