// Package linkchecker finds offers whose page is gone.
package linkchecker

import (
	"github.com/aws/aws-lambda-go/lambda"

	"lowtide/functions/trigger"
	"lowtide/shared/stores"
)

// New returns the function's handler.
func New(*stores.Stores) lambda.Handler {
	return trigger.Schedule()
}
