// Package housekeeper does what is due only now and then.
package housekeeper

import (
	"time"

	"github.com/aws/aws-lambda-go/lambda"

	"lowtide/functions/trigger"
	"lowtide/shared/config"
	"lowtide/shared/rate"
	"lowtide/shared/stores"
)

// eachTick is longer than the function runs, so each chore is done once a call.
const eachTick = 5 * time.Minute

// New returns the function's handler.
func New(s *stores.Stores) lambda.Handler {
	chores := []trigger.Chore{
		{Name: "trim the change log", Every: eachTick, Do: s.Postgres.TrimChanges},
		{Name: "forget old price drops", Every: eachTick, Do: s.Postgres.ForgetDrops},
	}
	if s.Settings.RatesURL != config.Off {
		fetcher := rate.Fetcher{Store: s.Postgres, URL: s.Settings.RatesURL}
		chores = append(chores, trigger.Chore{Name: "fetch exchange rates", Every: eachTick, Do: fetcher.Refresh})
	}
	return trigger.Schedule(chores...)
}
