package redis

import (
	"context"
	"time"

	goredis "github.com/redis/go-redis/v9"
)

// The key lives for as long as the next turn is away, on Redis's clock and no instance's.
var (
	turnScript = goredis.NewScript(`
		if redis.call('SET', KEYS[1], '', 'NX', 'PX', ARGV[1]) then return 0 end
		return math.max(redis.call('PTTL', KEYS[1]), 1)`)
	deferScript = goredis.NewScript(`
		if redis.call('PTTL', KEYS[1]) < tonumber(ARGV[1]) then redis.call('SET', KEYS[1], '', 'PX', ARGV[1]) end
		return 0`)
)

// TakeTurn spaces the requests of all instances to one API key or host. It returns zero if the
// caller may make one now, which starts a new gap, and otherwise how long to wait before asking again.
func (c *Cache) TakeTurn(ctx context.Context, name string, gap time.Duration) (time.Duration, error) {
	wait, err := turnScript.Run(ctx, c.client, []string{turnKey(name)}, gap.Milliseconds()+1).Int64()
	return time.Duration(wait) * time.Millisecond, err
}

// DeferTurns gives nobody a turn for a while, as a Retry-After asks.
func (c *Cache) DeferTurns(ctx context.Context, name string, pause time.Duration) error {
	return deferScript.Run(ctx, c.client, []string{turnKey(name)}, pause.Milliseconds()+1).Err()
}

func turnKey(name string) string { return "lowtide:turn:" + name }
