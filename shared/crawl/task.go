package crawl

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"lowtide/shared/offer"
	"lowtide/shared/polite"
)

const (
	// startTime is how long a task has to take its run over, which covers pulling its image.
	startTime = 5 * time.Minute
	// batchTime is how long one task renders pages. If more are left, another is started.
	batchTime    = 30 * time.Minute
	maxDeadTasks = 3
)

// Launcher starts the program that calls RenderBatch.
type Launcher interface {
	// Launch returns an ID for Fate. It starts one task for a token, however often it is called.
	Launch(ctx context.Context, retailer string, token int64) (string, error)
	// Fate says whether a task is known to have stopped, and why.
	Fate(ctx context.Context, task string) (stopped bool, reason string)
}

// Renderer runs a page's scripts, and returns the page as they leave it. Its errors are a Visitor's, or ErrBrowserDied.
type Renderer interface {
	Render(ctx context.Context, job RenderJob) (*polite.Answer, error)
}

// ErrBrowserDied means that a Renderer can render nothing more.
var ErrBrowserDied = errors.New("the browser has stopped")

// RenderJob is a page that has been fetched, and how to tell when its scripts are done.
type RenderJob struct {
	Plain *polite.Answer
	// Visitor makes all the page's requests.
	Visitor *polite.Visitor
	WaitFor string
	// HasOffers tells a page that is finished from one that is only pausing.
	HasOffers func(*polite.Answer) bool
	Limit     time.Duration
}

// taskFailure is a browser task that did not start, or died.
type taskFailure struct{ error }

func (f taskFailure) Error() string {
	return "the shop needs Chromium, but the browser task failed: " + f.error.Error()
}

func (c *Crawler) launch(ctx context.Context, claim *Claim) error {
	// A launch is not cut short, since the task might start all the same.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 8*time.Second)
	defer cancel()
	if err := c.Store.HandOver(ctx, claim, startTime, c.MaxTasks); err != nil {
		return err
	}
	task, err := c.Tasks.Launch(ctx, claim.Retailer, claim.Token)
	if err != nil {
		return taskFailure{err}
	}
	return c.Store.NameTask(ctx, claim, task)
}

// WatchTasks frees the runs of tasks that have died.
func WatchTasks(ctx context.Context, store Store, launcher Launcher) error {
	tasks, err := store.CrawlTasks(ctx)
	for _, task := range tasks {
		if stopped, _ := launcher.Fate(ctx, task.ID); stopped {
			err = errors.Join(err, store.ExpireTask(ctx, task))
		}
	}
	return err
}

// RenderBatch is a browser task: it takes a run over, reads the pages that wait for Chromium, and gives the run back.
func (c *Crawler) RenderBatch(ctx context.Context, retailer string, token int64, start func(context.Context) (Renderer, func(), error)) error {
	claim, err := c.Store.TakeOver(ctx, retailer, token)
	if err != nil {
		return err
	}
	batch, cancel := context.WithTimeout(ctx, batchTime)
	defer cancel()
	c.leave(ctx, claim, c.whileClaimed(batch, claim, func(ctx context.Context) error {
		renderer, stop, err := start(ctx)
		if err != nil {
			return taskFailure{err}
		}
		defer stop()
		return c.work(ctx, claim, renderer)
	}))
	return nil
}

func (w *worker) render(ctx context.Context, kind Kind, plain *polite.Answer) (*polite.Answer, error) {
	answer, err := w.renderer.Render(ctx, RenderJob{
		Plain: plain, Visitor: w.visitor, WaitFor: w.WaitFor, Limit: time.Duration(w.RenderTimeout),
		HasOffers: func(answer *polite.Answer) bool {
			reading, _, _ := w.readHTML(kind, answer)
			return kind == Product && !reading.isEmpty() || slices.ContainsFunc(reading.Items, hasPrice)
		},
	})
	switch {
	case errors.Is(err, ErrBrowserDied):
		return nil, taskFailure{err}
	case err != nil:
		return nil, err
	case kind == Product && offer.LedHome(plain.URL, answer.URL):
		return nil, errGone
	}
	return answer, cmp.Or(w.checkSite(answer.URL), checkStatus(answer))
}
