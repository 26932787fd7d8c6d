package triggers

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"lowtide/shared/pace"
)

// Schedule calls a function now and after each interval, whether or not the last call has ended.
func Schedule(ctx context.Context, f Function, interval time.Duration) {
	var calls sync.WaitGroup
	defer calls.Wait()
	for {
		calls.Go(func() {
			if err := f.invoke(ctx, []byte(`{}`)); err != nil && ctx.Err() == nil {
				slog.Warn("a scheduled call failed", "function", f.Name, "error", err)
			}
		})
		if pace.Sleep(ctx, interval) != nil {
			return
		}
	}
}
