package change_test

import (
	"encoding/hex"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"lowtide/shared/change"
	"lowtide/shared/money"
	"lowtide/shared/offer"
)

var drop = change.Change{
	ListingID: 7, ProductID: 3, Retailer: "acme", SKU: "K1", Version: 2, Kind: change.Price, ObservedAt: time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC),
	Terms:    offer.Terms{Currency: "USD", Price: money.Some(35_00), Shipping: money.Some(0), Availability: offer.InStock, Condition: offer.New},
	Previous: offer.Terms{Currency: "USD", Price: money.Some(39_00), Availability: offer.InStock},
}

func anyTerms(t *rapid.T) offer.Terms {
	amount := rapid.OneOf(rapid.Just(money.Maybe{}), rapid.Map(rapid.Int64Range(0, 1e15), func(n int64) money.Maybe { return money.Some(money.Minor(n)) }))
	return offer.Terms{
		Currency: rapid.SampledFrom([]money.Currency{"USD", "JPY"}).Draw(t, "currency"), Price: amount.Draw(t, "price"), Shipping: amount.Draw(t, "shipping"),
		Availability: rapid.SampledFrom([]offer.Availability{"", offer.InStock, offer.Delisted}).Draw(t, "availability"), Condition: offer.Used,
	}
}

func anyChange(t *rapid.T) change.Change {
	return change.Change{
		ListingID: rapid.Int64().Draw(t, "listing"), ProductID: rapid.Int64().Draw(t, "product"), PreviousProductID: rapid.Int64().Draw(t, "left"),
		Retailer: rapid.String().Draw(t, "retailer"), SKU: rapid.String().Draw(t, "sku"), Version: rapid.Int32().Draw(t, "version"),
		Kind: rapid.SampledFrom([]change.Kind{"", change.Moved, change.Withdrawn}).Draw(t, "kind"), Terms: anyTerms(t), Previous: anyTerms(t),
		ObservedAt: time.UnixMicro(rapid.Int64Range(0, 1e16).Draw(t, "at")), NoHistory: rapid.Bool().Draw(t, "no history"),
		Withdraws: append([]int32(nil), rapid.SliceOf(rapid.Int32()).Draw(t, "withdraws")...),
	}
}

func TestPackingKeepsAllThatAChangeSays(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		changes := rapid.SliceOf(rapid.Custom(anyChange)).Draw(t, "changes")
		unpacked, err := change.Pack(changes).Unpack(nil)
		require.NoError(t, err)
		require.Len(t, unpacked, len(changes))
		assert.Equal(t, len(changes), change.Pack(changes).Len())
		for i := range changes {
			assert.Equal(t, changes[i].Record(), unpacked[i].Record())
		}
	})
}

func TestTheStoredFormatStaysReadable(t *testing.T) {
	stored, err := hex.DecodeString("02020e060004044b3102d83602f83c02008080a1a3dafdb1060861636d650a70726963650655534410696e5f73746f636b10696e5f73746f636b066e65770000")
	require.NoError(t, err)
	changes, err := change.Packed(stored).Unpack(nil)
	require.NoError(t, err)
	assert.Equal(t, []change.Change{drop}, changes)
}

func TestAPriceThatMayNotBeKeptIsNotPacked(t *testing.T) {
	forgetful := drop
	forgetful.NoHistory = true
	changes, err := change.Pack([]change.Change{forgetful}).Unpack(nil)
	require.NoError(t, err)
	assert.False(t, changes[0].Previous.Price.Known)
}

func TestAPackThatIsCutShortYieldsNothing(t *testing.T) {
	whole := change.Pack([]change.Change{drop, drop})
	for size := range whole {
		changes, err := whole[:size].Unpack(nil)
		require.ErrorIs(t, err, change.ErrNotPacked)
		assert.Empty(t, changes)
	}
}

func TestALaterFormatIsToldFromRubbish(t *testing.T) {
	_, err := change.Packed{4, 0}.Unpack(nil)
	require.ErrorIs(t, err, change.ErrNewerFormat)
	_, err = change.Packed("hello").Unpack(nil)
	require.ErrorIs(t, err, change.ErrNotPacked)
}

func FuzzUnpack(f *testing.F) {
	f.Add([]byte(change.Pack([]change.Change{drop})))
	f.Add([]byte(`{"listing_id":"7"}`))
	f.Fuzz(func(t *testing.T, value []byte) {
		if changes, err := change.Packed(value).Unpack(nil); err == nil {
			again, err := change.Pack(changes).Unpack(nil)
			require.NoError(t, err)
			assert.Len(t, again, len(changes))
		}
	})
}
