package status

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"sync"
	"time"
)

// patience keeps one store that hangs from hiding the state of the others.
const patience = 8 * time.Second

// Topics is Kafka.
type Topics interface {
	EventsSince(ctx context.Context, since time.Time) (int64, error)
	Lag(ctx context.Context, group string) (Consumer, error)
	WaitingDeadLetters(ctx context.Context) (int64, error)
}

// Database is PostgreSQL.
type Database interface {
	ChangesSince(ctx context.Context, since time.Time) (int64, error)
	// UnsentSeconds is the age of the oldest change that has not reached Kafka.
	UnsentSeconds(ctx context.Context) (int64, error)
	FailingSources(ctx context.Context) ([]Trouble, error)
	DriftingScrapers(ctx context.Context) ([]Trouble, error)
	WaitingReviews(ctx context.Context) (Reviews, error)
}

// Probe measures a running Lowtide.
type Probe struct {
	// Pings has a check for each store, by its name.
	Pings    map[string]func(context.Context) error
	Groups   []string
	Topics   Topics
	Database Database
	// ChangesTopic is where the database's changes are sent.
	ChangesTopic string
}

// The stores that other parts of a report are read from.
const (
	Kafka      = "Kafka"
	PostgreSQL = "PostgreSQL"
)

// Gather takes all measurements side by side. It always returns a report.
func (p Probe) Gather(ctx context.Context) Report {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	r := Report{At: time.Now().UTC().Truncate(time.Second), Problems: []string{}}
	g := &gathering{ctx: ctx, unreachable: map[string]error{}, unread: map[string]error{}}
	for name, ping := range p.Pings {
		g.Go(func() {
			err := ping(ctx)
			g.note(func() { g.unreachable[name] = err })
		})
	}
	for _, group := range p.Groups {
		lag := func(ctx context.Context) (Consumer, error) { return p.Topics.Lag(ctx, group) }
		measure(g, Kafka, lag, func(c Consumer) { r.Consumers = append(r.Consumers, c) })
	}
	var events, changes *float64
	measure(g, Kafka, perSecond(p.Topics.EventsSince), func(rate float64) { events = &rate })
	measure(g, PostgreSQL, perSecond(p.Database.ChangesSince), func(rate float64) { changes = &rate })
	measure(g, Kafka, p.Topics.WaitingDeadLetters, func(count int64) { r.DeadLetters = &count })
	measure(g, PostgreSQL, p.Database.FailingSources, func(t []Trouble) { r.FailingSources = append([]Trouble{}, t...) })
	measure(g, PostgreSQL, p.Database.DriftingScrapers, func(t []Trouble) { r.DriftingScrapers = append([]Trouble{}, t...) })
	measure(g, PostgreSQL, p.Database.WaitingReviews, func(w Reviews) { r.Reviews = &w })
	var unsent int64
	measure(g, PostgreSQL, p.Database.UnsentSeconds, func(age int64) { unsent = age })
	g.Wait()

	// A change that cannot be sent holds up its readers as much as one that they do not read.
	for i, consumer := range r.Consumers {
		if consumer.Topic == p.ChangesTopic {
			r.Consumers[i].LagSeconds = max(consumer.LagSeconds, unsent)
		}
	}
	if unsent > MaxLagSeconds {
		r.Problems = append(r.Problems, "changes are not reaching Kafka; see the log of relay")
	}
	if events != nil && changes != nil {
		r.Throughput = &Throughput{EventsPerSecond: *events, ChangesPerSecond: *changes}
	}
	slices.SortFunc(r.Consumers, func(a, b Consumer) int { return cmp.Compare(a.Group, b.Group) })
	for _, name := range slices.Sorted(maps.Keys(p.Pings)) {
		r.Stores = append(r.Stores, Store{Name: name, Reachable: g.unreachable[name] == nil})
		if err := g.unreachable[name]; err != nil {
			r.Problems = append(r.Problems, fmt.Sprintf("%s is unreachable: %v", name, err))
		} else if err := g.unread[name]; err != nil {
			r.Problems = append(r.Problems, fmt.Sprintf("%s did not answer in full: %v", name, err))
		}
	}
	r.Problems = append(r.Problems, r.findings()...)
	return r
}

func perSecond(countSince func(context.Context, time.Time) (int64, error)) func(context.Context) (float64, error) {
	return func(ctx context.Context) (float64, error) {
		count, err := countSince(ctx, time.Now().Add(-time.Minute))
		return math.Round(100*float64(count)/time.Minute.Seconds()) / 100, err
	}
}

// gathering is the measurements under way, and what went wrong with each store.
type gathering struct {
	sync.WaitGroup
	ctx                 context.Context
	mutex               sync.Mutex
	unreachable, unread map[string]error
}

func (g *gathering) note(write func()) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	write()
}

func measure[T any](g *gathering, store string, read func(context.Context) (T, error), keep func(T)) {
	g.Go(func() {
		if value, err := read(g.ctx); err != nil {
			g.note(func() { g.unread[store] = err })
		} else {
			g.note(func() { keep(value) })
		}
	})
}
