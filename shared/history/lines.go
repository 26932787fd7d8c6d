package history

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"lowtide/shared/change"
	"lowtide/shared/money"
	"lowtide/shared/offer"
	"lowtide/shared/rate"
)

// grains is how many stretches a line is drawn in. Each keeps its lowest price and its last, so a
// brief sale shows on a chart of any length.
const grains = 120

const shortestChart = 10 * time.Minute

// Step is a price from some time on. It is unknown while nothing was on sale.
type Step struct {
	At    time.Time
	Price money.Maybe
}

// Line is the cheapest price that a retailer had for things in one condition.
type Line struct {
	Retailer  string
	Condition offer.Condition
	Steps     []Step
}

// Lines returns what a step chart draws, in the currency that the rates lead into. Prices that they
// do not convert are left out, and a line ends where its listings went stale. It moves From up to
// the first price, so that a short history fills the chart.
func (c *Chart) Lines(ctx context.Context, rates rate.Table) ([]Line, error) {
	changes, err := c.Store.HistoryOutline(ctx, slices.Collect(maps.Keys(c.Listings)), c.From, c.To, grains)
	if err != nil || len(changes) == 0 {
		return nil, err
	}
	for id, l := range c.Listings {
		if l.StaleAt.Before(c.To) {
			changes = append(changes, change.Change{ListingID: id, ObservedAt: l.StaleAt})
		}
	}
	slices.SortFunc(changes, func(a, b change.Change) int {
		return cmp.Or(a.ObservedAt.Compare(b.ObservedAt), cmp.Compare(a.Version, b.Version))
	})
	known := max(c.To.Sub(changes[0].ObservedAt), shortestChart)
	c.From = c.To.Add(-min(c.To.Sub(c.From), known))
	var lines []Line
	for key, steps := range c.trace(changes, rates) {
		if slices.ContainsFunc(steps, func(s Step) bool { return s.Price.Known }) {
			lines = append(lines, Line{Retailer: key.retailer, Condition: key.condition, Steps: thin(steps, c.From, c.To.Sub(c.From)/grains)})
		}
	}
	slices.SortFunc(lines, func(a, b Line) int {
		return cmp.Or(cmp.Compare(a.Condition, b.Condition), cmp.Compare(a.Retailer, b.Retailer))
	})
	return lines, nil
}

// trace follows changes in order of time.
func (c Chart) trace(changes []change.Change, rates rate.Table) map[series][]Step {
	steps, prices, lineOf := map[series][]Step{}, map[series]map[int64]money.Minor{}, map[int64]series{}
	for i := range changes {
		state := &changes[i]
		left, joined := lineOf[state.ListingID], series{retailer: c.Listings[state.ListingID].Retailer, condition: state.Condition}
		delete(prices[left], state.ListingID)
		if conversion, known := rates[state.Currency]; known && onSale(state) {
			if prices[joined] == nil {
				prices[joined] = map[int64]money.Minor{}
			}
			prices[joined][state.ListingID], lineOf[state.ListingID] = conversion.Convert(state.Price.Minor), joined
		}
		for _, key := range []series{left, joined} {
			step := Step{At: slices.MaxFunc([]time.Time{c.From, state.ObservedAt}, time.Time.Compare)}
			for _, price := range prices[key] {
				step.Price = money.Some(min(price, cmp.Or(step.Price.Minor, price)))
			}
			steps[key] = extend(steps[key], step)
		}
	}
	return steps
}

// extend replaces a step of the same moment, and adds none for the same price.
func extend(steps []Step, next Step) []Step {
	if n := len(steps); n > 0 && steps[n-1].At.Equal(next.At) {
		steps = steps[:n-1]
	}
	if n := len(steps); n > 0 && steps[n-1].Price == next.Price {
		return steps
	}
	return append(steps, next)
}

// thin bounds a line that several listings make up, as the store has bounded each of them.
func thin(steps []Step, from time.Time, grain time.Duration) (kept []Step) {
	lowest := 0
	for i, step := range steps {
		if low := steps[lowest].Price; step.Price.Known && (!low.Known || step.Price.Minor < low.Minor) {
			lowest = i
		}
		if i+1 == len(steps) || steps[i+1].At.Sub(from)/grain != step.At.Sub(from)/grain {
			kept, lowest = extend(extend(kept, steps[lowest]), step), i+1
		}
	}
	return kept
}
