// Package connectorfetch polls the APIs that are due, and erases what their terms no longer allow.
package connectorfetch

import (
	"context"
	"time"

	"github.com/aws/aws-lambda-go/lambda"

	"lowtide/functions/trigger"
	"lowtide/shared/stores"
)

// erasureMargin is longer than two ticks can be apart, so that nothing is shown past its age.
const erasureMargin = 5 * time.Minute

// New returns the function's handler.
func New(s *stores.Stores) lambda.Handler {
	return trigger.Schedule(
		trigger.Throughout("poll sources", s.Poller().Run),
		trigger.Chore{Name: "erase expired offers", Every: 30 * time.Second, Do: func(ctx context.Context) error { return s.EraseExpired(ctx, erasureMargin) }},
	)
}
