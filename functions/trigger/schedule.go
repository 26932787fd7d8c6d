package trigger

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/aws/aws-lambda-go/lambda"

	"lowtide/shared/pace"
)

// Chore is work that is due again after an interval. It claims what it does, so copies can overlap.
type Chore struct {
	Name  string
	Every time.Duration
	Do    func(context.Context) error
}

// lastCall is how long before the function's timeout no more work is started.
const lastCall = 10 * time.Second

// Throughout is a chore that runs until its context ends, which is shortly before the function must.
func Throughout(name string, run func(context.Context)) Chore {
	return Chore{Name: name, Every: pace.OnceATick, Do: func(ctx context.Context) error {
		deadline, _ := ctx.Deadline()
		ctx, cancel := context.WithDeadline(ctx, deadline.Add(-lastCall))
		defer cancel()
		run(ctx)
		return nil
	}}
}

// Schedule handles a tick by doing each chore, side by side, until the function's time is nearly up.
// Two ticks of a one-minute schedule can be almost two minutes apart, so give the function 130 seconds.
func Schedule(chores ...Chore) lambda.Handler {
	return handler(func(ctx context.Context, _ []byte) error {
		deadline, _ := ctx.Deadline()
		var running sync.WaitGroup
		for _, chore := range chores {
			running.Go(func() { chore.repeat(ctx, deadline.Add(-lastCall)) })
		}
		running.Wait()
		return nil
	})
}

func (c Chore) repeat(ctx context.Context, until time.Time) {
	for {
		next := time.Now().Add(c.Every)
		if err := c.Do(ctx); err != nil && ctx.Err() == nil {
			slog.WarnContext(ctx, "a chore failed, and will be tried again", "chore", c.Name, "error", err)
		}
		if next.After(until) || time.Now().After(until) {
			return
		}
		if pace.Sleep(ctx, time.Until(next)) != nil {
			return
		}
	}
}
