// Package notifier closes alert windows and sends their notifications.
package notifier

import (
	"github.com/aws/aws-lambda-go/lambda"

	"lowtide/functions/trigger"
	"lowtide/shared/stores"
)

// New returns the function's handler.
func New(*stores.Stores) lambda.Handler {
	return trigger.Schedule()
}
