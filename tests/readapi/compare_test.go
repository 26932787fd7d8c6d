package readapi_test

import (
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/compare"
	"lowtide/tests/rig"
)

func daysAgo(days int) time.Time { return time.Now().AddDate(0, 0, -days) }

func TestARateReachesCachedAnswers(t *testing.T) {
	t.Parallel()
	home, abroad, barcode := shared.Shop(t, "US"), shared.Shop(t, "GB"), rig.Barcode()
	home.Push("id,title,link,price,gtin\nh,Tolva Sextant,LINK/s,100.00 USD," + barcode + "\n")
	abroad.Push("id,title,link,price,shipping,gtin\na,Tolva Sextant,LINK/s,70.00 GBP,GB:::5.00 GBP," + barcode + "\n")
	offers := func(t require.TestingT) (totals []string) {
		for _, o := range rig.Call[compare.Answer](t, shared, "GET /compare?currency=usd&gtin="+barcode, nil).Offers {
			totals = append(totals, *o.Total+" "+string(o.Currency))
		}
		return totals
	}
	shows := func(totals ...string) {
		rig.Eventually(t, func(t *assert.CollectT) { assert.Equal(t, totals, offers(t)) })
	}
	shows("100.00 USD", "75.00 GBP")
	shared.Run(t, "rate", "set", "GBP", "USD", "1.27")
	shows("95.25 USD", "100.00 USD")
	assert.Equal(t, &compare.Original{
		Price: new("70.00"), Shipping: new("5.00"), Total: new("75.00"), Currency: "GBP", Rate: "1.27", RateDate: time.Now().UTC().Format(time.DateOnly),
	}, abroad.Offer(t, "s").Original)
	assert.Contains(t, shared.Run(t, "compare", barcode), "asks 75.00 GBP")
	shared.Run(t, "rate", "set", "USD", "GBP", "0.5")
	shows("100.00 USD", "150.00 USD")
	assert.Contains(t, shared.Run(t, "rate"), "0.5 GBP")
	shared.Run(t, "rate", "remove", "GBP", "USD")
	shows("100.00 USD", "75.00 GBP")
}

func TestADecoratedAddressFindsItsPageButNeverAnotherVariant(t *testing.T) {
	t.Parallel()
	shop := shared.Shop(t, "US")
	shop.Push("id,title,link,price\na,Astrolabe,LINK/a,10\nred,Cravat Red,LINK/c?variant=1&lang=en,10\nplain,Cravat,LINK/c,10\n")
	host := shop.ID + ".example"
	for address, sku := range map[string]string{
		"http://WWW." + host + ":80/p/a/?utm_source=x&gclid=1#reviews": "a", "m." + host + "/p/a?ref=home&tag=deals-20": "a",
		host + "/p/a/ref=sr_1_3?keywords=astro": "a", host + "/p/a;jsessionid=1F": "a", host + "/p/c?from=mail&lang=en&variant=1": "red",
	} {
		assert.Equal(t, sku, rig.Call[compare.Answer](t, shared, "GET /compare?url="+url.QueryEscape(address), nil).Best.SKU, address)
	}
	assert.Equal(t, http.StatusNotFound, local(shared)(t, "GET /compare?url="+url.QueryEscape(host+"/p/c?variant=2&ref=x"), "", asAdmin()...).status)
}

func TestAVerdictComesFromPastPrices(t *testing.T) {
	t.Parallel()
	shop := shared.Shop(t, "US")
	lasting := rig.Fields{"fresh_for_seconds": 200 * 24 * 3600}
	shop.Send(shop.Event("v", "70.00", daysAgo(150), lasting), shop.Event("v", "100.00", daysAgo(120), lasting), shop.Event("v", "85.00", daysAgo(1), lasting),
		shop.Event("young", "100.00", daysAgo(3), lasting), shop.Event("young", "60.00", daysAgo(1), lasting))
	assert.Equal(t, &compare.Verdict{
		Rating: compare.Good, Currency: "USD", TypicalPrice: new("100.00"), Low30Days: "85.00", Low90Days: "85.00", LowAllTime: "70.00", DaysKnown: 90,
	}, shop.Compare(t, "v").Verdict)
	assert.Equal(t, compare.Unknown, shop.Compare(t, "young").Verdict.Rating)
}
