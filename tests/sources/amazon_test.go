package sources_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/offer"
	"lowtide/tests/rig"
)

// amazon enforces the Creators API's contract. Its first token has expired, and it throttles once.
type amazon struct {
	sync.Mutex
	shop       *rig.Shop
	version    string
	price      string
	tokens     int
	retryAt    time.Time
	ineligible bool
	lookUps    [][]string
}

func (a *amazon) serve(t *testing.T) string {
	return serve(t, func(w http.ResponseWriter, r *http.Request) {
		a.Lock()
		defer a.Unlock()
		wantToken := fmt.Sprint("Bearer token-", a.tokens) + map[string]string{"2.1": ", Version 2.1"}[a.version]
		switch {
		case strings.HasSuffix(r.URL.Path, "/token"):
			a.grant(t, w, r)
		case r.Header.Get("Authorization") != wantToken || a.tokens < 2:
			answer(w, http.StatusUnauthorized, object{"type": "UnauthorizedException", "reason": "TokenExpired"})
		case a.ineligible:
			answer(w, http.StatusForbidden, object{"type": "AccessDeniedException", "reason": "AssociateNotEligible"})
		case a.retryAt.IsZero():
			a.retryAt = time.Now().Add(time.Second)
			w.Header().Set("Retry-After", "1")
			answer(w, http.StatusTooManyRequests, object{"type": "ThrottleException"})
		default:
			assert.True(t, time.Now().After(a.retryAt), "Retry-After was not obeyed")
			a.catalogue(t, w, r)
		}
	})
}

func (a *amazon) grant(t *testing.T, w http.ResponseWriter, r *http.Request) {
	got, path, scope := map[string]string{}, "/auth/o2/token", "creatorsapi::default"
	if a.version == "2.1" {
		path, scope = "/oauth2/token", "creatorsapi/default"
		for name := range strings.FieldsSeq("grant_type client_id client_secret scope") {
			got[name] = r.PostFormValue(name)
		}
	} else {
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&got))
	}
	assert.Equal(t, path, r.URL.Path)
	assert.Equal(t, map[string]string{"grant_type": "client_credentials", "client_id": "app", "client_secret": "hush", "scope": scope}, got)
	a.tokens++
	answer(w, http.StatusOK, object{"access_token": fmt.Sprint("token-", a.tokens), "expires_in": 3600})
}

func (a *amazon) catalogue(t *testing.T, w http.ResponseWriter, r *http.Request) {
	var asked struct {
		PartnerTag, Keywords string
		ItemIDs, Resources   []string
		ItemPage             int
	}
	assert.NoError(t, json.NewDecoder(r.Body).Decode(&asked))
	assert.Equal(t, []string{http.MethodPost, "www.amazon.com", "demo-20"}, []string{r.Method, r.Header.Get("x-marketplace"), asked.PartnerTag})
	if r.URL.Path == "/catalog/v1/searchItems" {
		found := map[int][]object{1: {{"asin": "FOUND"}}}[asked.ItemPage]
		answer(w, http.StatusOK, object{"searchResult": object{"items": found, "totalResultCount": 15}})
		return
	}
	assert.True(t, len(asked.ItemIDs) >= 1 && len(asked.ItemIDs) <= 10 && slices.Contains(asked.Resources, "offersV2.listings.price"))
	if slices.Contains(asked.ItemIDs, "ILLEGAL") {
		answer(w, http.StatusBadRequest, object{"type": "ValidationException", "reason": "FieldValidationFailed"})
		return
	}
	a.lookUps = append(a.lookUps, asked.ItemIDs)
	listing := func(price, condition, stock string) object {
		return object{"price": object{"money": object{"amount": json.Number(price), "currency": "USD"}}, "condition": object{"value": condition}, "availability": object{"type": stock}}
	}
	var items, failures []object
	for _, asin := range slices.Backward(asked.ItemIDs) {
		if asin == "GONE" {
			failures = append(failures, object{"code": "ItemNotAccessible", "message": "not accessible"})
			continue
		}
		items = append(items, object{
			"asin": asin, "detailPageURL": a.shop.Link(asin), "itemInfo": object{"title": object{"displayValue": a.shop.ID + asin}},
			"offersV2": object{"listings": []object{listing("29.99", "New", "IN_STOCK"), listing(a.price, "New", "IN_STOCK_SCARCE"), listing("15", "New", "OUT_OF_STOCK")}},
		})
		if asin == "USED" {
			items[len(items)-1]["offersV2"] = object{"listings": []object{listing("12.5", "Used", "IN_STOCK")}}
		}
	}
	answer(w, http.StatusOK, object{"itemsResult": object{"items": items}, "errors": failures})
}

func amazonSource(version, selection, more string) string {
	return fmt.Sprintf(`
every: 1s
requests_per_second: 10
credentials: {client_id: app, client_secret: hush}
amazon: {endpoint: "API", marketplace: www.amazon.com, partner_tag: demo-20, credential_version: "%s", %s}
%s`, version, selection, more)
}

const ampleQuota = "requests_per_day: 10000000\n"

func TestAmazon(t *testing.T) {
	t.Parallel()
	for _, version := range []string{"2.1", "3.1"} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			shop := shared.Shop(t, "US")
			fake := &amazon{shop: shop, version: version, price: "24.99"}
			add(t, shared, shop, fake.serve(t), amazonSource(version, "items: [A, GONE, USED, B, C, D, E, F, G, H, ILLEGAL, J], searches: [kettle], search_pages: 3", ampleQuota))
			assert.Nil(t, shop.Shows("A", "24.99").Shipping)
			assert.Equal(t, offer.Used, shop.Shows("USED", "12.50").Condition)
			shop.Shows("FOUND", "24.99")
			shop.Shows("J", "24.99")
			rig.Eventually(t, func(t *assert.CollectT) { assert.Equal(t, int64(2), status(t, shared, shop).Rejected) })

			fake.Lock()
			assert.Equal(t, 2, fake.tokens, "a token is renewed when refused, and then kept")
			fake.ineligible = true
			fake.Unlock()
			rig.Eventually(t, func(t *assert.CollectT) { assert.True(t, status(t, shared, shop).Paused) })
		})
	}
}

func TestAmazonsTermsAreObeyedUntilTheOperatorLiftsThem(t *testing.T) {
	t.Parallel()
	shop := shared.Shop(t, "US")
	fake := &amazon{shop: shop, version: "3.1", price: "24.99"}
	address := fake.serve(t)
	reprice := func(price string) {
		fake.Lock()
		fake.price = price
		fake.Unlock()
		shop.Shows("A", price)
	}
	add(t, shared, shop, address, amazonSource("3.1", "items: [A]", ampleQuota))
	reprice("24.99")
	product := shop.Compare(t, "A").Product.ID
	rig.Call[any](t, shared, "POST /alerts", object{"product_id": fmt.Sprint(product), "target_price": "23.00", "currency": "USD", "email": shop.ID + "@example.com"})
	database := shared.Database(t)
	fired := func(t require.TestingT) (fired bool) {
		require.NoError(t, database.QueryRow(context.Background(), `SELECT fired_at IS NOT NULL FROM alerts WHERE product_id = $1`, product).Scan(&fired))
		return fired
	}
	reprice("22.00")
	time.Sleep(4 * time.Second)
	assert.False(t, fired(t))

	add(t, shared, shop, address, amazonSource("3.1", "items: [A]", ampleQuota+"policy: {max_age: 1h}"))
	polled := status(t, shared, shop).Runs
	rig.Eventually(t, func(t *assert.CollectT) { assert.Greater(t, status(t, shared, shop).Runs, polled) })
	reprice("21.00")
	shop.HasHistory("A", "21.00")
	rig.Eventually(t, func(t *assert.CollectT) { assert.True(t, fired(t)) })

	shared.Run(t, "source", "pause", shop.ID)
	clients := instance(t, shared)
	rig.Eventually(t, func(c *assert.CollectT) {
		_, err := database.Exec(t.Context(), `UPDATE listings SET seen_at = seen_at - interval '1 hour' WHERE retailer_id = $1`, shop.ID)
		require.NoError(c, errors.Join(err, clients.EraseExpired(t.Context(), 0)))
		answer := shop.Compare(c, "A")
		assert.Empty(c, answer.Offers)
		assert.Empty(c, answer.Product.Title)
	})
}

func TestAScarceQuotaGoesFirstToWhatPeopleWatchOrView(t *testing.T) {
	t.Parallel()
	shop := shared.Shop(t, "US")
	fake := &amazon{shop: shop, version: "3.1", price: "24.99"}
	var asins []string
	for i := range 40 {
		asins = append(asins, fmt.Sprint("A", 10+i))
	}
	slowly := strings.Replace(amazonSource("3.1", "items: ["+strings.Join(asins, ",")+"]", "requests_per_day: 400000"), "every: 1s", "every: 24h", 1)
	add(t, shared, shop, fake.serve(t), slowly)
	database := shared.Database(t)
	var watched int64
	rig.Eventually(t, func(c *assert.CollectT) {
		require.NoError(c, database.QueryRow(t.Context(), `SELECT product_id FROM listings WHERE retailer_id = $1 AND sku = 'A49'`, shop.ID).Scan(&watched))
		assert.Equal(c, int64(1), status(c, shared, shop).Runs)
	})
	rig.Call[any](t, shared, "POST /alerts", object{"product_id": fmt.Sprint(watched), "target_price": "1.00", "currency": "USD", "email": shop.ID + "@example.com"})
	clients := instance(t, shared)
	rig.Eventually(t, func(c *assert.CollectT) {
		product := shop.Compare(c, "A35").Product.ID
		viewed, _ := clients.Redis.Viewed(t.Context(), []int64{product})
		assert.True(c, viewed[product])
	})
	fake.Lock()
	fake.lookUps = nil
	fake.Unlock()
	shared.Run(t, "source", "run", shop.ID)
	rig.Eventually(t, func(t *assert.CollectT) {
		fake.Lock()
		defer fake.Unlock()
		require.Len(t, fake.lookUps, 4)
		assert.ElementsMatch(t, []string{"A35", "A49"}, fake.lookUps[0][:2])
	})
}
