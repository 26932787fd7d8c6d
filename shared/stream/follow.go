package stream

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"lowtide/shared/change"
)

const (
	heartbeatEvery = 15 * time.Second
	// sendSize is how much is gathered before it is sent.
	sendSize = 32 << 10
)

// event is a change, written as a Server-Sent Event once, when the first client wants it.
type event struct {
	*change.Logged
	text func() []byte
}

func eventsOf(page change.Page) []*event {
	events := make([]*event, len(page.Changes))
	for i := range page.Changes {
		logged := &page.Changes[i]
		events[i] = &event{logged, sync.OnceValue(func() []byte { return fmt.Appendf(nil, "id: %s\ndata: %s\n\n", logged.Cursor, logged.JSON()) })}
	}
	return events
}

// Filter chooses changes. An empty list allows anything.
type Filter struct {
	Products  []int64
	Retailers []string
	Kinds     []change.Kind
}

func (f *Filter) allows(c *change.Change) bool {
	// A product's ID is that of a listing, and goes on leading to wherever that listing moves.
	if c.Kind == change.Moved && slices.Contains(f.Products, c.ListingID) && !slices.Contains(f.Products, c.ProductID) {
		f.Products = append(f.Products, c.ProductID)
	}
	return among(f.Retailers, c.Retailer) && among(f.Kinds, c.Kind) &&
		(among(f.Products, c.ProductID) || among(f.Products, c.PreviousProductID))
}

func among[T comparable](allowed []T, value T) bool {
	return len(allowed) == 0 || slices.Contains(allowed, value)
}

// Follow sends the changes after a cursor as Server-Sent Events, until the context ends or a send
// fails. The greeting and the heartbeats carry an ID too, so that even a client that has had no
// event resumes without a gap.
func (h *Hub) Follow(ctx context.Context, at change.Cursor, filter Filter, send func([]byte) error) error {
	if err := h.join(ctx); err != nil {
		return err
	}
	defer h.leave()
	heartbeat := time.NewTicker(heartbeatEvery)
	defer heartbeat.Stop()
	err := send(fmt.Appendf(nil, ": connected\nretry: 1000\nid: %s\n\n", at))
	for err == nil {
		var events []*event
		var more <-chan struct{}
		if events, at, more, err = h.read(ctx, at); err != nil {
			return err
		}
		if err := filter.deliver(events, send); err != nil {
			return err
		}
		select {
		case <-more:
		case <-heartbeat.C:
			err = send(fmt.Appendf(nil, ": heartbeat\nid: %s\n\n", at))
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	return err
}

func (f *Filter) deliver(events []*event, send func([]byte) error) error {
	var text []byte
	for i, e := range events {
		if f.allows(&e.Change) {
			text = append(text, e.text()...)
		}
		if len(text) >= sendSize || len(text) > 0 && i == len(events)-1 {
			if err := send(text); err != nil {
				return err
			}
			text = text[:0]
		}
	}
	return nil
}
