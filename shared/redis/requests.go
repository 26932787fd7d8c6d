package redis

import (
	"context"
	"time"

	goredis "github.com/redis/go-redis/v9"
)

var countScript = goredis.NewScript(`
	local count = redis.call('INCRBY', KEYS[1], ARGV[1])
	if redis.call('PTTL', KEYS[1]) < 0 then redis.call('PEXPIRE', KEYS[1], ARGV[2]) end
	return {count, redis.call('PTTL', KEYS[1])}`)

// CountRequests implements ratelimit.Counter.
func (c *Cache) CountRequests(ctx context.Context, client string, add int, window time.Duration) (int, time.Duration, error) {
	reply, err := countScript.Run(ctx, c.client, []string{"lowtide:requests:" + client}, add, window.Milliseconds()).Int64Slice()
	if err != nil {
		return 0, 0, err
	}
	return int(reply[0]), time.Duration(reply[1]) * time.Millisecond, nil
}
