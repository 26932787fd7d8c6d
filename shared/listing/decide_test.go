package listing_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/listing"
	"lowtide/shared/money"
	"lowtide/shared/observation"
	"lowtide/shared/offer"
)

// reread is a listing as the next transaction finds it.
func reread(e *listing.Edit) *listing.Edit {
	next := &listing.Edit{Listing: e.Listing}
	next.Standing = listing.UnpackStanding(e.Standing.Pack())
	return next
}

func quoted(price money.Minor, currency money.Currency, at time.Time) *observation.Observation {
	return &observation.Observation{At: at, Item: offer.Item{Currency: currency, Price: money.Some(price)}}
}

func TestAPriceThatTheDetectorHeldStillStaysOutOfHistory(t *testing.T) {
	now, e := time.Now(), &listing.Edit{}
	forgetful := quoted(10_00, "USD", now)
	forgetful.NoHistory = true
	e.Observe(forgetful)
	e = reread(e)
	for _, shop := range []string{"a", "b", "c"} {
		peer := listing.Edit{Listing: listing.Listing{Retailer: shop}}
		peer.Observe(quoted(100_00, "USD", now))
		e.Market = append(e.Market, peer.Listing)
	}
	e.Audit(now)
	require.NotNil(t, e.Hold)
	e = reread(e)
	e.Approve(e.Hold, 1)
	require.Len(t, e.Changes, 1)
	assert.True(t, e.Changes[0].NoHistory)
}

func TestARejectedPriceIsIgnoredInItsOwnCurrencyOnly(t *testing.T) {
	now, e := time.Now(), &listing.Edit{}
	e.Observe(quoted(850_00, "USD", now))
	e.Refuse(&listing.Hold{Terms: offer.Terms{Currency: "EUR", Price: money.Some(900_00)}}, now)
	assert.Equal(t, listing.Unchanged, reread(e).Observe(quoted(900_00, "EUR", now.Add(time.Minute))))
	assert.Equal(t, listing.Changed, reread(e).Observe(quoted(900_00, "USD", now.Add(time.Minute))))
}
