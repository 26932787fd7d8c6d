package source

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"lowtide/shared/observation"
	"lowtide/shared/pace"
	"lowtide/shared/problem"
	"lowtide/shared/retailer"
)

const (
	// Lease is how long a claim lasts unless it is renewed.
	Lease = 15 * time.Second
	// maxRuns bounds the sources that one instance polls at once.
	maxRuns       = 200
	claimInterval = 250 * time.Millisecond
)

// Claim is the right to poll a source, and where its last run stopped.
type Claim struct {
	Definition
	Token    int64
	Cursor   string
	Failures int
	// Round is how long the last whole run took, and Started when this one began.
	Round   time.Duration
	Started time.Time
}

// Ending is how a run ended. With no Error and not Whole, it was only cut short.
type Ending struct {
	Whole, Pause bool
	Error        string
	Next         time.Time
}

// ErrClaimLost means that the source was paused, changed or claimed by another instance.
var ErrClaimLost = errors.New("the source is no longer this instance's to poll")

// Store keeps sources. A claim that is lost moves no source on.
type Store interface {
	Retailer(ctx context.Context, id string) (retailer.Retailer, error)
	ClaimSources(ctx context.Context, limit int) ([]Claim, error)
	RenewClaim(ctx context.Context, claim *Claim) error
	// SavePage records the claim's cursor, and counts a page that has been published.
	SavePage(ctx context.Context, claim *Claim, page *Page) error
	EndRun(ctx context.Context, claim *Claim, ending Ending) error
	WantedItems(ctx context.Context, claim *Claim) ([]Wanted, error)
	// MarkAsked also follows what a page found, and forgets what is gone.
	MarkAsked(ctx context.Context, claim *Claim, asked []Wanted, page *Page) error
}

// Poller polls the sources that are due. Any number of them can run.
type Poller struct {
	Store Store
	Open  func(ctx context.Context, definition *Definition, shop retailer.Retailer) (Reader, error)
	Topic interface {
		PublishObservations(ctx context.Context, observations []observation.Observation) error
	}
	Cache interface {
		// Viewed reports which products someone has compared since they last changed.
		Viewed(ctx context.Context, products []int64) (map[int64]bool, error)
	}
}

// Run polls each source on its own, so that none waits for another, until the context ends.
func (p *Poller) Run(ctx context.Context) {
	pace.Dispatch(ctx, "sources", maxRuns, claimInterval, p.Store.ClaimSources, p.Poll)
}

// Poll makes one run of a claimed source, and records how it ended.
func (p *Poller) Poll(ctx context.Context, claim *Claim) {
	running, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		defer stop()
		for pace.Sleep(running, Lease/5) == nil && p.renew(running, claim) == nil {
			continue
		}
	}()
	err := problem.Contain(func() error { return p.read(running, claim) })
	ending := claim.ending(err, running.Err() != nil)
	if ending.Error != "" {
		slog.WarnContext(ctx, "a source failed", "source", claim.ID, "error", ending.Error)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	if err := p.Store.EndRun(ctx, claim, ending); err != nil {
		slog.WarnContext(ctx, "cannot record a run", "source", claim.ID, "error", err)
	}
}

// renew gives up well before the lease does, so that two instances never poll a source at once.
func (p *Poller) renew(ctx context.Context, claim *Claim) error {
	ctx, cancel := context.WithTimeout(ctx, Lease/3)
	defer cancel()
	return p.Store.RenewClaim(ctx, claim)
}

func (c *Claim) ending(err error, cutShort bool) Ending {
	every, now := time.Duration(c.Every), time.Now()
	later, limited := errors.AsType[*pace.Later](err)
	switch _, stopped := errors.AsType[Stop](err); {
	case err == nil:
		return Ending{Whole: true, Next: c.Started.Add(every)}
	case cutShort || errors.Is(err, ErrClaimLost):
		return Ending{Next: now}
	case limited && later.Wait <= 2*c.Gap():
		return Ending{Next: now.Add(later.Wait)}
	case limited:
		return Ending{Error: err.Error(), Next: now.Add(later.Wait)}
	default:
		limit := max(every, min(8*every, 15*time.Minute))
		return Ending{Error: err.Error(), Pause: stopped, Next: now.Add(pace.Backoff(every, limit, c.Failures+1))}
	}
}
