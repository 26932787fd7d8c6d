package readapi_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/api"
	"lowtide/shared/rate"
	"lowtide/shared/search"
	"lowtide/tests/rig"
)

const dailyRates = `<gesmes:Envelope xmlns:gesmes="http://www.gesmes.org/xml/2002-08-01" xmlns="http://www.ecb.int/vocabulary/2002-08-01/eurofxref">
	<gesmes:subject>Reference rates</gesmes:subject>
	<Cube><Cube time='2026-12-30'><Cube currency='USD' rate='1.1000'/><Cube currency='???' rate='1'/><Cube currency='JPY' rate='170.25'/></Cube></Cube>
</gesmes:Envelope>`

// These change what all clients see, or restart it, so they have a Lowtide of their own.
func TestUpkeep(t *testing.T) {
	t.Parallel()
	var fetches atomic.Int32
	bank := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if fetches.Add(1) == 1 {
			fmt.Fprint(w, dailyRates)
		} else {
			fmt.Fprint(w, "<html>Closed</html>")
		}
	}))
	defer bank.Close()
	own := rig.Own(t, "LOWTIDE_RATES_URL="+bank.URL)
	shop, clients := own.Shop(t, "US"), own.Connect(t)
	exec := func(t *testing.T, sql string) {
		_, err := own.Database(t).Exec(t.Context(), sql)
		require.NoError(t, err)
	}

	t.Run("rates are fetched on schedule, and outlast a bad answer", func(t *testing.T) {
		want := []rate.Rate{{Source: rate.ECB, Base: "EUR", Quote: "JPY", Rate: "170.25", Date: "2026-12-30"}, {Source: rate.ECB, Base: "EUR", Quote: "USD", Rate: "1.1000", Date: "2026-12-30"}}
		rig.Eventually(t, func(c *assert.CollectT) {
			assert.Equal(c, want, rig.Call[api.List[rate.Rate]](c, own, "GET /rates", nil).Data)
		})
		exec(t, `UPDATE rate_fetch SET due_at = now()`)
		for range 3 {
			require.NoError(t, rate.Fetcher{Store: clients.Postgres, URL: bank.URL}.Refresh(t.Context()))
		}
		assert.LessOrEqual(t, fetches.Load(), int32(2), "a failure is followed by a wait")
		assert.Equal(t, want, rig.Call[api.List[rate.Rate]](t, own, "GET /rates", nil).Data)
	})

	t.Run("a drop is forgotten after 30 days", func(t *testing.T) {
		shop.Send(shop.Event("kept", "10.00", daysAgo(1), nil), shop.Event("kept", "9.00", time.Now(), nil),
			shop.Event("aged", "10.00", daysAgo(1), nil), shop.Event("aged", "6.00", time.Now(), nil))
		leads := func(price string) {
			rig.Eventually(t, func(c *assert.CollectT) {
				page := rig.Call[search.Page](c, own, "GET /products?sort=drop", nil)
				require.Len(c, page.Data, 2)
				assert.Equal(c, price, *page.Data[0].Offer.Price)
			})
		}
		leads("6.00")
		exec(t, `UPDATE search_offers SET fell_at = now() - interval '31 days' WHERE price = 600`)
		require.NoError(t, clients.Postgres.ForgetDrops(t.Context()))
		leads("9.00")
	})

	t.Run("the log is trimmed, and only a cursor that missed something is gone", func(t *testing.T) {
		shop.Send(shop.Event("log", "10.00", time.Now(), nil))
		behind := rig.Call[api.Changes](t, own, "GET /products/changes?limit=1", nil).NextCursor
		exec(t, `UPDATE change_log SET logged_at = logged_at - interval '8 days';
			UPDATE change_log SET unpublished = true, relay_at = 'infinity' WHERE id = (SELECT min(id) FROM change_log)`)
		var current string
		rig.Eventually(t, func(c *assert.CollectT) {
			page := rig.Call[api.Changes](c, own, "GET /products/changes?since="+behind, nil)
			require.NotEmpty(c, page.Data)
			require.Equal(c, shop.Compare(c, "log").Product.ID+1, page.Data[len(page.Data)-1].ProductID)
			current = page.NextCursor
		})
		database := own.Database(t)
		rig.Eventually(t, func(c *assert.CollectT) {
			require.NoError(c, clients.Postgres.TrimChanges(t.Context()))
			var unsent []bool
			require.NoError(c, database.QueryRow(t.Context(), `SELECT array_agg(unpublished) FROM change_log`).Scan(&unsent))
			assert.Equal(c, []bool{true}, unsent)
		})
		for since, status := range map[string]int{behind: 410, "2020-01-01": 410, "c99999999999-1-1": 410, current: 200, "": 200} {
			got := local(own)(t, "GET /products/changes?since="+since, "")
			assert.Equal(t, status, got.status, since)
		}
		assert.Contains(t, local(own)(t, "GET /events/products", "", "Last-Event-ID", behind).body, "To start again")
	})

	t.Run("an offer goes stale in the cache, stays so after a restart, and clears when it is seen", func(t *testing.T) {
		const freshFor = 3
		shop.Send(shop.Event("s", "10.00", time.Now(), rig.Fields{"fresh_for_seconds": freshFor}))
		rig.Eventually(t, func(c *assert.CollectT) { assert.True(c, shop.Offer(c, "s").Stale) })
		require.NoError(t, own.Stop(syscall.SIGINT))
		own.Start(t)
		assert.True(t, shop.Offer(t, "s").Stale)
		assert.Nil(t, shop.Compare(t, "s").Best)
		shop.Send(shop.Event("s", "10.00", time.Now(), nil))
		rig.Eventually(t, func(c *assert.CollectT) { assert.NotNil(c, shop.Compare(c, "s").Best) })
	})
}
