// Package crawler reads the pages of shops that have no API or feed.
package crawler

import (
	"context"
	"log/slog"
	"time"

	"github.com/aws/aws-lambda-go/lambda"
	"github.com/aws/aws-sdk-go-v2/service/ecs"

	"lowtide/functions/trigger"
	"lowtide/shared/crawl"
	"lowtide/shared/launch"
	"lowtide/shared/pace"
	"lowtide/shared/stores"
)

// New returns the function's handler.
func New(s *stores.Stores) lambda.Handler {
	var tasks crawl.Launcher = &launch.Child{Settings: s.Settings}
	if s.Settings.BrowserTask != "" {
		tasks = launch.Fargate{Client: ecs.NewFromConfig(s.Account), Settings: s.Settings.Crawl}
	}
	return trigger.Schedule(
		trigger.Throughout("crawl shops", func(ctx context.Context) {
			if crawler, err := s.Crawler(ctx, tasks); err != nil {
				slog.ErrorContext(ctx, "cannot crawl", "error", err)
			} else {
				crawler.CrawlDue(ctx)
			}
		}),
		trigger.Chore{Name: "watch browser tasks", Every: 2 * time.Second, Do: func(ctx context.Context) error { return crawl.WatchTasks(ctx, s.Postgres, tasks) }},
		trigger.Chore{Name: "delete old pages", Every: 10 * time.Second, Do: s.ExpireEvidence},
		trigger.Chore{Name: "forget old crawls", Every: pace.OnceATick, Do: s.Postgres.TrimCrawls},
	)
}
