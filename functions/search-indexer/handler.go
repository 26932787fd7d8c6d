// Package searchindexer keeps the search tables in step with the listings.
package searchindexer

import (
	"time"

	"github.com/aws/aws-lambda-go/lambda"

	"lowtide/functions/trigger"
	"lowtide/shared/stores"
)

// New returns the function's handler.
func New(s *stores.Stores) lambda.Handler {
	return trigger.Schedule(trigger.Chore{Name: "index for search", Every: 100 * time.Millisecond, Do: s.Postgres.IndexForSearch})
}
