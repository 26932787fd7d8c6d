package compare_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"lowtide/shared/compare"
	"lowtide/shared/listing"
	"lowtide/shared/money"
	"lowtide/shared/observation"
	"lowtide/shared/offer"
)

func TestTheTimeAListingWasStaleCountsForNoPrice(t *testing.T) {
	var edit listing.Edit
	for _, seen := range []struct {
		price   money.Minor
		daysAgo int
	}{{100_00, 80}, {100_00, 60}, {149_00, 1}} {
		edit.Observe(&observation.Observation{At: today.AddDate(0, 0, -seen.daysAgo), Item: offer.Item{Currency: "USD", Price: money.Some(seen.price)}})
	}
	back := compare.Listing{Terms: edit.Terms, Trail: edit.Trail, ListedAt: today.AddDate(0, 0, -80), SeenAt: edit.SeenAt, StaleAt: edit.StaleAt}
	answer, _ := compare.Rank(compare.Product{}, []compare.Listing{back}, compare.Market{Currency: "USD"}, today)
	assert.Equal(t, compare.High, answer.Verdict.Rating)
	assert.Equal(t, "100.00", *answer.Verdict.TypicalPrice)
}
