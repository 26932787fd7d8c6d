// Package monitor reports Lowtide's health as metrics, and carries out replays.
package monitor

import (
	"context"
	"log/slog"
	"os"
	"time"

	"github.com/aws/aws-lambda-go/lambda"

	"lowtide/functions/trigger"
	"lowtide/shared/mappings"
	"lowtide/shared/metric"
	"lowtide/shared/pace"
	"lowtide/shared/replay"
	"lowtide/shared/stores"
)

// New returns the function's handler.
func New(s *stores.Stores) lambda.Handler {
	return Over(s, mappings.Open(s.Account, s.Settings.KafkaClusterARN))
}

// Over is New for consumers that are not Lambda's.
func Over(s *stores.Stores, consumers replay.Consumers) lambda.Handler {
	replays := replay.Service{Store: s.Postgres, Consumers: consumers, Offsets: s.Kafka}
	chores := []trigger.Chore{{Name: "advance replays", Every: time.Second, Do: replays.Advance}}
	if deployment := s.Settings.Deployment; deployment != "" {
		chores = append(chores, trigger.Chore{Name: "write metrics", Every: pace.OnceATick, Do: func(ctx context.Context) error {
			report := s.Status(ctx)
			for _, problem := range report.Problems {
				slog.WarnContext(ctx, "something needs attention", "problem", problem)
			}
			return metric.Write(os.Stdout, report.Metrics(deployment))
		}})
	}
	return trigger.Schedule(chores...)
}
