package sources_test

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/compare"
	"lowtide/shared/offer"
	"lowtide/tests/rig"
)

// ebay enforces the Browse API's contract. Its first token has expired, and its quota runs out once.
type ebay struct {
	sync.Mutex
	shop             *rig.Shop
	barcode          string
	tokens           int
	throttled, ended bool
	bulkReads        int
}

func (e *ebay) serve(t *testing.T) string {
	failure := func(id int) object { return object{"errors": []object{{"errorId": id, "message": "refused"}}} }
	return serve(t, func(w http.ResponseWriter, r *http.Request) {
		e.Lock()
		defer e.Unlock()
		path := strings.TrimPrefix(r.URL.EscapedPath(), "/buy/browse/v1")
		switch user, password, _ := r.BasicAuth(); {
		case path == "/identity/v1/oauth2/token":
			assert.Equal(t, []string{"app", "hush", "client_credentials"}, []string{user, password, r.PostFormValue("grant_type")})
			assert.Contains(t, r.PostFormValue("scope"), "api_scope/buy.item.bulk")
			e.tokens++
			answer(w, http.StatusOK, object{"access_token": fmt.Sprint("token-", e.tokens), "expires_in": 7200})
			return
		case r.Header.Get("Authorization") != fmt.Sprint("Bearer token-", e.tokens) || e.tokens < 2:
			answer(w, http.StatusUnauthorized, failure(1001))
		case !e.throttled:
			e.throttled = true
			answer(w, http.StatusTooManyRequests, failure(2001))
		case path == "/item_summary/search":
			e.search(t, w, r)
		case path == "/item/":
			e.bulk(w, strings.Split(r.FormValue("item_ids"), ","))
		case strings.Contains(path, "404") || strings.Contains(path, "|"):
			answer(w, http.StatusNotFound, failure(11001))
		default:
			answer(w, http.StatusOK, e.item(strings.TrimPrefix(r.URL.Path, "/buy/browse/v1/item/")))
		}
		assert.Equal(t, "EBAY_GB", r.Header.Get("X-EBAY-C-MARKETPLACE-ID"))
		assert.Equal(t, "contextualLocation=country%3DGB%2Czip%3DN1,affiliateCampaignId=77", r.Header.Get("X-EBAY-C-ENDUSERCTX"))
	})
}

func (e *ebay) search(t *testing.T, w http.ResponseWriter, r *http.Request) {
	limit, _ := strconv.Atoi(r.FormValue("limit"))
	offset, _ := strconv.Atoi(r.FormValue("offset"))
	assert.True(t, limit >= 1 && limit <= 200 && offset%limit == 0 && r.Form.Has("q") != r.Form.Has("gtin"), r.URL)
	switch {
	case r.Form.Has("q"):
		answer(w, http.StatusOK, object{"itemSummaries": []object{{"itemId": "v1|9|0"}}, "warnings": []object{{"errorId": 12002, "message": "ignored"}}})
	case offset == 0:
		answer(w, http.StatusOK, object{"total": 51, "next": "more"})
	default:
		answer(w, http.StatusOK, object{"total": 51, "itemSummaries": []object{{"itemId": "v1|2|0"}}})
	}
}

func (e *ebay) bulk(w http.ResponseWriter, ids []string) {
	e.bulkReads++
	var items []object
	for _, id := range ids {
		items = append(items, e.item(id))
		delete(items[len(items)-1], "title")
	}
	answer(w, http.StatusOK, object{"items": items})
}

func (e *ebay) item(id string) object {
	pounds := func(value string) object { return object{"value": value, "currency": "GBP"} }
	item := object{
		"itemId": id, "title": "Norvale Glass Kettle", "gtin": e.barcode[1:], "condition": "New", "buyingOptions": []string{"FIXED_PRICE"},
		"price": pounds("24.99"), "itemWebUrl": "https://ebay.example/plain", "itemAffiliateWebUrl": e.shop.Link(id[3:4]),
		"shippingOptions":         []object{{"shippingCost": pounds("6.00")}, {"shippingCost": pounds("3.50")}},
		"estimatedAvailabilities": []object{{"estimatedAvailabilityStatus": "LIMITED_STOCK"}},
	}
	if id == "v1|2|0" {
		item["condition"], item["shippingOptions"] = "Used", []object{{"shippingCostType": "CALCULATED"}}
	}
	if id == "v1|1|0" && e.ended {
		item["itemEndDate"] = "2020-01-01T00:00:00.000Z"
	}
	return item
}

func TestEbay(t *testing.T) {
	t.Parallel()
	shop, rival := shared.Shop(t, "GB"), shared.Shop(t, "GB")
	fake := &ebay{shop: shop, barcode: rig.Barcode()}
	rival.Push("id,title,link,price,gtin\na,Norvale Glass Kettle,LINK/a,35.00 GBP," + fake.barcode + "\n")
	add(t, shared, shop, fake.serve(t), `
every: 1s
requests_per_second: 20
requests_per_day: 10000000
credentials: {client_id: app, client_secret: hush}
ebay: {endpoint: "API", marketplace: EBAY_GB, campaign_id: "77", postal_code: N1, bulk: true,
  items: ["v1|1|0", "v1|404|0"], searches: ["`+fake.barcode+`", kettle], search_pages: 5}`)

	var answer compare.Answer
	hasApart := func(count int) {
		rig.Eventually(t, func(t *assert.CollectT) {
			answer = rival.Compare(t, "a")
			assert.Len(t, answer.Apart, count)
		})
	}
	hasApart(2)
	require.Len(t, answer.Offers, 1)
	assert.Equal(t, rival.ID, answer.Best.Retailer, "eBay's offers are not mixed with others")
	used, boxed := answer.Apart[0], answer.Apart[1]
	assert.Equal(t, []any{offer.Used, (*string)(nil)}, []any{used.Condition, used.Shipping})
	assert.Equal(t, []any{"28.49", offer.InStock, shop.Link("1")}, []any{*boxed.Total, boxed.Availability, boxed.URL})

	rig.Eventually(t, func(t *assert.CollectT) {
		fake.Lock()
		defer fake.Unlock()
		fake.ended = fake.bulkReads > 0
		assert.True(t, fake.ended)
	})
	hasApart(1)
	assert.Equal(t, "Norvale Glass Kettle", answer.Apart[0].Title)
	assert.Zero(t, status(t, shared, shop).Failures)
}
