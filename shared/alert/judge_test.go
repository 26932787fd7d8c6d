package alert_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"lowtide/shared/alert"
	"lowtide/shared/change"
	"lowtide/shared/compare"
	"lowtide/shared/listing"
	"lowtide/shared/money"
	"lowtide/shared/offer"
)

var now = time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)

func selling(id int64, price money.Minor, earlier ...listing.Span) alert.Offer {
	return alert.Offer{Trail: listing.TrailOf(earlier), Listing: compare.Listing{
		ID: id, StaleAt: now.Add(time.Hour),
		Terms: offer.Terms{Currency: "USD", Price: money.Some(price), Availability: offer.InStock, Condition: offer.New},
	}}
}

func was(price money.Minor, daysAgo int) listing.Span {
	return listing.Span{Price: price, Until: now.AddDate(0, 0, -daysAgo)}
}

func armed(t require.TestingT, wish alert.Wish, offers ...alert.Offer) *alert.Alert {
	wish.Currency = "USD"
	rule, err := wish.Rule(offers, now)
	require.NoError(t, err)
	return &alert.Alert{Rule: rule, State: alert.Active, Rearm: true}
}

func fires(a *alert.Alert, offers ...alert.Offer) bool {
	meeting := a.Judge(offers, now)
	if len(meeting) > 0 {
		a.Fire(meeting[0], now)
	}
	return len(meeting) > 0
}

func TestWhatCountsAsTheLowestInThirtyDays(t *testing.T) {
	for name, c := range map[string]struct {
		offers []alert.Offer
		lowest bool
	}{
		"a price that never moved":         {[]alert.Offer{selling(1, 100)}, false},
		"a drop":                           {[]alert.Offer{selling(1, 90, was(100, 0))}, true},
		"a return to an earlier low":       {[]alert.Offer{selling(1, 90, was(90, 29), was(100, 0))}, false},
		"a lower price that is too old":    {[]alert.Offer{selling(1, 90, was(80, 31), was(100, 0))}, true},
		"another shop was lower":           {[]alert.Offer{selling(1, 90, was(100, 0)), selling(2, 120, was(85, 3))}, false},
		"another shop is lower":            {[]alert.Offer{selling(1, 105, was(120, 0)), selling(2, 100)}, false},
		"a new shop that undercuts":        {[]alert.Offer{selling(1, 100), selling(2, 95)}, true},
		"two shops that drop to one price": {[]alert.Offer{selling(1, 90, was(100, 0)), selling(2, 90, was(100, 0))}, true},
	} {
		assert.Equal(t, c.lowest, fires(armed(t, alert.Wish{Days: 30}, selling(1, 100)), c.offers...), name)
	}
}

func TestADropIsMeasuredFromWhatCanBeBoughtAndNeverRoundedUp(t *testing.T) {
	soldOut := selling(2, 500)
	soldOut.Availability = offer.OutOfStock
	assert.EqualValues(t, 899, armed(t, alert.Wish{Percent: 10}, selling(1, 999), soldOut).Target)
	_, err := alert.Wish{Currency: "EUR", Percent: 10}.Rule([]alert.Offer{selling(1, 999)}, now)
	assert.ErrorContains(t, err, "no price in EUR")
}

func TestARearmingAlertFiresOnceForEachFallThroughItsTarget(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, below := armed(t, alert.Wish{TargetPrice: "1.80"}), false
		for _, price := range rapid.SliceOf(rapid.Int64Range(177, 183)).Draw(t, "prices") {
			require.Equal(t, price <= 180 && !below, fires(a, selling(1, money.Minor(price))))
			below = price <= 180
		}
	})
}

func TestAShopThatSoldOutDoesNotSilenceTheOthers(t *testing.T) {
	a, soldOut := armed(t, alert.Wish{TargetPrice: "1.80"}), selling(1, 175)
	soldOut.Availability = offer.OutOfStock
	assert.True(t, fires(a, selling(1, 175), selling(2, 200)))
	assert.False(t, fires(a, soldOut, selling(2, 200)))
	assert.False(t, fires(a, selling(1, 175), selling(2, 200)), "a restock at the same price")
	assert.True(t, fires(a, soldOut, selling(2, 179)))
}

func TestBackInStockFiresOnEachRestock(t *testing.T) {
	a, soldOut := armed(t, alert.Wish{Kind: alert.BackInStock}), selling(1, 175)
	soldOut.Availability = offer.OutOfStock
	for range 2 {
		assert.False(t, fires(a, soldOut))
		assert.True(t, fires(a, selling(1, 175)))
		assert.False(t, fires(a, selling(1, 170)))
	}
}

func TestSiftKeepsEachProductsLowestInStockPriceInAnyOrder(t *testing.T) {
	changed := func(product int64, price money.Minor, availability offer.Availability) change.Change {
		return change.Change{ProductID: product, Terms: offer.Terms{Price: money.Some(price), Availability: availability}}
	}
	changes := []change.Change{
		changed(1, 90, offer.InStock), changed(1, 80, offer.InStock), changed(1, 70, offer.OutOfStock), changed(2, 5, offer.Delisted),
		{ProductID: 2, PreviousProductID: 3},
	}
	rapid.Check(t, func(t *rapid.T) {
		lows, moves := alert.Sift(rapid.Permutation(changes).Draw(t, "order"))
		assert.Equal(t, []alert.Low{{ProductID: 1, Price: 80}, {ProductID: 2, Price: alert.AnyPrice + 1}}, lows)
		assert.Equal(t, []alert.Due{{ProductID: 3, Moved: true}, {ProductID: 2, Moved: true}}, moves)
	})
}
