// Package stream follows the change log for many clients at once.
package stream

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"lowtide/shared/change"
)

const (
	pollEvery  = 100 * time.Millisecond
	retryAfter = time.Second
	pageSize   = 1000
	// recentSize bounds the changes in memory. A client that is further behind reads the log itself.
	recentSize = 20_000
)

// Log is the change log.
type Log interface {
	LogEnd(ctx context.Context) (change.Cursor, error)
	Changes(ctx context.Context, after change.Cursor, limit int) (change.Page, error)
}

// Hub reads the end of the log once for all clients, while it has any. Each takes from it at its
// own pace, so that a slow one holds up nobody.
type Hub struct {
	log Log
	// catchingUp admits one reader of old changes at a time, which leaves the hub a connection.
	catchingUp chan struct{}

	mutex   sync.Mutex
	clients int
	stop    context.CancelFunc
	recent  *window
}

// window is the changes after start, up to end. It is never altered: outdated closes when it is replaced.
type window struct {
	start, end change.Cursor
	events     []*event
	outdated   chan struct{}
}

// NewHub returns a hub with no clients.
func NewHub(log Log) *Hub { return &Hub{log: log, catchingUp: make(chan struct{}, 1)} }

func (h *Hub) join(ctx context.Context) error {
	end, err := h.log.LogEnd(ctx)
	if err != nil {
		return err
	}
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if h.clients++; h.clients == 1 {
		ctx, h.stop = context.WithCancel(context.WithoutCancel(ctx))
		h.recent = &window{start: end, end: end, outdated: make(chan struct{})}
		go h.poll(ctx, h.recent)
	}
	return nil
}

func (h *Hub) leave() {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if h.clients--; h.clients == 0 {
		h.stop()
		h.recent = nil
	}
}

func (h *Hub) poll(ctx context.Context, w *window) {
	for ctx.Err() == nil {
		page, err := h.log.Changes(ctx, w.end, pageSize)
		switch {
		case err != nil && ctx.Err() == nil:
			slog.WarnContext(ctx, "the event stream cannot read the change log", "error", err)
			time.Sleep(retryAfter)
		case err == nil && page.Next != w.end:
			w = w.with(page)
			h.publish(ctx, w)
		}
		if !page.Full {
			time.Sleep(pollEvery)
		}
	}
}

func (w *window) with(page change.Page) *window {
	next := &window{start: w.start, end: page.Next, events: append(w.events, eventsOf(page)...), outdated: make(chan struct{})}
	if excess := len(next.events) - recentSize; excess > 0 {
		next.start, next.events = next.events[excess-1].Cursor, next.events[excess:]
	}
	return next
}

func (h *Hub) publish(ctx context.Context, w *window) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if ctx.Err() == nil {
		close(h.recent.outdated)
		h.recent = w
	}
}

// ready is a channel that never makes anyone wait.
var ready = func() chan struct{} {
	c := make(chan struct{})
	close(c)
	return c
}()

// read returns events after a cursor, where they end, and a channel that closes when there may be more.
func (h *Hub) read(ctx context.Context, after change.Cursor) ([]*event, change.Cursor, <-chan struct{}, error) {
	h.mutex.Lock()
	w := h.recent
	h.mutex.Unlock()
	if after.Compare(w.end) >= 0 {
		return nil, after, w.outdated, nil
	}
	if after.Compare(w.start) >= 0 {
		first, seen := slices.BinarySearchFunc(w.events, after, func(e *event, c change.Cursor) int { return e.Cursor.Compare(c) })
		if seen {
			first++
		}
		return w.events[first:], w.end, w.outdated, nil
	}
	h.catchingUp <- struct{}{}
	page, err := h.log.Changes(ctx, after, pageSize)
	<-h.catchingUp
	// A short page reached the end of the log, which is no earlier than the window.
	if !page.Full && page.Next.Compare(w.start) < 0 {
		page.Next = w.start
	}
	return eventsOf(page), page.Next, ready, err
}
