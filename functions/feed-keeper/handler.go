// Package feedkeeper does the timed work of feeds.
package feedkeeper

import (
	"context"
	"time"

	"github.com/aws/aws-lambda-go/lambda"

	"lowtide/functions/trigger"
	"lowtide/shared/pace"
	"lowtide/shared/stores"
)

// New returns the function's handler.
func New(s *stores.Stores) lambda.Handler {
	uploads := s.Uploads()
	chores := []trigger.Chore{
		{Name: "start and end sales", Every: time.Second, Do: uploads.PublishDuePrices},
		{Name: "start fetches", Every: time.Second, Do: uploads.StartFetches},
		{Name: "revive uploads", Every: 2 * time.Second, Do: uploads.Revive},
		{Name: "prune uploads", Every: pace.OnceATick, Do: s.Postgres.PruneUploads},
	}
	if after := s.Settings.SweepAfter; after > 0 {
		chores = append(chores, trigger.Chore{Name: "sweep the bucket", Every: pace.OnceATick, Do: func(ctx context.Context) error {
			return uploads.Sweep(ctx, time.Now().Add(-after))
		}})
	}
	return trigger.Schedule(chores...)
}
