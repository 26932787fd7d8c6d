package compare

import (
	"context"
	"log/slog"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/cespare/xxhash/v2"
)

// An eviction that is late by maxLag is noticed within standingLife: together, under two seconds.
const (
	maxLag       = time.Second
	standingLife = 800 * time.Millisecond
)

// trust decides whether the cache may be read. It may not while it is behind the change log.
type trust struct {
	store    Store
	cache    Cache
	standing atomic.Pointer[standing]
	checking atomic.Bool
}

type standing struct {
	// generation is empty if the cache must not be read.
	generation string
	at         time.Time
}

// generation returns what cached answers must be marked with, or "" to keep away from the cache.
// One request renews the standing before it lapses, and no other waits for that.
func (t *trust) generation(ctx context.Context) string {
	v := t.standing.Load()
	if (v == nil || time.Since(v.at) > standingLife/2) && t.checking.CompareAndSwap(false, true) {
		v = t.check(context.WithoutCancel(ctx))
		t.standing.Store(v)
		t.checking.Store(false)
	}
	if v == nil || time.Since(v.at) > standingLife {
		return ""
	}
	return v.generation
}

func (t *trust) check(ctx context.Context) *standing {
	ctx, cancel := context.WithTimeout(ctx, standingLife)
	defer cancel()
	started := time.Now()
	deployment, behind, err := t.store.CacheStanding(ctx, maxLag)
	if err != nil || behind {
		return &standing{at: time.Now()}
	}
	// Answers hold converted amounts, so a new rate starts a new generation.
	rates, ratesErr := t.store.RatesDigest(ctx)
	cache, err := t.cache.Generation(ctx)
	if err != nil || ratesErr != nil {
		return &standing{at: time.Now()}
	}
	return &standing{generation: strconv.FormatUint(xxhash.Sum64String(deployment+cache)^uint64(rates), 36), at: started}
}

// withdraw spares the next requests a cache that has just failed.
func (t *trust) withdraw(ctx context.Context, cause error) {
	if ctx.Err() == nil {
		slog.WarnContext(ctx, "answering from PostgreSQL until Redis is back", "error", cause)
		t.standing.Store(&standing{at: time.Now()})
	}
}
