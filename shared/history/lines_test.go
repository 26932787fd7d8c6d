package history

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/change"
	"lowtide/shared/money"
	"lowtide/shared/offer"
	"lowtide/shared/rate"
)

type outline struct {
	Store
	changes []change.Change
}

func (o outline) HistoryOutline(context.Context, []int64, time.Time, time.Time, int) ([]change.Change, error) {
	return o.changes, nil
}

func TestALineIsTheCheapestOnSaleAndEndsWhenItGoesStale(t *testing.T) {
	on := func(date int) time.Time { return time.Date(2027, 1, date, 0, 0, 0, 0, time.UTC) }
	at := func(date int, listing int64, price money.Minor, currency money.Currency, availability offer.Availability) change.Change {
		terms := offer.Terms{Currency: currency, Price: money.Some(price), Availability: availability, Condition: offer.New}
		return change.Change{ListingID: listing, ObservedAt: on(date), Terms: terms}
	}
	chart := Chart{
		From: on(5), To: on(30),
		Listings: map[int64]Listing{1: {Retailer: "a", StaleAt: on(20)}, 2: {Retailer: "a", StaleAt: on(20)}, 3: {Retailer: "abroad", StaleAt: on(31)}},
		Store: outline{changes: []change.Change{
			at(12, 2, 800, "USD", offer.OutOfStock), at(1, 1, 500, "USD", offer.InStock), at(2, 1, 1000, "USD", offer.InStock),
			at(8, 2, 800, "USD", offer.InStock), at(9, 1, 900, "USD", offer.InStock), at(9, 3, 100, "JPY", offer.InStock),
		}},
	}
	lines, err := chart.Lines(t.Context(), rate.Into("USD", nil))
	require.NoError(t, err)
	assert.Equal(t, []Line{{Retailer: "a", Condition: offer.New, Steps: []Step{
		{on(5), money.Some(1000)}, {on(8), money.Some(800)}, {on(12), money.Some(900)}, {on(20), money.Maybe{}},
	}}}, lines)
}
