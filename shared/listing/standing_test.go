package listing_test

import (
	"reflect"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"lowtide/shared/listing"
	"lowtide/shared/offer"
)

// A standing is written only if it differs, so a field that Equal overlooks would be lost.
func TestEveryFieldOfAStandingIsComparedAndStored(t *testing.T) {
	full := listing.Standing{
		Since: time.UnixMilli(5), FirstVersion: 2, PricedBy: offer.Feed, FreshFor: time.Hour, Run: 3, NoHistory: true,
		Rejected: listing.TrailOf([]listing.Span{{Price: 9}}), RejectedIn: "USD",
	}
	assert.Equal(t, full, listing.UnpackStanding(full.Pack()))
	assert.True(t, full.Equal(new(full)))
	for field := range reflect.TypeOf(full).Fields() {
		other := full
		reflect.ValueOf(&other).Elem().FieldByIndex(field.Index).SetZero()
		assert.False(t, full.Equal(&other), field.Name)
	}
}
