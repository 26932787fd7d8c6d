package redis

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"strconv"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"lowtide/shared/compare"
)

// A product is one hash. It holds a lease, an answer for each market asked about, and a mark for
// each barcode, page or old ID that was found to lead to it. Those references have pointers, which
// are only hints: one counts while the hash has its mark, so evicting a product is a single delete.
const (
	lifetime = time.Hour
	// Products share this many cluster slots, so that a batch's evictions are a few commands.
	shards = 256
)

func productKey(id int64) string {
	key := strconv.AppendInt(append(make([]byte, 0, 40), "lowtide:{"...), id%shards, 10)
	return string(strconv.AppendInt(append(key, "}:"...), id, 10))
}

func pointerKey(ref compare.Ref) string { return "lowtide:" + ref.String() }

func markField(q compare.Question) string { return q.Generation + ":" + q.Ref.String() }

func answerField(q compare.Question) string {
	return q.Generation + ":" + q.Market.Country + string(q.Market.Currency) + strconv.FormatBool(q.Market.Assumed)
}

// Get implements compare.Cache.
func (c *Cache) Get(ctx context.Context, q compare.Question) ([]byte, error) {
	if q.Ref.ID != 0 {
		if answer, err := c.marked(ctx, q, q.Ref.ID); answer != nil || err != nil {
			return answer, err
		}
	}
	product, err := c.client.Get(ctx, pointerKey(q.Ref)).Int64()
	if errors.Is(err, goredis.Nil) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return c.marked(ctx, q, product)
}

func (c *Cache) marked(ctx context.Context, q compare.Question, product int64) ([]byte, error) {
	fields, err := c.client.HMGet(ctx, productKey(product), markField(q), answerField(q)).Result()
	if err != nil || fields[0] == nil || fields[1] == nil {
		return nil, err
	}
	stored := []byte(fields[1].(string))
	if until := int64(binary.BigEndian.Uint64(stored)); time.Now().UnixMilli() >= until {
		return nil, nil
	}
	return stored[8:], nil
}

var leaseScript = goredis.NewScript(`
	if redis.call('HSETNX', KEYS[1], 'lease', ARGV[1]) == 1 then redis.call('EXPIRE', KEYS[1], ARGV[2]) end
	return redis.call('HGET', KEYS[1], 'lease')`)

// Lease implements compare.Cache.
func (c *Cache) Lease(ctx context.Context, product int64) (string, error) {
	return leaseScript.Run(ctx, c.client, []string{productKey(product)}, rand.Text(), int(lifetime.Seconds())).Text()
}

var putScript = goredis.NewScript(`
	if redis.call('HGET', KEYS[1], 'lease') == ARGV[1] then redis.call('HSET', KEYS[1], ARGV[2], '', ARGV[3], ARGV[4]) end
	return 0`)

// Put implements compare.Cache.
func (c *Cache) Put(ctx context.Context, q compare.Question, product int64, lease string, answer []byte, until time.Time) error {
	if until.IsZero() {
		until = time.Now().Add(lifetime)
	}
	stored := append(binary.BigEndian.AppendUint64(nil, uint64(until.UnixMilli())), answer...)
	_, err := c.client.Pipelined(ctx, func(pipe goredis.Pipeliner) error {
		putScript.Eval(ctx, pipe, []string{productKey(product)}, lease, markField(q), answerField(q), stored)
		if q.Ref.ID != product {
			pipe.Set(ctx, pointerKey(q.Ref), product, lifetime)
		}
		return nil
	})
	return err
}

// Evict drops the products' answers and voids their leases.
func (c *Cache) Evict(ctx context.Context, products []int64) error {
	var keys [shards][]string
	for _, id := range products {
		keys[id%shards] = append(keys[id%shards], productKey(id))
	}
	_, err := c.client.Pipelined(ctx, func(pipe goredis.Pipeliner) error {
		for _, slot := range keys {
			if len(slot) > 0 {
				pipe.Del(ctx, slot...)
			}
		}
		return nil
	})
	return err
}
