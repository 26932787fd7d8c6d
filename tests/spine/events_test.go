package spine_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/api"
	"lowtide/shared/offer"
	"lowtide/tests/rig"
)

func ago(length time.Duration) time.Time { return time.Now().Add(-length) }

func TestHistoryHoldsChangesNotPolls(t *testing.T) {
	t.Parallel()
	shop := shared.Shop(t, "US")
	events := []string{
		shop.Event("a", "100.00", ago(time.Hour), nil),
		shop.Event("a", "100.00", ago(58*time.Minute), nil),
		shop.Event("a", "100.00", ago(50*time.Second), nil),
		shop.Event("a", "90.00", ago(40*time.Second), nil),
		shop.Event("a", "100.00", ago(30*time.Second), nil),
	}
	shop.Send(events...)
	shop.Send(events...)
	shop.Send(shop.Event("a", "95.00", ago(time.Second), nil))
	shop.HasHistory("a", "100.00", "90.00", "100.00", "95.00")
}

func TestAnOldObservationArrivingLateChangesNothing(t *testing.T) {
	t.Parallel()
	shop := shared.Shop(t, "US")
	shop.Send(shop.Event("a", "100.00", ago(time.Minute), nil))
	shop.Send(shop.Event("a", "80.00", ago(time.Hour), nil))
	assert.Equal(t, "100.00", *shop.Offer(t, "a").Price)
}

func TestAScrapeDoesNotReplaceAFreshFeed(t *testing.T) {
	t.Parallel()
	shop := shared.Shop(t, "US")
	scrape, feed := rig.Fields{"source": "scrape"}, rig.Fields{"source": "feed"}
	shop.Send(
		shop.Event("fresh", "100.00", ago(time.Hour), feed), shop.Event("fresh", "80.00", ago(time.Minute), scrape),
		shop.Event("reversed", "80.00", ago(time.Minute), scrape), shop.Event("reversed", "100.00", ago(time.Hour), feed),
		shop.Event("stale", "100.00", ago(72*time.Hour), feed), shop.Event("stale", "80.00", ago(time.Minute), scrape),
	)
	assert.Equal(t, "100.00", *shop.Offer(t, "fresh").Price)
	assert.Equal(t, "100.00", *shop.Offer(t, "reversed").Price)
	assert.Equal(t, "80.00", *shop.Offer(t, "stale").Price)
}

func TestABareEventMovesThePriceAndLeavesTheRest(t *testing.T) {
	t.Parallel()
	shop := shared.Shop(t, "US")
	shop.Push("id,title,link,price,shipping,availability,condition\na,Anvil,LINK/a,100.00 USD,US:::9.00 USD,backorder,used\n")
	shop.Send(shop.Event("a?utm_source=mail", "", time.Now().Add(2*time.Minute), rig.Fields{"price": 89.9, "raw_html_s3_key": "raw/a.html"}))
	o := shop.Offer(t, "a")
	assert.Equal(t, []any{"89.90", "9.00", "a", "Anvil", offer.Backorder, offer.Used}, []any{*o.Price, *o.Shipping, o.SKU, o.Title, o.Availability, o.Condition})
	assert.False(t, o.ObservedAt.After(time.Now()), "a clock that is ahead counts as the time of arrival")
}

func TestAFeedRowAdoptsTheListingOfItsPage(t *testing.T) {
	t.Parallel()
	shop := shared.Shop(t, "US")
	shop.Send(shop.Event("a", "100.00", ago(time.Minute), nil))
	shop.Push("id,title,link,price\na,Anvil,LINK/a,95.00 USD\n")
	answer := shop.Compare(t, "a")
	require.Len(t, answer.Offers, 1)
	assert.Equal(t, []string{"a", "Anvil"}, []string{answer.Offers[0].SKU, answer.Product.Title})
	shop.HasHistory("a", "100.00", "95.00")
}

func TestAScrapedListingIsAdoptedOnlyByItsOwnVariant(t *testing.T) {
	t.Parallel()
	own, other := rig.Barcode(), rig.Barcode()
	for name, c := range map[string]struct {
		scraped rig.Fields
		rows    string
	}{
		"barcode": {rig.Fields{"gtin": own}, "other,Shirt,LINK/shirt,30.00 USD," + other + ",\nown,Shirt,LINK/shirt,21.00 USD," + own + ",\n"},
		"size":    {rig.Fields{"attributes": rig.Fields{"size": "M"}}, "other,Shirt,LINK/shirt,30.00 USD,,Small\nown,Shirt,LINK/shirt,21.00 USD,,Medium\n"},
	} {
		shop := shared.Shop(t, "US")
		c.scraped["sku"], c.scraped["source"], c.scraped["title"] = "on-page", "scrape", "Shirt"
		shop.Send(shop.Event("shirt", "20.00", ago(time.Hour), c.scraped))
		shop.Push("id,title,link,price,gtin,size\n" + c.rows)

		var skus []string
		require.NoError(t, shared.Database(t).QueryRow(t.Context(),
			`SELECT array_agg(sku ORDER BY id) FROM listings WHERE retailer_id = $1 AND sku <> ''`, shop.ID).Scan(&skus))
		assert.Equal(t, []string{"own", "other"}, skus, name)
	}
}

// It is not parallel, because it replays and discards the whole queue.
func TestRecordsThatCannotSucceedAreSetAsideAndHoldUpNoOthers(t *testing.T) {
	shop := shared.Shop(t, "US")
	shop.Push("id,title,link,price\ns,Shirt S,LINK/shirt,20.00 USD\nm,Shirt M,LINK/shirt,22.00 USD\n")
	now := time.Now()
	shop.Send(
		shop.Event("before", "10.00", now, rig.Fields{"title": "NUL \x00 inside", "sku": "before"}),
		`{"retailer_id": "`+shop.ID+`", "pri`,
		"\xff\x00",
		shop.Event("a", "0", now, nil),
		shop.Event("a", "1.005", now, nil),
		shop.Event("a", "10.00", now.Add(time.Hour), nil),
		shop.Event("a", "10.00", now, rig.Fields{"product_url": "javascript:alert(1)"}),
		shop.Event("shirt", "21.00", now, nil),
		shop.Event("euro", "10.00", now, rig.Fields{"currency": "EUR"}),
		shop.Event("after", "20.00", now, nil),
	)
	shop.Shows("before", "10.00")
	shop.Shows("after", "20.00")
	hasLetters := func(want ...string) {
		rig.Eventually(t, func(t *assert.CollectT) {
			var codes []string
			for _, letter := range rig.RunJSON[api.DeadLetters](t, shared, "dlq").Data {
				codes = append(codes, letter.Code)
			}
			assert.ElementsMatch(t, want, codes)
		})
	}
	hopeless := strings.Fields("malformed malformed price_not_positive invalid_price time_ahead invalid_url ambiguous_url")
	hasLetters(append(hopeless, "wrong_currency")...)

	shared.Run(t, "retailer", "set", shop.ID, "--currency", "USD,EUR")
	assert.Equal(t, "Replayed 8.\n", shared.Run(t, "dlq", "replay"))
	shop.Shows("euro", "10.00")
	hasLetters(hopeless...)
	shared.Run(t, "dlq", "discard")
	hasLetters()
}

func TestBestCanBeBought(t *testing.T) {
	t.Parallel()
	barcode := rig.Barcode()
	offers := []struct {
		country, price string
		age            time.Duration
		more           rig.Fields
	}{
		{"US", "70.00", 0, rig.Fields{"availability": "out_of_stock"}},
		{"US", "71.00", 0, rig.Fields{"condition": "used"}},
		{"US", "72.00", 49 * time.Hour, rig.Fields{}},
		{"US", "80.00", 0, rig.Fields{"shipping": "15.00"}},
		{"US", "90.00", 0, rig.Fields{"shipping": "0.00"}},
		{"US", "92.00", 0, rig.Fields{}},
		{"KW", "30.000", 0, rig.Fields{"currency": "KWD"}},
	}
	var shop *rig.Shop
	for _, o := range offers {
		shop = shared.Shop(t, o.country)
		o.more["source"], o.more["gtin"], o.more["title"] = "feed", barcode, "Brumley Cordless Mower"
		shop.Send(shop.Event("a", o.price, ago(o.age), o.more))
	}
	answer := shop.Compare(t, "a")
	var totals []string
	for _, o := range answer.Offers {
		totals = append(totals, *o.Total)
	}
	assert.Equal(t, []string{"70.00", "71.00", "72.00", "90.00", "92.00", "95.00", "30.000"}, totals)
	assert.Equal(t, "90.00", *answer.Best.Price)
	assert.True(t, answer.Offers[2].Stale)
	assert.Nil(t, answer.Offers[4].Shipping, "unknown shipping is not free")
}

func TestACachedOfferGoesStaleOnTime(t *testing.T) {
	t.Parallel()
	shop := shared.Shop(t, "US")
	shop.Send(shop.Event("a", "10.00", time.Now(), rig.Fields{"source": "api", "fresh_for_seconds": 3}))
	rig.Eventually(t, func(t *assert.CollectT) { assert.Nil(t, shop.Compare(t, "a").Best) })
	shop.Send(shop.Event("a", "10.00", time.Now(), rig.Fields{"source": "api"}))
	rig.Eventually(t, func(t *assert.CollectT) { assert.NotNil(t, shop.Compare(t, "a").Best) })
}

func TestMoneyIsExact(t *testing.T) {
	t.Parallel()
	dollars, yen := shared.Shop(t, "US"), shared.Shop(t, "JP")
	dollars.Push("id,title,link,price,shipping\na,Anvil,LINK/a,0.10 USD,US:::0.20 USD\n")
	dollars.Send(`{"retailer_id":"` + dollars.ID + `","product_url":"` + dollars.Link("b") + `","price":9007199254740.93,"currency":"usd","scraped_at":"` + time.Now().Format(time.RFC3339) + `"}`)
	yen.Push("id,title,link,price\na,Anvil,LINK/a,480 JPY\n")
	assert.Equal(t, "0.30", *dollars.Offer(t, "a").Total)
	dollars.HasHistory("b", "9007199254740.93")
	yen.HasHistory("a", "480")
}
