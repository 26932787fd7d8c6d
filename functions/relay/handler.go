// Package relay finishes what a crash or an outage left half done.
package relay

import (
	"time"

	"github.com/aws/aws-lambda-go/lambda"

	"lowtide/functions/trigger"
	"lowtide/shared/stores"
)

// New returns the function's handler.
func New(s *stores.Stores) lambda.Handler {
	return trigger.Schedule(
		trigger.Chore{Name: "send on changes", Every: time.Second, Do: s.Relay().CatchUp},
	)
}
