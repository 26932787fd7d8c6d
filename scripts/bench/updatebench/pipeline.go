package updatebench

import (
	"context"
	"errors"
	"fmt"
	"runtime/pprof"
	"time"

	"lowtide/scripts/bench/figure"
	"lowtide/scripts/bench/lab"
)

const perSecond = "updates/s"

// Pipeline changes every price with only price-pipeline running.
func Pipeline(ctx context.Context, scale float64) ([]figure.Figure, error) {
	w, err := newWorkload(ctx, options{listings: int(fullSize * scale)})
	if err != nil {
		return nil, err
	}
	defer w.Close()
	if err := w.createBaselineTables(ctx); err != nil {
		return nil, err
	}
	var figures []figure.Figure
	for _, form := range []form{shuffled, catalogued, bare} {
		measured, err := w.againstSQL(ctx, form)
		if err != nil {
			return nil, err
		}
		figures = append(figures, measured...)
	}
	return figures, nil
}

// form is how a round's updates come.
type form string

const (
	shuffled form = "in random order"
	// catalogued is as a poll brings them.
	catalogued form = "in catalogue order"
	// bare is as anyone's producer can send them.
	bare form = "in random order, by address alone"
)

func (w *workload) againstSQL(ctx context.Context, form form) ([]figure.Figure, error) {
	updates, _ := w.round(len(w.items), 1)
	if w.bare = form == bare; form == catalogued {
		updates = w.items
	}
	name := "Pipeline alone, every price changed, " + string(form)
	ours, err := w.pipelineAlone(ctx, updates)
	if err = errors.Join(err, w.tidy(ctx, "listings")); err != nil {
		return nil, err
	}
	batched, batchedErr := w.bareUpdate(ctx, updates)
	checkErr := w.check(ctx, "plain_prices")
	rowwise, rowErr := w.rowAtATime(ctx, updates)
	return []figure.Figure{
		figure.Times(name, ours, perSecond, "row at a time", rowwise, 20),
		figure.Times(name, ours, perSecond, "bare batched UPDATE", batched, 0.5),
	}, errors.Join(batchedErr, checkErr, rowErr)
}

// Growth compares the pipeline's rate among ten times the listings.
func Growth(ctx context.Context, scale float64) ([]figure.Figure, error) {
	size := int(fullSize * scale)
	measure := func(listings, changed int) (float64, error) {
		w, err := newWorkload(ctx, options{listings: listings})
		if err != nil {
			return 0, err
		}
		defer w.Close()
		updates, _ := w.round(changed, 1)
		return w.pipelineAlone(ctx, updates)
	}
	small, smallErr := measure(size, size)
	large, largeErr := measure(10*size, 3*size)
	return []figure.Figure{
		figure.Times(fmt.Sprintf("Pipeline among %d listings", 10*size), large, perSecond, "among a tenth of them", small, 0.7),
	}, errors.Join(smallErr, largeErr)
}

func (w *workload) pipelineAlone(ctx context.Context, updates []item) (float64, error) {
	if err := errors.Join(w.publish(ctx, updates, w.polledAt), w.tidy(ctx, "")); err != nil {
		return 0, err
	}
	took, err := w.drain(ctx, lab.Pipeline)
	return rate(len(updates), took), errors.Join(err, w.check(ctx, "listings"))
}

// drain is what `go tool pprof -tagfocus phase=updates` shows of a profile.
func (w *workload) drain(ctx context.Context, consumers ...lab.Consumer) (took time.Duration, err error) {
	pprof.Do(ctx, pprof.Labels("phase", "updates"), func(ctx context.Context) { took, err = w.Drain(ctx, consumers...) })
	return took, err
}
