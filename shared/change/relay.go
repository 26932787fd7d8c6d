package change

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
)

// Outbox is the log's record of what has not been sent on.
type Outbox interface {
	// ClaimUnsent returns overdue entries, each holding only the parts that are still to be sent.
	ClaimUnsent(ctx context.Context) ([]Entry, error)
	MarkPublished(ctx context.Context, entries []int64) error
	MarkEvicted(ctx context.Context, entries []int64) error
}

// Relay sends committed entries on to price-changes and the cache. Sending one twice is harmless.
type Relay struct {
	Outbox Outbox
	Topic  interface {
		PublishChanges(ctx context.Context, entries []Entry) error
	}
	Cache interface {
		Evict(ctx context.Context, products []int64) error
	}
}

// Send passes on entries that have just committed. It cannot fail: what it misses, CatchUp sends.
func (r Relay) Send(ctx context.Context, entries []Entry) {
	if err := r.send(ctx, entries); err != nil {
		slog.WarnContext(ctx, "changes are committed, and will be sent on later", "error", err)
	}
}

// CatchUp sends what a crash or an outage left behind.
func (r Relay) CatchUp(ctx context.Context) error {
	for {
		entries, err := r.Outbox.ClaimUnsent(ctx)
		if err != nil || len(entries) == 0 {
			return err
		}
		if err := r.send(ctx, entries); err != nil {
			return err
		}
	}
}

// send keeps the two destinations apart, so that one being down does not delay the other.
func (r Relay) send(ctx context.Context, entries []Entry) error {
	var evictErr error
	var eviction sync.WaitGroup
	eviction.Go(func() { evictErr = r.evict(ctx, entries) })
	publishErr := r.publish(ctx, entries)
	eviction.Wait()
	return errors.Join(evictErr, publishErr)
}

func (r Relay) evict(ctx context.Context, entries []Entry) error {
	var ids, products []int64
	for _, entry := range entries {
		if len(entry.Products) > 0 {
			ids, products = append(ids, entry.ID), append(products, entry.Products...)
		}
	}
	if len(ids) == 0 {
		return nil
	}
	if err := r.Cache.Evict(ctx, products); err != nil {
		return fmt.Errorf("evict cached answers: %w", err)
	}
	return r.Outbox.MarkEvicted(ctx, ids)
}

func (r Relay) publish(ctx context.Context, entries []Entry) error {
	var ids []int64
	for _, entry := range entries {
		if entry.Packed != nil {
			ids = append(ids, entry.ID)
		}
	}
	if len(ids) == 0 {
		return nil
	}
	if err := r.Topic.PublishChanges(ctx, entries); err != nil {
		return fmt.Errorf("publish changes: %w", err)
	}
	return r.Outbox.MarkPublished(ctx, ids)
}
