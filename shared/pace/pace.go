// Package pace keeps Lowtide's requests to other people's servers within what those allow.
package pace

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"
)

// Turns hands out turns across all instances.
type Turns interface {
	// TakeTurn returns zero if the caller may make a request now, and otherwise how long to wait.
	TakeTurn(ctx context.Context, name string, gap time.Duration) (time.Duration, error)
	DeferTurns(ctx context.Context, name string, pause time.Duration) error
}

// Later means that the next turn is too far off to wait for.
type Later struct{ Wait time.Duration }

func (l *Later) Error() string {
	return fmt.Sprintf("the next request is allowed in %s", l.Wait.Round(time.Second))
}

// Await returns when it is the caller's turn, or with *Later if that is more than patience away.
// While the turns cannot be asked for there is no turn, since a limit that is broken gets a key banned.
func Await(ctx context.Context, turns Turns, name string, gap, patience time.Duration) error {
	for {
		wait, err := turns.TakeTurn(ctx, name, gap)
		if wait == 0 || err != nil {
			return err
		}
		if wait > patience {
			return &Later{Wait: wait}
		}
		// The jitter keeps one waiter from winning every turn.
		if err := Sleep(ctx, wait+rand.N(10*time.Millisecond)); err != nil {
			return err
		}
	}
}

// Sleep ends early with the context.
func Sleep(ctx context.Context, length time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(length):
		return nil
	}
}

// Backoff doubles with each failure after the first, up to a limit, and is then cut by up to half at random.
func Backoff(first, limit time.Duration, failures int) time.Duration {
	full := min(first<<min(max(failures-1, 0), 16), limit)
	return full - rand.N(full/2+1)
}

// RetryAfter reads the header of that name, in seconds or as a date. It is zero if there is none, and at most a day.
func RetryAfter(header http.Header) time.Duration {
	const day = 24 * time.Hour
	text := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(text, 10, 64); err == nil {
		return time.Duration(min(seconds, uint64(day/time.Second))) * time.Second
	}
	if at, err := http.ParseTime(text); err == nil {
		return min(max(time.Until(at), 0), day)
	}
	return 0
}
