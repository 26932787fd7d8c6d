// Package notifier closes alert windows and sends their notifications.
package notifier

import (
	"context"
	"time"

	"github.com/aws/aws-lambda-go/lambda"

	"lowtide/functions/trigger"
	"lowtide/shared/pace"
	"lowtide/shared/stores"
)

// New returns the function's handler. With unusable settings it fails, and what is due waits.
func New(s *stores.Stores) lambda.Handler {
	if err := s.Settings.CheckAlerts(); err != nil {
		return lambda.NewHandler(func() error { return err })
	}
	window := s.Settings.AlertWindow
	often := min(window/4, time.Second)
	chores := []trigger.Chore{
		{Name: "close the alert window", Every: often, Do: func(ctx context.Context) error { return s.Postgres.CloseAlertWindow(ctx, window) }},
		{Name: "forget unconfirmed alerts", Every: pace.OnceATick, Do: s.Postgres.ForgetUnconfirmed},
	}
	for _, pool := range s.Notifiers() {
		chores = append(chores, trigger.Chore{Name: "send by " + string(pool.Kind), Every: often, Do: pool.Drain})
	}
	return trigger.Schedule(chores...)
}
