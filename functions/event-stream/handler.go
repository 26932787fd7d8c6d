// Package eventstream serves /events/products, which API Gateway must not buffer.
package eventstream

import (
	"github.com/aws/aws-lambda-go/lambda"

	"lowtide/functions/trigger"
	"lowtide/shared/api"
	"lowtide/shared/stores"
)

// New returns the function's handler.
func New(s *stores.Stores) lambda.Handler {
	return trigger.HTTPStream(trigger.Rekeyed(s, api.NewEvents))
}
