// Package historywriter stores price-changes in ClickHouse.
package historywriter

import (
	"github.com/aws/aws-lambda-go/lambda"

	"lowtide/functions/trigger"
	"lowtide/shared/stores"
)

// New returns the function's handler.
func New(s *stores.Stores) lambda.Handler {
	return trigger.Changes(s.ClickHouse.AppendHistory)
}
