// Package migrate makes the databases ready for a deployment's code, as a CloudFormation custom resource.
package migrate

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/aws/aws-lambda-go/cfn"
	"github.com/aws/aws-lambda-go/lambda"

	"lowtide/shared/pace"
	"lowtide/shared/stores"
)

// resource never changes, since CloudFormation would take a new ID for a replacement.
const resource = "lowtide-migrations"

// timeToAnswer is kept back, or a stack would wait an hour for the news that this failed.
const timeToAnswer = 10 * time.Second

// New returns the function's handler. Removing the stack leaves the data alone.
func New(s *stores.Stores) lambda.Handler {
	return lambda.NewHandler(cfn.LambdaWrap(func(ctx context.Context, event cfn.Event) (string, map[string]any, error) {
		if event.RequestType == cfn.RequestDelete {
			return event.PhysicalResourceID, nil, nil
		}
		deadline, _ := ctx.Deadline()
		ctx, cancel := context.WithDeadline(ctx, deadline.Add(-timeToAnswer))
		defer cancel()
		if err := migrate(ctx, s); err != nil {
			return resource, nil, err
		}
		return resource, nil, errors.Join(s.NoticeRestore(ctx, isRestore(event)), s.AdmitBrowser(ctx))
	}))
}

// isRestore reports whether this deployment is the first with a database made from a snapshot.
func isRestore(event cfn.Event) bool {
	snapshot, _ := event.ResourceProperties["RestoredFrom"].(string)
	return snapshot != "" && snapshot != event.OldResourceProperties["RestoredFrom"]
}

// migrate waits for the stores first: a new ClickHouse instance can still be installing itself.
func migrate(ctx context.Context, s *stores.Stores) error {
	for {
		err := errors.Join(s.Postgres.Ping(ctx), s.ClickHouse.Ping(ctx))
		if err == nil {
			return errors.Join(s.Postgres.Migrate(ctx), s.ClickHouse.Migrate(ctx))
		}
		slog.WarnContext(ctx, "waiting for the stores", "error", err)
		if pace.Sleep(ctx, 5*time.Second) != nil {
			return err
		}
	}
}
