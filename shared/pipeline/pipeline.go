// Package pipeline turns a batch of raw price events into one transaction and its changes.
package pipeline

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"time"

	"lowtide/shared/change"
	"lowtide/shared/deadletter"
	"lowtide/shared/observation"
	"lowtide/shared/offer"
)

// Pipeline deduplicates, validates, resolves and commits observations.
type Pipeline struct {
	Store       Store
	Relay       change.Relay
	DeadLetters interface {
		SendDeadLetters(ctx context.Context, letters []deadletter.Letter) error
	}
	Uploads interface {
		Finish(ctx context.Context, uploads []int64) error
	}
}

// event is a record with what was read from it, or why nothing can be.
type event struct {
	observation.Observation
	record *deadletter.Record
	fault  *offer.Fault
}

// Process applies a batch. After an error, the caller gives it the same records again.
func (p *Pipeline) Process(ctx context.Context, records []deadletter.Record) error {
	events := decode(records, time.Now())
	if err := p.validate(ctx, events); err != nil {
		return err
	}
	var done *batch
	err := p.Store.InBatch(ctx, func(tx Tx) error {
		done = &batch{tx: tx}
		return done.apply(ctx, events)
	})
	if err != nil {
		return fmt.Errorf("apply %d records: %w", len(records), err)
	}
	p.Relay.Send(ctx, done.entries)
	if len(done.uploads) > 0 {
		if err := p.Uploads.Finish(ctx, slices.Collect(maps.Keys(done.uploads))); err != nil {
			slog.WarnContext(ctx, "an upload's report will be written later", "error", err)
		}
	}
	if len(done.letters) == 0 {
		return nil
	}
	return p.DeadLetters.SendDeadLetters(ctx, done.letters)
}

func decode(records []deadletter.Record, now time.Time) []event {
	events := make([]event, len(records))
	for i := range records {
		e := &events[i]
		e.record = &records[i]
		if e.fault = e.Decode(e.record.Value); e.fault == nil {
			e.fault = e.SettleTime(e.record.Stamped, now)
		}
	}
	return events
}

func (p *Pipeline) validate(ctx context.Context, events []event) error {
	named := map[string]bool{}
	for i := range events {
		if events[i].fault == nil {
			named[events[i].Retailer] = true
		}
	}
	shops, err := p.Store.RetailersByID(ctx, slices.Collect(maps.Keys(named)))
	if err != nil {
		return fmt.Errorf("read retailers: %w", err)
	}
	for i := range events {
		e := &events[i]
		if e.fault != nil {
			continue
		}
		if shop, known := shops[e.Retailer]; known {
			e.fault = e.Check(shop)
		} else {
			e.fault = offer.Faultf("unknown_retailer", "retailer %.80q is not registered; add it, then replay", e.Retailer)
		}
	}
	return nil
}
