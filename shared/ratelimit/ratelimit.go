// Package ratelimit counts each client's requests, in windows that start with its first.
package ratelimit

import (
	"context"
	"maps"
	"sync"
	"sync/atomic"
	"time"
)

// Window is the time that a limit is for.
const Window = time.Minute

const (
	// An instance reserves this fraction of a limit at a time, so a generous one costs few round trips.
	shares = 100
	// restAfterFailure spares requests a counter that has just failed.
	restAfterFailure = 2 * time.Second
	maxClients       = 200_000
)

// Counter is shared by all instances.
type Counter interface {
	// CountRequests adds to a client's count, and returns it with the time until it starts again.
	CountRequests(ctx context.Context, client string, add int, window time.Duration) (count int, left time.Duration, err error)
}

// Limiter decides for one instance. While the counter is down, it counts by itself.
type Limiter struct {
	counter   Counter
	restUntil atomic.Int64

	mutex   sync.Mutex
	clients map[string]*allowance
	sweptAt time.Time
}

// allowance is what this instance knows of a client's window.
type allowance struct {
	sync.Mutex
	// count includes the requests that are reserved here and not yet made.
	count, reserved int
	resetAt         time.Time
	// seenAt belongs to the limiter's mutex.
	seenAt time.Time
}

// Decision is whether a request may go on, and what is left after it.
type Decision struct {
	Allowed   bool
	Remaining int
	ResetIn   time.Duration
}

// New returns a limiter.
func New(counter Counter) *Limiter {
	return &Limiter{counter: counter, clients: map[string]*allowance{}}
}

// Take counts one request against a limit.
func (l *Limiter) Take(ctx context.Context, client string, limit int, now time.Time) Decision {
	a := l.allowance(client, now)
	a.Lock()
	defer a.Unlock()
	if !now.Before(a.resetAt) {
		a.count, a.reserved, a.resetAt = 0, 0, now.Add(Window)
	}
	if a.reserved == 0 && a.count < limit {
		l.reserve(ctx, client, a, limit, now)
	}
	allowed := a.reserved > 0
	if allowed {
		a.reserved--
	}
	return Decision{Allowed: allowed, Remaining: max(0, limit-a.count) + a.reserved, ResetIn: a.resetAt.Sub(now)}
}

func (l *Limiter) reserve(ctx context.Context, client string, a *allowance, limit int, now time.Time) {
	share := max(1, limit/shares)
	a.count += share
	if now.UnixNano() >= l.restUntil.Load() {
		if count, left, err := l.counter.CountRequests(context.WithoutCancel(ctx), client, share, Window); err == nil {
			a.count, a.resetAt = count, now.Add(left)
		} else {
			l.restUntil.Store(now.Add(restAfterFailure).UnixNano())
		}
	}
	a.reserved = max(0, min(share, limit-(a.count-share)))
}

func (l *Limiter) allowance(client string, now time.Time) *allowance {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if now.Sub(l.sweptAt) > Window {
		maps.DeleteFunc(l.clients, func(_ string, a *allowance) bool { return now.Sub(a.seenAt) > Window })
		l.sweptAt = now
	}
	a := l.clients[client]
	if a == nil {
		// Past the bound, the shared counter alone remembers a client.
		if a = new(allowance); len(l.clients) < maxClients {
			l.clients[client] = a
		}
	}
	a.seenAt = now
	return a
}
