// Package housekeeper does what is due only now and then.
package housekeeper

import (
	"github.com/aws/aws-lambda-go/lambda"

	"lowtide/functions/trigger"
	"lowtide/shared/config"
	"lowtide/shared/pace"
	"lowtide/shared/rate"
	"lowtide/shared/stores"
)

// New returns the function's handler.
func New(s *stores.Stores) lambda.Handler {
	chores := []trigger.Chore{
		{Name: "trim the change log", Every: pace.OnceATick, Do: s.Postgres.TrimChanges},
		{Name: "forget old price drops", Every: pace.OnceATick, Do: s.Postgres.ForgetDrops},
	}
	if s.Settings.RatesURL != config.Off {
		fetcher := rate.Fetcher{Store: s.Postgres, URL: s.Settings.RatesURL}
		chores = append(chores, trigger.Chore{Name: "fetch exchange rates", Every: pace.OnceATick, Do: fetcher.Refresh})
	}
	return trigger.Schedule(chores...)
}
