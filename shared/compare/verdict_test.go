package compare_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"lowtide/shared/compare"
	"lowtide/shared/listing"
	"lowtide/shared/money"
	"lowtide/shared/offer"
)

var today = time.Date(2027, 6, 1, 12, 0, 0, 0, time.UTC)

// priced is a listing that took each price so many days ago, given as pairs, oldest first.
func priced(steps ...int) compare.Listing {
	l := compare.Listing{
		Terms:    offer.Terms{Currency: "USD", Price: money.Some(money.Minor(100 * steps[len(steps)-2])), Availability: offer.InStock, Condition: offer.New},
		ListedAt: today.AddDate(0, 0, -steps[1]), SeenAt: today, StaleAt: today.Add(time.Hour),
	}
	for i := 2; i < len(steps); i += 2 {
		l.Trail = l.Trail.With(listing.Span{Price: money.Minor(100 * steps[i-2]), Until: today.AddDate(0, 0, -steps[i+1])})
	}
	return l
}

func TestVerdicts(t *testing.T) {
	used, gone, foreign := priced(10, 100), priced(50, 300, 100, 200), priced(10, 100)
	used.Condition, gone.Availability, foreign.Currency = offer.Used, offer.Delisted, "GBP"
	for name, c := range map[string]struct {
		listings []compare.Listing
		want     compare.Rating
	}{
		"a first price":                      {[]compare.Listing{priced(100, 0)}, compare.Unknown},
		"a cut after twelve days":            {[]compare.Listing{priced(100, 12, 60, 0)}, compare.Unknown},
		"a price that never moved":           {[]compare.Listing{priced(100, 200)}, compare.Typical},
		"a real cut":                         {[]compare.Listing{priced(100, 200, 80, 1)}, compare.Lowest},
		"a cut after a brief rise":           {[]compare.Listing{priced(100, 200, 140, 10, 100, 1)}, compare.Typical},
		"a rise":                             {[]compare.Listing{priced(100, 200, 120, 2)}, compare.High},
		"always cheaper than the other shop": {[]compare.Listing{priced(100, 200), priced(150, 200)}, compare.Typical},
		"once lower at a shop that has gone": {[]compare.Listing{priced(100, 200, 80, 1), gone}, compare.Good},
		"used and unconverted prices":        {[]compare.Listing{priced(100, 200, 80, 1), used, foreign}, compare.Lowest},
	} {
		answer, _ := compare.Rank(compare.Product{}, c.listings, compare.Market{Currency: "USD"}, today)
		assert.Equal(t, c.want, answer.Verdict.Rating, name)
	}
	answer, _ := compare.Rank(compare.Product{}, []compare.Listing{priced(50, 200, 60, 100, 70, 40, 100, 20)}, compare.Market{Currency: "USD"}, today)
	assert.Equal(t, &compare.Verdict{
		Rating: compare.High, Currency: "USD", TypicalPrice: new("60.00"), Low30Days: "70.00", Low90Days: "60.00", LowAllTime: "50.00", DaysKnown: 90,
	}, answer.Verdict)
}
