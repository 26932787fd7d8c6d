package listing_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"lowtide/shared/listing"
	"lowtide/shared/money"
	"lowtide/shared/observation"
	"lowtide/shared/offer"
)

var start = time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)

func seen(price money.Minor, after time.Duration, source offer.Source) observation.Observation {
	return observation.Observation{At: start.Add(after), Source: source, Item: offer.Item{SKU: "a", Currency: "USD", Price: money.Some(price)}}
}

func observed(observations []observation.Observation) *listing.Edit {
	edit := &listing.Edit{}
	for i := range observations {
		edit.Observe(&observations[i])
	}
	return edit
}

// sightings draws observations at distinct times within a day, from two kinds of source.
func sightings(t *rapid.T, lowest, highest int64) []observation.Observation {
	sources := rapid.SampledFrom([][]offer.Source{{offer.Feed, offer.Scrape}, {offer.Feed, ""}}).Draw(t, "sources")
	var all []observation.Observation
	for _, minute := range rapid.SliceOfNDistinct(rapid.IntRange(0, 24*60), 1, 8, rapid.ID).Draw(t, "minutes") {
		o := seen(money.Minor(100*rapid.Int64Range(lowest, highest).Draw(t, "price")), time.Duration(minute)*time.Minute, rapid.SampledFrom(sources).Draw(t, "source"))
		if o.Source != "" {
			o.Title, o.Shipping = "Anvil", money.Maybe{Known: rapid.Bool().Draw(t, "free shipping")}
			o.Availability = rapid.SampledFrom([]offer.Availability{offer.InStock, offer.OutOfStock}).Draw(t, "availability")
		}
		all = append(all, o)
	}
	return all
}

func TestOrderOfArrivalDoesNotDecideTheTerms(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		all := sightings(t, 80, 110)
		assert.Equal(t, observed(all).Terms, observed(rapid.Permutation(all).Draw(t, "order")).Terms)
	})
}

func TestAReplayChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		all := sightings(t, 10, 200)
		slices.SortFunc(all, func(a, b observation.Observation) int { return a.At.Compare(b.At) })
		once, twice := observed(all), observed(slices.Concat(all, rapid.Permutation(all).Draw(t, "replay")))
		assert.Equal(t, once.Changes, twice.Changes)
		assert.Equal(t, once.Hold, twice.Hold)
	})
}

func TestTwoClaimsForOneInstantSettleTheSameWay(t *testing.T) {
	cheap, dear := seen(9000, 0, offer.Feed), seen(9500, 0, offer.Feed)
	assert.Equal(t, money.Some(9500), observed([]observation.Observation{cheap, dear, cheap}).Price)
	assert.Equal(t, money.Some(9500), observed([]observation.Observation{dear, cheap}).Price)
}

func TestTheGate(t *testing.T) {
	const day = 24 * time.Hour
	type step struct {
		price money.Minor
		after time.Duration
	}
	for name, c := range map[string]struct {
		steps []step
		shown money.Minor
	}{
		"exactly half passes":                  {[]step{{10000, 0}, {5000, day}}, 5000},
		"more than half is held":               {[]step{{10000, 0}, {4999, day}}, 10000},
		"a spike is held":                      {[]step{{10000, 0}, {15001, day}}, 10000},
		"the end of a sale passes":             {[]step{{10000, 0}, {5500, day}, {10000, 2 * day}}, 10000},
		"an old reference does not count":      {[]step{{10000, 0}, {1000, 91 * day}}, 1000},
		"a late step explains a held price":    {[]step{{10000, 0}, {4500, 2 * day}, {7000, day}}, 4500},
		"a proven level is the new normal":     {[]step{{10000, 0}, {9900, day}, {4000, 2 * day}, {4000, 3 * day}, {3900, 4 * day}}, 3900},
		"repetition proves no steep move":      {[]step{{10000, 0}, {1900, day}, {1900, 2 * day}}, 10000},
		"a leap to nines is a placeholder":     {[]step{{25000, 0}, {99999, day}, {99999, 2 * day}}, 25000},
		"a first price of 9999 can be genuine": {[]step{{999900, 0}}, 999900},
	} {
		var all []observation.Observation
		for _, s := range c.steps {
			all = append(all, seen(s.price, s.after, offer.Feed))
		}
		assert.Equal(t, c.shown, observed(all).Price.Minor, name)
	}
}

func TestNinesAreARealPriceInYen(t *testing.T) {
	o := seen(99999, 0, offer.Feed)
	o.Currency = "JPY"
	assert.Equal(t, listing.Added, (&listing.Edit{}).Observe(&o))
}

func TestTheTrailStaysSmallAndNeverOverstatesALow(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		prices := rapid.SliceOfN(rapid.Int64Range(1, 60), 1, 120).Draw(t, "prices")
		var trail listing.Trail
		for day, price := range prices {
			trail = trail.With(listing.Span{Price: money.Minor(price), Until: start.AddDate(0, 0, day)})
		}
		spans := slices.Collect(trail.All())
		require.LessOrEqual(t, len(spans), 32)
		from := rapid.IntRange(0, len(prices)-1).Draw(t, "from")
		lowest := money.Max
		for _, span := range spans {
			if !span.Until.Before(start.AddDate(0, 0, from)) {
				lowest = min(lowest, span.Price)
			}
		}
		assert.LessOrEqual(t, int64(lowest), slices.Min(prices[from:]))
		assert.GreaterOrEqual(t, int64(lowest), slices.Min(prices))
	})
}

func TestAHeldAPIPriceKeepsAFeedOutOnlyWhileItIsFresh(t *testing.T) {
	polled := seen(1000, time.Minute, offer.API)
	polled.FreshFor = 2 * time.Minute
	edit := observed([]observation.Observation{seen(10000, 0, offer.Feed), polled, seen(9500, time.Hour, offer.Feed)})
	assert.Equal(t, money.Some(9500), edit.Price)
	assert.Nil(t, edit.Hold)
}

func TestAnImplausiblePriceOutlastsItsReference(t *testing.T) {
	edit := observed([]observation.Observation{seen(100000, 0, offer.Feed), seen(1000, time.Hour, offer.Feed), seen(1000, 100*24*time.Hour, offer.Feed)})
	assert.Equal(t, money.Some(100000), edit.Price)
}

func TestSoldOutCountsEvenWithARejectedPrice(t *testing.T) {
	edit := observed([]observation.Observation{seen(10000, 0, offer.Feed), seen(1000, time.Minute, offer.Feed)})
	edit.Refuse(edit.Hold, start.Add(time.Hour))
	soldOut := seen(1000, 2*time.Hour, offer.Feed)
	soldOut.Availability = offer.OutOfStock
	edit.Observe(&soldOut)
	assert.Equal(t, []any{money.Some(10000), offer.OutOfStock}, []any{edit.Price, edit.Availability})
}

func TestABareEventLeavesAListingSoldOut(t *testing.T) {
	soldOut := observation.Observation{At: start, Source: offer.API, Item: offer.Item{SKU: "a", Currency: "USD", Availability: offer.OutOfStock}}
	assert.Equal(t, offer.OutOfStock, observed([]observation.Observation{soldOut, seen(1000, time.Hour, "")}).Availability)
}

func TestTheSourceOfAWithdrawnPriceCannotSecondIt(t *testing.T) {
	edit := observed([]observation.Observation{seen(6000, 0, offer.Feed), seen(4900, time.Minute, "")})
	for _, retailer := range []string{"a", "b", "c"} {
		peer := observed([]observation.Observation{seen(10000, 0, offer.Feed)})
		peer.Retailer = retailer
		edit.Market = append(edit.Market, peer.Listing)
	}
	edit.Standing = listing.UnpackStanding(edit.Standing.Pack())
	edit.Audit(start.Add(time.Hour))
	edit.Observe(new(seen(4900, 2*time.Minute, "")))
	assert.Equal(t, money.Some(6000), edit.Price)
}

func TestAFeedCannotSecondItsOwnScheduledSale(t *testing.T) {
	sale := seen(1000, time.Hour, "")
	sale.AnnouncedBy = offer.Feed
	edit := observed([]observation.Observation{seen(10000, 0, offer.Feed), sale, seen(1000, 24*time.Hour, offer.Feed)})
	assert.Equal(t, money.Some(10000), edit.Price)
}
