package observation_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"lowtide/shared/money"
	"lowtide/shared/observation"
	"lowtide/shared/offer"
)

func TestAnObservationSurvivesTheTopic(t *testing.T) {
	text := rapid.StringMatching(`[^\x00]{1,40}`)
	rapid.Check(t, func(t *rapid.T) {
		sent := observation.Observation{
			EventID: text.Draw(t, "id"), Retailer: "acme", Source: offer.API, FreshFor: time.Minute,
			At:     time.UnixMicro(rapid.Int64Range(1e15, 2e15).Draw(t, "at")).UTC(),
			Upload: observation.UploadRow{ID: 7, Row: 3, Index: 1},
			Item: offer.Item{
				SKU: text.Draw(t, "sku"), URL: "https://acme.example/?a=1&b=<2>", Currency: "KWD", Condition: offer.Used,
				Price:    money.Some(money.Minor(rapid.Int64Range(1, int64(money.Max)).Draw(t, "price"))),
				Shipping: money.Maybe{Known: rapid.Bool().Draw(t, "free shipping")},
				Details:  offer.Details{Title: text.Draw(t, "title"), Attributes: map[string]string{"size": text.Draw(t, "size")}},
			},
		}
		value, err := sent.Encode()
		require.NoError(t, err)
		var received observation.Observation
		require.Nil(t, received.Decode(value))
		assert.Equal(t, sent, received)
	})
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{
		`{"retailer_id":"a","product_url":"https://a.example","price":1.5,"currency":"usd","scraped_at":"2027-01-01T01:00:00+01:00"}`,
		`{"retailer_id":"a","price":{"amount":1},"currency":"USD","scraped_at":"2027-01-01T00:00:00Z"}`,
		`{"retailer_id":7}`, `[]`, `null`, `{"price":"`, "",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, value []byte) {
		var first, second observation.Observation
		if fault := first.Decode(value); fault != nil {
			assert.NotEmpty(t, fault.Message)
		} else if first.SettleTime(first.At, time.Now()) == nil {
			again, err := first.Encode()
			require.NoError(t, err)
			require.Nil(t, second.Decode(again))
			assert.Equal(t, first.Price, second.Price)
		}
	})
}

func TestAClockThatIsAheadCountsAsArrivalAndKeepsItsOrder(t *testing.T) {
	stamped := time.Date(2027, 1, 1, 12, 0, 0, 0, time.UTC)
	settled := func(lead, delay time.Duration) time.Time {
		o := observation.Observation{At: stamped.Add(lead)}
		require.Nil(t, o.SettleTime(stamped, stamped.Add(delay)))
		return o.At
	}
	assert.Equal(t, stamped.Add(-time.Hour), settled(-time.Hour, 0))
	assert.Equal(t, stamped, settled(time.Minute, 0).Truncate(time.Millisecond))
	assert.Equal(t, settled(time.Minute, 0), settled(time.Minute, time.Hour), "a replay settles on the same time")
	assert.True(t, settled(61*time.Second, 0).After(settled(time.Minute, 0)))

	far := observation.Observation{At: stamped.Add(6 * time.Minute)}
	assert.Equal(t, "time_ahead", far.SettleTime(stamped, stamped).Code)
}
