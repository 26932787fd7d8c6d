package web_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/api"
	"lowtide/shared/config"
	"lowtide/shared/search"
	"lowtide/tests/rig"
)

const day = 24 * time.Hour

func (a answer) find(t require.TestingT, selector string) *goquery.Selection {
	document, err := goquery.NewDocumentFromReader(strings.NewReader(a.body))
	require.NoError(t, err)
	return document.Find(selector)
}

func (a answer) texts(t require.TestingT, selector string) []string {
	return a.find(t, selector).Map(func(_ int, s *goquery.Selection) string { return strings.Join(strings.Fields(s.Text()), " ") })
}

// pageOf is the path of the product on a shop's page "a".
func pageOf(t *testing.T, shop *rig.Shop) string {
	return fmt.Sprint("/p/", shop.Compare(t, "a").Product.ID)
}

func TestOffersAreInOrderOfDeliveredPriceAndMarked(t *testing.T) {
	t.Parallel()
	barcode, now := rig.Barcode(), time.Now()
	sell := func(price string, at time.Time, more rig.Fields) *rig.Shop {
		shop := demo.Shop(t, "US")
		more["source"], more["gtin"], more["title"] = "feed", barcode, "Ash Workbench"
		shop.Send(shop.Event("a", price, at, more))
		return shop
	}
	sell("1200.00", now, rig.Fields{"shipping": "50.00"})
	best := sell("1234.50", now, rig.Fields{"shipping": "0.00"})
	sell("1000.00", now.Add(-5*day), rig.Fields{})
	doubted := sell("1100.00", now.Add(-time.Minute), rig.Fields{})
	doubted.Send(doubted.Event("a", "11.11", now, rig.Fields{"source": "feed"}))

	s, path := newScript(t, site()), pageOf(t, best)
	page := s.ask("GET "+path, nil)
	assert.Equal(t, []string{"$1,000.00", "$1,100.00", "$1,234.50", "$1,250.00"}, page.texts(t, ".offer .cost b"))
	assert.Equal(t, []string{"Stale price", "Under review", "Best offer"}, page.texts(t, ".offer .tag"))
	assert.NotContains(t, page.body, "11.11")
	for language, want := range map[string]string{"de-DE,en;q=0.5": "1.234,50 $", "en;q=0.1,fr": "1 234,50 $US", "en-CA": "US$1,234.50", "*": "$1,234.50", "!?": "$1,234.50"} {
		assert.Equal(t, []string{want}, s.ask("GET "+path, nil, "Accept-Language", language).texts(t, ".total b"), language)
	}
}

func TestABusyProductStaysLightAndItsChartKeepsABriefSale(t *testing.T) {
	t.Parallel()
	barcode, now := rig.Barcode(), time.Now()
	var shop *rig.Shop
	for n := range 25 {
		shop = demo.Shop(t, "US")
		var events []string
		for ago := 400 / (1 + n/8*100); ago >= 0; ago-- {
			events = append(events, shop.Event("a", fmt.Sprint(1000+n*10+ago*37%100, ".99"), now.Add(-time.Duration(ago)*5*time.Hour),
				rig.Fields{"source": "feed", "gtin": barcode, "title": "Yew Longbow " + strings.Repeat("with quiver ", 10)}))
			if at := now.Add(-time.Duration(ago)*5*time.Hour + time.Minute); n == 0 && ago == 200 {
				events = append(events, shop.Event("a", "777.77", at, rig.Fields{"source": "feed"}), shop.Event("a", "1000.00", at.Add(time.Minute), rig.Fields{"source": "feed"}))
			}
		}
		shop.Send(events...)
	}
	s, path := newScript(t, site()), pageOf(t, shop)
	var page answer
	rig.Eventually(t, func(t *assert.CollectT) {
		page = s.ask("GET "+path, nil)
		assert.Contains(t, strings.Join(page.texts(t, ".legend"), ""), "low $777.77")
		assert.Contains(t, page.body, "17 dearer shops")
	})
	weight := len(page.body)
	for _, asset := range regexp.MustCompile(`/assets/[^"]+\.(?:js|css)`).FindAllString(page.body, -1) {
		weight += len(s.ask("GET "+asset, nil).body)
	}
	t.Logf("%d bytes", weight)
	assert.Less(t, weight, pageWeightLimit)
	assert.Len(t, s.ask("GET "+path+"?offers=all", nil).texts(t, ".offer"), 25)
}

func TestARaisedPriceThatIsCutAgainIsNoDrop(t *testing.T) {
	t.Parallel()
	shop, now := demo.Shop(t, "US"), time.Now()
	for title, prices := range map[string][]string{"Honest Anvil": {"100.00", "99.00", "55.00"}, "Sly Bellows": {"100.00", "149.00", "98.00"}} {
		for i, ago := range []time.Duration{60 * day, 2 * day, time.Hour} {
			shop.Send(shop.Event(title[:3], prices[i], now.Add(-ago), rig.Fields{"source": "feed", "title": title}))
		}
	}
	s := newScript(t, site())
	rig.Eventually(t, func(t *assert.CollectT) {
		found := rig.Call[search.Page](t, demo, "GET /products?retailer="+shop.ID+"&max_price=98", nil).Data
		require.Len(t, found, 2)
		home := s.ask("GET /", nil)
		assert.Contains(t, home.texts(t, ".card"), "Honest Anvil −44% $55.00 was $99.00 at "+shop.ID)
		assert.NotContains(t, home.body, "Sly Bellows")
	})
}

func TestAProductPageOutlastsItsHistory(t *testing.T) {
	t.Parallel()
	broken := httptest.NewServer(http.NotFoundHandler())
	defer broken.Close()
	instance := httptest.NewServer(api.New(connect(t, func(s *config.Settings) { s.ClickHouseURL = broken.URL })))
	defer instance.Close()
	page := newScript(t, instance.URL).ask("GET /p/1", nil)
	assert.Equal(t, http.StatusOK, page.status)
	assert.Contains(t, page.body, "The history cannot be read just now")
	assert.NotEmpty(t, page.texts(t, ".offer"))
}

func TestBadInputGetsAPageThatSaysWhy(t *testing.T) {
	t.Parallel()
	s := newScript(t, site())
	for path, status := range map[string]int{
		"/p/abc": 404, "/p/99999999999999999999": 404, "/nowhere": 404, "/alerts/manage/x": 404, "/p/1?currency=%00": 400,
		"/search?min_price=cheap": 400, "/search?min_price=9&max_price=1": 400, "/search?cursor=x": 400, "/search?q=" + strings.Repeat("a", 501): 400,
		"/search?q=%00%ff&brand=%00&retailer=%ff&sort=x": 200, "/p/1?range=x": 200,
	} {
		page := s.ask("GET "+path, nil, "Accept", "text/html")
		assert.Equal(t, status, page.status, path)
		assert.Equal(t, status != 200, len(page.texts(t, "[role=alert]")) == 1, path)
	}
	assert.Equal(t, "application/problem+json", s.ask("GET /nowhere", nil).header.Get("Content-Type"))
}
