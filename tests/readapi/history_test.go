package readapi_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/api"
	"lowtide/shared/change"
	"lowtide/shared/history"
	"lowtide/shared/money"
	"lowtide/shared/offer"
	"lowtide/shared/pipeline"
	"lowtide/tests/rig"
)

func TestHistoryOverARange(t *testing.T) {
	t.Parallel()
	shop, start := shared.Shop(t, "US"), daysAgo(10).UTC().Truncate(24*time.Hour)
	at := func(day, hour int) time.Time { return start.Add(time.Duration(24*day+hour) * time.Hour) }
	shop.Send(shop.Event("h", "100.00", at(0, 9), nil), shop.Event("h", "90.00", at(2, 9), nil), shop.Event("h", "95.00", at(2, 15), nil),
		shop.Event("h", "80.00", at(4, 0), nil), shop.Event("h", "80.00", at(4, 9), rig.Fields{"availability": "out_of_stock"}))
	shop.HasHistory("h", "100.00", "90.00", "95.00", "80.00", "80.00")
	id := shop.Compare(t, "h").Product.ID
	read := func(query string) (lines []string) {
		for cursor := new(""); cursor != nil; {
			page := rig.Call[history.Page](t, shared, fmt.Sprintf("GET /products/%d/history?%s&cursor=%s", id, query, *cursor), nil)
			for _, p := range page.Data {
				line := fmt.Sprint(p.ObservedAt.Sub(start).Hours(), " ", *p.Price)
				if p.Low != nil {
					line += " " + *p.Low + "-" + *p.High
				}
				lines = append(lines, line)
			}
			cursor = page.NextCursor
		}
		return lines
	}
	days := func(from, to int) string {
		return "from=" + at(from, 0).Format(time.DateOnly) + "&to=" + at(to, 0).Format(time.DateOnly)
	}
	assert.Equal(t, []string{"24 100.00", "57 90.00", "63 95.00"}, read(days(1, 2)+"&limit=1"))
	assert.Equal(t, []string{"96 80.00", "105 80.00"}, read(days(4, 4)))
	assert.Equal(t, []string{"24 100.00 100.00-100.00", "48 95.00 90.00-100.00", "72 95.00 95.00-95.00", "96 80.00 80.00-80.00", "120 80.00"}, read(days(1, 5)+"&interval=day"))
	assert.Len(t, read("from=0001-01-02&to=9999-01-01"), 5)
	assert.Empty(t, read("retailer=another"))
	assert.Regexp(t, `90.00 +100.00 +95.00 USD`, shared.Run(t, "history", fmt.Sprint(id), "--daily"))
}

func TestWithdrawalsAndAmendmentsInAnyOrder(t *testing.T) {
	t.Parallel()
	shop, clients := shared.Shop(t, "US"), shared.Connect(t)
	shop.Send(shop.Event("first", "10.00", daysAgo(9), nil), shop.Event("last", "10.00", daysAgo(9), nil))
	since := rig.Call[api.Changes](t, shared, "GET /products/changes?since=now", nil).NextCursor
	for page, order := range map[string][]int{"first": {2, 0, 1, 3, 0, 2}, "last": {3, 0, 1, 1, 2, 3}} {
		step := func(kind change.Kind, version int32, price money.Minor, age int, withdraws ...int32) change.Change {
			return change.Change{
				ListingID: shop.Offer(t, page).ListingID, Retailer: shop.ID, Kind: kind, Version: version, ObservedAt: daysAgo(age), Withdraws: withdraws,
				Terms: offer.Terms{Currency: "USD", Price: money.Some(price), Availability: offer.InStock, Condition: offer.New},
			}
		}
		steps := []change.Change{step(change.Price, 2, 1200, 7), step(change.Price, 3, 100, 6), step(change.Withdrawn, 4, 1200, 5, 3), step(change.Amended, -1, 3000, 8)}
		for _, i := range order {
			require.NoError(t, clients.ClickHouse.AppendHistory(t.Context(), []change.Change{steps[i]}))
		}
		shop.HasHistory(page, "10.00", "30.00", "12.00")

		entries := change.Entries([]change.Change{steps[3], steps[2]}, nil)
		require.NoError(t, clients.Postgres.InBatch(t.Context(), func(tx pipeline.Tx) error { return tx.AppendChanges(t.Context(), entries) }))
	}
	rig.Eventually(t, func(t *assert.CollectT) {
		var kinds []change.Kind
		for _, record := range rig.Call[api.Changes](t, shared, "GET /products/changes?limit=10000&since="+since, nil).Data {
			if record.Retailer == shop.ID && record.Version != 1 {
				kinds = append(kinds, record.Kind)
			}
		}
		assert.Equal(t, []change.Kind{change.Withdrawn, change.Withdrawn}, kinds, "an amendment is not news about the present")
	})
}

func TestAWithdrawalSparesAnotherPriceWithItsVersion(t *testing.T) {
	t.Parallel()
	shop, clients := shared.Shop(t, "US"), shared.Connect(t)
	shop.Send(shop.Event("restored", "10.00", daysAgo(9), nil))
	id := shop.Offer(t, "restored").ListingID
	costing := func(price money.Minor) offer.Terms {
		return offer.Terms{Currency: "USD", Price: money.Some(price), Availability: offer.InStock, Condition: offer.New}
	}
	// Between the second and the third, PostgreSQL was restored.
	require.NoError(t, clients.ClickHouse.AppendHistory(t.Context(), []change.Change{
		{ListingID: id, Version: 2, Terms: costing(100), ObservedAt: daysAgo(8)},
		{ListingID: id, Version: 3, Terms: costing(1000), ObservedAt: daysAgo(7), Kind: change.Withdrawn, Previous: costing(100), Withdraws: []int32{2}},
		{ListingID: id, Version: 2, Terms: costing(1100), ObservedAt: daysAgo(6)},
	}))
	shop.HasHistory("restored", "10.00", "11.00")
}
