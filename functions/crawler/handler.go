// Package crawler reads the pages of shops that have no API or feed.
package crawler

import (
	"github.com/aws/aws-lambda-go/lambda"

	"lowtide/functions/trigger"
	"lowtide/shared/stores"
)

// New returns the function's handler.
func New(*stores.Stores) lambda.Handler {
	return trigger.Schedule()
}
