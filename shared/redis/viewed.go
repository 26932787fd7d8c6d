package redis

import (
	"context"

	goredis "github.com/redis/go-redis/v9"
)

// Viewed reports which products have a cached answer. That marks those which someone has asked about
// since they last changed, at no cost to the asking.
func (c *Cache) Viewed(ctx context.Context, products []int64) (map[int64]bool, error) {
	checks := make(map[int64]*goredis.IntCmd, len(products))
	_, err := c.client.Pipelined(ctx, func(pipe goredis.Pipeliner) error {
		for _, id := range products {
			checks[id] = pipe.Exists(ctx, productKey(id))
		}
		return nil
	})
	viewed := map[int64]bool{}
	for id, check := range checks {
		viewed[id] = check.Val() > 0
	}
	return viewed, err
}
