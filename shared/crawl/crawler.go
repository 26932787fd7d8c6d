package crawl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"lowtide/shared/egress"
	"lowtide/shared/observation"
	"lowtide/shared/pace"
	"lowtide/shared/polite"
)

const (
	// maxShops bounds those that one instance crawls at once, each with a page in memory.
	maxShops      = 20
	claimInterval = 500 * time.Millisecond
	maxRunAge     = 14 * 24 * time.Hour
	// settleTime is how long a run's end waits for the pipeline, to count what was matched.
	settleTime = 45 * time.Second
)

// Crawler works on the shops that are due. Any number of them can run.
type Crawler struct {
	Store Store
	Web   *polite.Web
	Topic interface {
		PublishObservations(ctx context.Context, observations []observation.Observation) error
	}
	Evidence interface {
		PutPage(ctx context.Context, key string, body []byte) error
	}
	Tasks    Launcher
	MaxTasks int
}

// ending is an error that ends a run before its last page.
type ending struct {
	outcome Outcome
	problem string
}

func (e ending) Error() string { return e.problem }

// CrawlDue crawls each shop on its own, so that none waits for another, until the context ends.
func (c *Crawler) CrawlDue(ctx context.Context) {
	pace.Dispatch(ctx, "shops to crawl", maxShops, claimInterval, c.Store.ClaimCrawls, c.crawl)
}

// crawl takes a run as far as it can without Chromium.
func (c *Crawler) crawl(ctx context.Context, claim *Claim) {
	if claim.Task != "" {
		_, fate := c.Tasks.Fate(ctx, claim.Task)
		c.leave(ctx, claim, taskFailure{errors.New(cmp.Or(fate, "it never started, or stopped answering"))})
		return
	}
	var needsBrowser bool
	err := c.whileClaimed(ctx, claim, func(ctx context.Context) (err error) {
		if time.Since(claim.Run.StartedAt) > maxRunAge {
			return ending{Failed, "the run did not end in 14 days; allow a higher rate or fewer pages"}
		}
		if err = c.work(ctx, claim, nil); err == nil {
			needsBrowser, err = c.Store.HasPage(ctx, claim, ForBrowser)
		}
		if err != nil || needsBrowser {
			return err
		}
		return c.conclude(ctx, claim)
	})
	if needsBrowser {
		if err = c.launch(ctx, claim); err == nil {
			return
		}
	}
	c.leave(ctx, claim, err)
}

// whileClaimed renews the claim during some work, and stops the work well before a lease runs out.
func (c *Crawler) whileClaimed(ctx context.Context, claim *Claim, work func(context.Context) error) error {
	held, stop := context.WithCancel(ctx)
	var renewing sync.WaitGroup
	defer renewing.Wait()
	defer stop()
	renewing.Go(func() {
		defer stop()
		for pace.Sleep(held, Lease/10) == nil {
			// The end of the work must not cancel a renewal, which could then land after the claim's next use.
			prompt, cancel := context.WithTimeout(context.WithoutCancel(held), Lease/2)
			err := c.Store.RenewCrawl(prompt, claim)
			if cancel(); err != nil {
				return
			}
		}
	})
	err := work(held)
	if err != nil && held.Err() != nil {
		return context.Canceled
	}
	return err
}

// conclude returns the ending of a run that has no pages left.
func (c *Crawler) conclude(ctx context.Context, claim *Claim) error {
	earlier, err := c.Store.EarlierFinds(ctx, claim)
	run := &claim.Run
	for began, polls := time.Now(), 1; err == nil; polls++ {
		if run.Matched, run.Shared, err = c.Store.CountMatched(ctx, claim); err != nil {
			break
		}
		if run.Matched >= run.Sent || time.Since(began) > settleTime {
			outcome, problem := run.judge(earlier)
			return ending{outcome, problem}
		}
		err = pace.Sleep(ctx, pace.Backoff(100*time.Millisecond, 5*time.Second, polls))
	}
	return err
}

// leave ends the run, or gives it up for any worker to go on with, according to why the work stopped.
func (c *Crawler) leave(ctx context.Context, claim *Claim, cause error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 8*time.Second)
	defer cancel()
	var err error
	if end, pause := claim.after(cause); end != nil {
		err = c.end(ctx, claim, *end)
	} else {
		err = c.Store.ReleaseCrawl(ctx, claim, pause)
	}
	if err != nil && !errors.Is(err, ErrClaimLost) {
		slog.WarnContext(ctx, "cannot record a crawl", "retailer", claim.Retailer, "error", err)
	}
}

// after returns the run's ending, or else how long to pause it.
func (c *Claim) after(cause error) (*ending, time.Duration) {
	if end, is := errors.AsType[ending](cause); is {
		return &end, 0
	}
	if cause == nil || errors.Is(cause, context.Canceled) || errors.Is(cause, ErrClaimLost) {
		return nil, 0
	}
	c.Run.Problem = brief(cause.Error())
	if later, is := errors.AsType[*pace.Later](cause); is {
		return nil, later.Wait
	}
	_, taskDied := errors.AsType[taskFailure](cause)
	switch giveUp := taskDied && c.DeadTasks+1 >= maxDeadTasks; {
	case errors.Is(cause, egress.ErrNoProxy) || giveUp && c.Browser == Always:
		return &ending{Failed, c.Run.Problem}, 0
	case giveUp:
		// It may be only one odd page that seemed to need it.
		c.NoBrowser = c.Run.Problem
		return nil, 0
	case taskDied:
		c.DeadTasks++
		return nil, pace.Backoff(2*time.Second, time.Hour, c.DeadTasks)
	case !errors.Is(cause, ErrNoRoom):
		slog.Warn("a crawl is held up", "retailer", c.Retailer, "error", cause)
	}
	return nil, 5 * time.Second
}

func (c *Crawler) end(ctx context.Context, claim *Claim, end ending) (err error) {
	run, setbacks := &claim.Run, 0
	run.Outcome, run.Problem = end.outcome, brief(end.problem)
	if end.outcome == Blocked || end.outcome == Failed {
		setbacks = claim.Setbacks + 1
		if run.Matched, run.Shared, err = c.Store.CountMatched(ctx, claim); err != nil {
			slog.WarnContext(ctx, "cannot count a crawl's listings", "retailer", claim.Retailer, "error", err)
		}
	}
	if end.outcome != Done {
		slog.ErrorContext(ctx, fmt.Sprintf("a crawl needs attention (%s)", run.Outcome), "retailer", claim.Retailer, "problem", run.Problem)
	}
	return c.Store.EndCrawl(ctx, claim, setbacks, claim.rest(setbacks))
}
