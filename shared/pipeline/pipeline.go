// Package pipeline turns a batch of raw price events into committed listings and their changes.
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
	"lowtide/shared/offer"
	"lowtide/shared/parallel"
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

// Process applies a batch. After an error, the caller gives it the same records again.
func (p *Pipeline) Process(ctx context.Context, records []deadletter.Record) error {
	events, err := decode(records, time.Now())
	if err != nil {
		return err
	}
	if err := p.validate(ctx, events); err != nil {
		return err
	}
	var letters []deadletter.Letter
	for _, stage := range stages(events) {
		rejected := make([][]deadletter.Letter, len(stage))
		if err := parallel.Parts(stage, func(i int, part []*event) (err error) {
			rejected[i], err = p.commit(ctx, part, events)
			return err
		}); err != nil {
			return fmt.Errorf("apply %d records: %w", len(records), err)
		}
		letters = append(letters, slices.Concat(rejected...)...)
	}
	if len(letters) == 0 {
		return nil
	}
	return p.DeadLetters.SendDeadLetters(ctx, letters)
}

// commit applies events in one transaction, and sends on what follows from it but the dead letters.
func (p *Pipeline) commit(ctx context.Context, events, whole []*event) ([]deadletter.Letter, error) {
	var done *batch
	err := p.Store.InBatch(ctx, func(tx Tx) error {
		done = &batch{tx: tx, whole: whole}
		return done.apply(ctx, events)
	})
	if err != nil {
		return nil, err
	}
	p.Relay.Send(ctx, done.entries)
	if len(done.uploads) > 0 {
		if err := p.Uploads.Finish(ctx, slices.Collect(maps.Keys(done.uploads))); err != nil {
			slog.WarnContext(ctx, "an upload's report will be written later", "error", err)
		}
	}
	return done.letters, nil
}

func (p *Pipeline) validate(ctx context.Context, events []*event) error {
	named := map[string]bool{}
	for _, e := range events {
		if e.fault == nil {
			named[e.Retailer] = true
		}
	}
	shops, err := p.Store.RetailersByID(ctx, slices.Collect(maps.Keys(named)))
	if err != nil {
		return fmt.Errorf("read retailers: %w", err)
	}
	for _, e := range events {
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
