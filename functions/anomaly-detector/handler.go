// Package anomalydetector holds each changed product's prices against one another.
package anomalydetector

import (
	"context"

	"github.com/aws/aws-lambda-go/lambda"

	"lowtide/functions/trigger"
	"lowtide/shared/change"
	"lowtide/shared/stores"
)

// New returns the function's handler.
func New(s *stores.Stores) lambda.Handler {
	return trigger.Changes(func(ctx context.Context, changes []change.Change) error {
		products := make([]int64, len(changes))
		for i := range changes {
			products[i] = changes[i].ProductID
		}
		entries, err := s.Postgres.Audit(ctx, products)
		if err == nil {
			s.Relay().Send(ctx, entries)
		}
		return err
	})
}
