// Package monitor reports Lowtide's health as metrics.
package monitor

import (
	"github.com/aws/aws-lambda-go/lambda"

	"lowtide/functions/trigger"
	"lowtide/shared/stores"
)

// New returns the function's handler.
func New(*stores.Stores) lambda.Handler {
	return trigger.Schedule()
}
