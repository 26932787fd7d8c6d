package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"lowtide/shared/api"
	"lowtide/shared/client"
	"lowtide/shared/pace"
	"lowtide/shared/replay"
)

type replayCommand struct {
	Since string `required:"" placeholder:"WHEN" help:"How far back, such as 90m or 2d; or a date or time, in UTC unless it names a zone."`
	Group string `default:"price-pipeline" help:"price-pipeline (the default), history-writer, anomaly-detector or alert-checker."`
	output
}

// Run waits until the group is reading again. The replay goes on if the command is interrupted.
func (c *replayCommand) Run(ctx context.Context, server client.Client) error {
	from, err := pastTime(c.Since, time.Now())
	if err != nil {
		return err
	}
	r, err := client.Call[replay.Replay](ctx, server, "POST /admin/replays", api.NewReplay{Group: c.Group, Since: from})
	for told := ""; err == nil && !r.Over(); {
		if news := strings.TrimSuffix(fmt.Sprintf("%s %s: %s", r.State, r.Group, r.Error), ": "); news != told {
			told = news
			fmt.Fprintln(os.Stderr, plain(news))
		}
		if err = pace.Sleep(ctx, 500*time.Millisecond); err == nil {
			r, err = client.Call[replay.Replay](ctx, server, fmt.Sprintf("GET /admin/replays/%d", r.ID), nil)
		}
	}
	if err != nil {
		return err
	}
	if r.State == replay.Failed {
		return errors.New(r.Error)
	}
	return c.show(r, func() {
		fmt.Printf("%s is reading %d records again, from %s. `lowtide status` shows its lag.\n", r.Group, *r.Records, r.Since.UTC().Format(time.RFC3339))
	})
}

// pastTime reads a length of time before now, or a time.
func pastTime(text string, now time.Time) (time.Time, error) {
	text = strings.TrimSpace(text)
	if ago, err := time.ParseDuration(strings.ToLower(text)); err == nil {
		return now.Add(-ago.Abs()), nil
	}
	if count, found := strings.CutSuffix(strings.ToLower(text), "d"); found {
		if days, err := strconv.ParseUint(count, 10, 16); err == nil {
			return now.Add(-time.Duration(days) * 24 * time.Hour), nil
		}
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04Z07:00", "2006-01-02T15:04", time.DateOnly} {
		if at, err := time.Parse(layout, strings.Replace(strings.ToUpper(text), " ", "T", 1)); err == nil {
			return at, nil
		}
	}
	return time.Time{}, fmt.Errorf("--since: %q is neither a length such as 90m or 2d, nor a time such as 2027-01-31T08:00:00Z", text)
}
