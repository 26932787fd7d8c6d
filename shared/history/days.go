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
	"lowtide/shared/problem"
)

const (
	day         = 24 * time.Hour
	defaultDays = 365
	// maxPoints keeps an answer within what Lambda can return.
	maxPoints  = 20_000
	maxChanges = 300_000
)

// series is one line of a daily chart. Prices in different currencies or conditions never mix.
type series struct {
	retailer  string
	currency  money.Currency
	condition offer.Condition
}

// tally is a series in the course of one day.
type tally struct {
	low, high money.Maybe
	last      *change.Change
}

// Days returns each retailer's low, high and closing price for each whole day in UTC that the range
// touches, up to today. A price counts on every day that it was in force, until its listing went stale.
func (c Chart) Days(ctx context.Context, now time.Time) (Page, error) {
	if now.Before(c.To) {
		c.To = now
	}
	if c.To = c.To.Add(day - 1).Truncate(day); c.From.IsZero() {
		c.From = c.To.Add(-defaultDays * day)
	}
	c.From = c.From.Truncate(day)
	opening, changes, err := c.read(ctx, Position{Micros: c.From.UnixMicro()}, true, maxChanges+1)
	if err != nil {
		return Page{}, err
	}
	page, inForce, tooMany := Page{Data: []Point{}}, map[int64]*change.Change{}, len(changes) > maxChanges
	for i := range opening {
		inForce[opening[i].ListingID] = &opening[i]
	}
	for date := c.From; date.Before(c.To) && !tooMany; date = date.Add(day) {
		count := 0
		for count < len(changes) && changes[count].ObservedAt.Before(date.Add(day)) {
			count++
		}
		page.Data = append(page.Data, c.day(date, inForce, changes[:count])...)
		changes, tooMany = changes[count:], len(page.Data) > maxPoints
	}
	if tooMany {
		return Page{}, problem.Invalid.Errorf("from: this range has more than %d points or %d changes; shorten it, or name a retailer", maxPoints, maxChanges)
	}
	return page, nil
}

// day applies a day's changes to what is in force, and returns the day's points.
func (c Chart) day(date time.Time, inForce map[int64]*change.Change, changes []change.Change) []Point {
	for ; len(changes) > 0 && changes[0].ObservedAt.Equal(date); changes = changes[1:] {
		inForce[changes[0].ListingID] = &changes[0]
	}
	maps.DeleteFunc(inForce, func(id int64, _ *change.Change) bool { return c.Listings[id].StaleAt.Before(date) })
	tallies := map[series]*tally{}
	for _, id := range slices.Sorted(maps.Keys(inForce)) {
		if inForce[id].Availability != offer.Delisted {
			c.tally(tallies, inForce[id])
		}
	}
	for i := range changes {
		inForce[changes[i].ListingID] = &changes[i]
		c.tally(tallies, &changes[i])
	}
	// Of a retailer's several listings, the cheapest on sale closes the day.
	for _, id := range slices.Sorted(maps.Keys(inForce)) {
		closing := inForce[id]
		if t := tallies[c.seriesOf(closing)]; onSale(closing) &&
			(inForce[t.last.ListingID] != t.last || !onSale(t.last) || closing.Price.Minor < t.last.Price.Minor) {
			t.last = closing
		}
	}
	points := make([]Point, 0, len(tallies))
	for _, t := range tallies {
		point := c.point(t.last)
		point.ObservedAt, point.Low, point.High = date.UTC(), point.Currency.FormatMaybe(t.low), point.Currency.FormatMaybe(t.high)
		points = append(points, point)
	}
	slices.SortFunc(points, func(a, b Point) int {
		return cmp.Or(cmp.Compare(a.Retailer, b.Retailer), cmp.Compare(a.Currency, b.Currency), cmp.Compare(a.Condition, b.Condition))
	})
	return points
}

func (c Chart) seriesOf(state *change.Change) series {
	return series{c.Listings[state.ListingID].Retailer, state.Currency, state.Condition}
}

func (c Chart) tally(tallies map[series]*tally, state *change.Change) {
	t := cmp.Or(tallies[c.seriesOf(state)], &tally{})
	tallies[c.seriesOf(state)], t.last = t, state
	if price := state.Price.Minor; onSale(state) {
		t.low, t.high = money.Some(min(price, cmp.Or(t.low.Minor, price))), money.Some(max(price, t.high.Minor))
	}
}

func onSale(state *change.Change) bool {
	return state.Price.Known && state.Availability != offer.OutOfStock && state.Availability != offer.Delisted
}
