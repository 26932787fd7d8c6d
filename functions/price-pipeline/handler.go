// Package pricepipeline applies raw-price-events to the listings.
package pricepipeline

import (
	"github.com/aws/aws-lambda-go/lambda"

	"lowtide/functions/trigger"
	"lowtide/shared/pipeline"
	"lowtide/shared/stores"
)

// New returns the function's handler.
func New(s *stores.Stores) lambda.Handler {
	p := &pipeline.Pipeline{Store: s.Postgres, Relay: s.Relay(), DeadLetters: s.DeadLetters(), Uploads: s.Uploads()}
	return trigger.Kafka(p.Process)
}
