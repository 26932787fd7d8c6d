// Package alertchecker marks changed products as due for a check of their alerts.
package alertchecker

import (
	"github.com/aws/aws-lambda-go/lambda"

	"lowtide/functions/trigger"
	"lowtide/shared/stores"
)

// New returns the function's handler.
func New(s *stores.Stores) lambda.Handler {
	return trigger.Changes(s.Postgres.MarkChanged)
}
