package link

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"lowtide/shared/change"
	"lowtide/shared/pace"
	"lowtide/shared/polite"
)

const (
	// HostLease outlasts a call of the function, so a claim needs no renewing.
	HostLease = 150 * time.Second
	maxHosts  = 100
	// sweepStep is how many listings are looked at in one go, and batchSize how many links of a host.
	sweepStep, batchSize = 1000, 100
	// A host that refuses this many requests in a row is left alone for refusalPause.
	maxRefusals  = 5
	refusalPause = time.Hour
)

// Candidate is a listing's link. Its URL is empty if the listing is not on offer, or nothing permits a check.
type Candidate struct {
	ListingID int64
	URL, Host string
}

// Store keeps the links.
type Store interface {
	// NextListings returns the next listings of a walk through all of them, which rests at its end and then starts over.
	NextListings(ctx context.Context, limit int) (after int64, _ []Candidate, _ error)
	// QueueLinks ranks some candidates' links, and moves the walk on to a listing if it is still where it was.
	QueueLinks(ctx context.Context, after, upTo int64, candidates []Candidate) error
	ClaimLinkHosts(ctx context.Context, limit int) ([]string, error)
	ReleaseLinkHost(ctx context.Context, host string, pause time.Duration) error
	DueLinks(ctx context.Context, host string, limit int) ([]Link, error)
	// SaveLinks returns the entries that evict the answers of links that died or came back.
	SaveLinks(ctx context.Context, links []Link) ([]change.Entry, error)
}

// Checker checks the links that are due. Any number of them can run.
type Checker struct {
	Store Store
	Web   *polite.Web
	Relay change.Relay
}

// Sweep looks at the next few listings, so its cost does not grow with their number.
func Sweep(ctx context.Context, store Store) error {
	after, listings, err := store.NextListings(ctx, sweepStep)
	if err != nil || len(listings) == 0 {
		return err
	}
	var candidates []Candidate
	for _, listing := range listings {
		if address, checkable := Checkable(listing.URL); checkable {
			listing.Host = polite.Host(address)
			candidates = append(candidates, listing)
		}
	}
	return store.QueueLinks(ctx, after, listings[len(listings)-1].ListingID, candidates)
}

// CheckDue checks each host's links on its own until the context ends.
func (c *Checker) CheckDue(ctx context.Context) {
	pace.Dispatch(ctx, "links to check", maxHosts, time.Second, c.Store.ClaimLinkHosts, func(ctx context.Context, host *string) {
		var pause time.Duration
		err := (&visit{Checker: c, host: *host, unreachable: map[string]error{}}).checkAll(ctx)
		if later, is := errors.AsType[*pace.Later](err); is {
			pause = later.Wait
		} else if err != nil && ctx.Err() == nil {
			slog.WarnContext(ctx, "cannot check links", "host", *host, "error", err)
			pause = time.Minute
		}
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 4*time.Second)
		defer cancel()
		// If this fails, the lease runs out.
		_ = c.Store.ReleaseLinkHost(ctx, *host, pause)
	})
}
