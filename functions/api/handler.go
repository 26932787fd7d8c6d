// Package api serves the HTTP API behind API Gateway.
package api

import (
	"github.com/aws/aws-lambda-go/lambda"

	"lowtide/functions/trigger"
	"lowtide/shared/api"
	"lowtide/shared/stores"
)

// New returns the function's handler.
func New(s *stores.Stores) lambda.Handler {
	return trigger.HTTP(trigger.Rekeyed(s, api.New))
}
