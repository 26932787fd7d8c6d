package pace

import (
	"context"
	"log/slog"
	"sync"
	"time"
)

// OnceATick is an interval longer than a scheduled function runs, so such work is done once a call.
const OnceATick = time.Hour

// Dispatch claims due work at an interval, and does each piece on its own so that none waits for
// another, up to a limit at once. It returns when the context has ended and the work has stopped.
func Dispatch[Work any](ctx context.Context, what string, limit int, every time.Duration,
	claim func(ctx context.Context, limit int) ([]Work, error), do func(context.Context, *Work),
) {
	const afterFailure = 5 * time.Second
	var running sync.WaitGroup
	defer running.Wait()
	slots := make(chan struct{}, limit)
	for wait := time.Duration(0); Sleep(ctx, wait) == nil; {
		claimed, err := claim(ctx, limit-len(slots))
		if wait = every; err != nil && ctx.Err() == nil {
			slog.WarnContext(ctx, "cannot claim "+what, "error", err)
			wait = afterFailure
		}
		for i := range claimed {
			slots <- struct{}{}
			running.Go(func() { do(ctx, &claimed[i]); <-slots })
		}
	}
}
