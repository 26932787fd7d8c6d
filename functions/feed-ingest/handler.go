// Package feedingest reads an uploaded feed into raw-price-events.
package feedingest

import (
	"github.com/aws/aws-lambda-go/lambda"

	"lowtide/functions/trigger"
	"lowtide/shared/stores"
)

// New returns the function's handler.
func New(s *stores.Stores) lambda.Handler {
	return trigger.S3(s.Bucket, s.Uploads().Ingest)
}
