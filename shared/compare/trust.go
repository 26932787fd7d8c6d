package compare

import (
	"context"
	"log/slog"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/cespare/xxhash/v2"
)

// An eviction that is late by maxLag is noticed within verdictLife: together, under two seconds.
const (
	maxLag      = time.Second
	verdictLife = 800 * time.Millisecond
)

// trust decides whether the cache may be read. It may not while it is behind the change log.
type trust struct {
	store    Store
	cache    Cache
	verdict  atomic.Pointer[verdict]
	checking atomic.Bool
}

type verdict struct {
	// generation is empty if the cache must not be read.
	generation string
	at         time.Time
}

// generation returns what cached answers must be marked with, or "" to keep away from the cache.
// One request renews the verdict before it lapses, and no other waits for that.
func (t *trust) generation(ctx context.Context) string {
	v := t.verdict.Load()
	if (v == nil || time.Since(v.at) > verdictLife/2) && t.checking.CompareAndSwap(false, true) {
		v = t.check(context.WithoutCancel(ctx))
		t.verdict.Store(v)
		t.checking.Store(false)
	}
	if v == nil || time.Since(v.at) > verdictLife {
		return ""
	}
	return v.generation
}

func (t *trust) check(ctx context.Context) *verdict {
	ctx, cancel := context.WithTimeout(ctx, verdictLife)
	defer cancel()
	started := time.Now()
	deployment, behind, err := t.store.CacheStanding(ctx, maxLag)
	if err != nil || behind {
		return &verdict{at: time.Now()}
	}
	cache, err := t.cache.Generation(ctx)
	if err != nil {
		return &verdict{at: time.Now()}
	}
	return &verdict{generation: strconv.FormatUint(xxhash.Sum64String(deployment+cache), 36), at: started}
}

// withdraw spares the next requests a cache that has just failed.
func (t *trust) withdraw(ctx context.Context, cause error) {
	if ctx.Err() == nil {
		slog.WarnContext(ctx, "answering from PostgreSQL until Redis is back", "error", cause)
		t.verdict.Store(&verdict{at: time.Now()})
	}
}
