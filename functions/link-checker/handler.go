// Package linkchecker finds offers whose page is gone.
package linkchecker

import (
	"context"
	"log/slog"
	"time"

	"github.com/aws/aws-lambda-go/lambda"

	"lowtide/functions/trigger"
	"lowtide/shared/link"
	"lowtide/shared/stores"
)

// New returns the function's handler.
func New(s *stores.Stores) lambda.Handler {
	if !s.Settings.LinkChecks {
		return trigger.Schedule()
	}
	return trigger.Schedule(
		trigger.Chore{Name: "find links to check", Every: 2 * time.Second, Do: func(ctx context.Context) error { return link.Sweep(ctx, s.Postgres) }},
		trigger.Throughout("check links", func(ctx context.Context) {
			if checker, err := s.LinkChecker(ctx); err != nil {
				slog.ErrorContext(ctx, "cannot check links", "error", err)
			} else {
				checker.CheckDue(ctx)
			}
		}),
	)
}
