// Package history is the record of a product's prices. It is kept by listing, so a merge rewrites nothing.
package history

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"lowtide/shared/change"
	"lowtide/shared/money"
	"lowtide/shared/offer"
	"lowtide/shared/problem"
)

// Listing names one of a product's listings.
type Listing struct {
	ID            int64
	Retailer, SKU string
	// StaleAt is when its last price stops counting.
	StaleAt time.Time
}

// Point is one entry of a history: a change, or a retailer's day with its closing price.
type Point struct {
	Retailer     string             `json:"retailer"`
	SKU          string             `json:"sku"`
	Price        *string            `json:"price"`
	Shipping     *string            `json:"shipping"`
	Currency     money.Currency     `json:"currency"`
	Availability offer.Availability `json:"availability"`
	Condition    offer.Condition    `json:"condition"`
	ObservedAt   time.Time          `json:"observed_at" doc:"For a day, its start in UTC"`
	Opening      bool               `json:"opening,omitempty" doc:"This price was set earlier, and is the one in force at the start of the range"`
	Low          *string            `json:"low,omitempty" doc:"The day's lowest price, if any was on sale"`
	High         *string            `json:"high,omitempty" doc:"The day's highest price, if any was on sale"`
}

// Page is a run of points, oldest first.
type Page struct {
	Data       []Point `json:"data"`
	NextCursor *string `json:"next_cursor" doc:"null on the last page"`
}

// Position is a place in the order of changes.
type Position struct {
	Micros, Listing int64
	Version         int32
}

// Store holds every listing's changes, less the withdrawn ones.
type Store interface {
	// HistoryAfter returns the changes from a position until just before a time, oldest first.
	HistoryAfter(ctx context.Context, listings []int64, after Position, until time.Time, limit int) ([]change.Change, error)
	// InForceBefore returns each listing's last change before a time.
	InForceBefore(ctx context.Context, listings []int64, at time.Time) ([]change.Change, error)
	// HistoryOutline cuts a time, less what is before the first change, into grains. In any order, it
	// returns each listing's first change, and its cheapest and last in each grain and before them all.
	HistoryOutline(ctx context.Context, listings []int64, from, to time.Time, grains int) ([]change.Change, error)
}

// Chart is the history of some listings, from a time until just before another. A zero From is the beginning.
type Chart struct {
	Store    Store
	Listings map[int64]Listing
	From, To time.Time
}

const cursorFormat = "h%d_%d_%d"

// Changes returns a page of every change. The first starts with the prices in force at From.
func (c Chart) Changes(ctx context.Context, cursor string, limit int) (Page, error) {
	page, after := Page{Data: []Point{}}, Position{Micros: c.From.UnixMicro()}
	if cursor != "" {
		if _, err := fmt.Sscanf(cursor, cursorFormat, &after.Micros, &after.Listing, &after.Version); err != nil {
			return page, problem.Invalid.Errorf("cursor: %.60q is not a next_cursor of a history", cursor)
		}
	}
	opening, changes, err := c.read(ctx, after, cursor == "" && !c.From.IsZero(), limit+1)
	if len(changes) > limit {
		last := changes[limit-1]
		page.NextCursor = new(fmt.Sprintf(cursorFormat, last.ObservedAt.UnixMicro(), last.ListingID, last.Version))
	}
	for _, inForce := range opening {
		replaced := slices.ContainsFunc(changes, func(next change.Change) bool {
			return next.ListingID == inForce.ListingID && next.ObservedAt.Equal(c.From)
		})
		if !replaced && inForce.Availability != offer.Delisted {
			point := c.point(&inForce)
			point.ObservedAt, point.Opening = c.From.UTC(), true
			page.Data = append(page.Data, point)
		}
	}
	for i := range min(len(changes), limit) {
		if i+1 == len(changes) || !isRemade(&changes[i], &changes[i+1]) {
			page.Data = append(page.Data, c.point(&changes[i]))
		}
	}
	return page, err
}

// isRemade reports whether two changes are one, which a replay after a restore gave another version.
func isRemade(a, b *change.Change) bool {
	return a.ListingID == b.ListingID && a.ObservedAt.Equal(b.ObservedAt) && a.Terms == b.Terms
}

func (c Chart) read(ctx context.Context, after Position, withOpening bool, limit int) (opening, changes []change.Change, err error) {
	ids := slices.Sorted(maps.Keys(c.Listings))
	if len(ids) == 0 {
		return nil, nil, nil
	}
	var reads errgroup.Group
	if withOpening {
		reads.Go(func() (err error) {
			opening, err = c.Store.InForceBefore(ctx, ids, c.From)
			return err
		})
	}
	reads.Go(func() (err error) {
		changes, err = c.Store.HistoryAfter(ctx, ids, after, c.To, limit)
		return err
	})
	err = reads.Wait()
	return opening, changes, err
}

func (c Chart) point(of *change.Change) Point {
	l := c.Listings[of.ListingID]
	return Point{
		Retailer: l.Retailer, SKU: l.SKU, Price: of.Currency.FormatMaybe(of.Price), Shipping: of.Currency.FormatMaybe(of.Shipping),
		Currency: of.Currency, Availability: of.Availability, Condition: of.Condition, ObservedAt: of.ObservedAt.UTC(),
	}
}
