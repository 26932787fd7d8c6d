package sources_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/api"
	"lowtide/shared/client"
	"lowtide/shared/offer"
	"lowtide/shared/source"
	"lowtide/tests/rig"
)

const plainPartner = `
every: 1s
timeout: 2s
requests_per_second: 20
partner: {url: "API", fields: {sku: id, url: link, title: name, price: price}}`

func oneItem(shop *rig.Shop, price string) []object {
	return []object{{"id": "a", "name": "Anvil", "link": shop.Link("a"), "price": price}}
}

func TestFailingRetailersGoStaleAloneAndRecover(t *testing.T) {
	t.Parallel()
	lowtide := rig.Own(t, allowLoopback)
	hanging, erring, healthy := lowtide.Shop(t, "US"), lowtide.Shop(t, "US"), lowtide.Shop(t, "US")
	var broken atomic.Bool
	var healthyPolls, pollsDuringAHang atomic.Int32
	for _, shop := range []*rig.Shop{hanging, erring, healthy} {
		add(t, lowtide, shop, serve(t, func(w http.ResponseWriter, r *http.Request) {
			switch {
			case shop == healthy:
				answer(w, http.StatusOK, oneItem(shop, fmt.Sprint(100+healthyPolls.Add(1)%2)))
			case !broken.Load():
				answer(w, http.StatusOK, oneItem(shop, "10.00"))
			case shop == erring:
				answer(w, http.StatusInternalServerError, nil)
			default:
				before := healthyPolls.Load()
				<-r.Context().Done()
				pollsDuringAHang.Add(healthyPolls.Load() - before)
			}
		}), plainPartner)
	}
	areStale := func(want bool) func(*assert.CollectT) {
		return func(t *assert.CollectT) {
			assert.Equal(t, []bool{want, want, false}, []bool{hanging.Offer(t, "a").Stale, erring.Offer(t, "a").Stale, healthy.Offer(t, "a").Stale})
		}
	}
	rig.Eventually(t, areStale(false))
	broken.Store(true)
	rig.Eventually(t, areStale(true))
	rig.Eventually(t, func(t *assert.CollectT) {
		assert.GreaterOrEqual(t, pollsDuringAHang.Load(), int32(3))
		assert.Contains(t, status(t, lowtide, erring).LastError, "500")
		assert.Contains(t, status(t, lowtide, hanging).LastError, "did not answer within 2s")
	})

	require.NoError(t, lowtide.Stop(syscall.SIGINT))
	lowtide.Start(t)
	assert.True(t, hanging.Offer(t, "a").Stale && erring.Offer(t, "a").Stale)
	broken.Store(false)
	rig.Eventually(t, areStale(false))
	erring.HasHistory("a", "10.00")
}

// The definition is the manual's own, so the manual cannot go out of date.
func TestTheManualsExampleConnectsAFourthShape(t *testing.T) {
	t.Parallel()
	manual, err := os.ReadFile(filepath.Join(rig.Root, "docs", "sources.md"))
	require.NoError(t, err)
	blocks := regexp.MustCompile("(?s)```(?:json|yaml)\n(.*?)```").FindAllStringSubmatch(string(manual), 2)
	shop := shared.Shop(t, "DE")
	payload := strings.ReplaceAll(blocks[0][1], "https://acme.example/p/", shop.Link(""))
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("X-Api-Key") != "s3cret-key":
			answer(w, http.StatusUnauthorized, object{"message": "bad key " + r.Header.Get("X-Api-Key")})
		case r.FormValue("page") == "1":
			_, _ = w.Write([]byte(payload))
		default:
			answer(w, http.StatusNotFound, nil)
		}
	})
	example := strings.NewReplacer("id: acme-api\n", "", "retailer: acme\n", "", "https://api.acme.example", "API").Replace(blocks[1][1])

	_, complaint, err := shared.Try("source", "test", definition(t, shop, address, strings.ReplaceAll(example, "${ACME_KEY}", "wrong-key")))
	require.Error(t, err)
	assert.Contains(t, complaint, "401 Unauthorized: bad key [secret]")

	example = strings.ReplaceAll(example, "${ACME_KEY}", "s3cret-key")
	sample := rig.RunJSON[source.Sample](t, shared, "source", "test", definition(t, shop, address, example))
	require.Len(t, sample.Offers, 1)
	assert.NotContains(t, shared.Run(t, "source", "list"), shop.ID, "a test stores nothing")

	add(t, shared, shop, address, example)
	o := shop.Shows("kettle", "44.99")
	assert.Equal(t, []any{"K-17", "4.95", offer.InStock, "04006381333931"}, []any{o.SKU, *o.Shipping, o.Availability, o.GTIN})
	rig.Eventually(t, func(t *assert.CollectT) { assert.Positive(t, status(t, shared, shop).Runs) })
	assert.Empty(t, status(t, shared, shop).LastError)
	assert.Len(t, rig.RunJSON[source.Sample](t, shared, "source", "test", shop.ID).Offers, 1)
	assert.NotContains(t, shared.Run(t, "source", "list", "--json"), "s3cret-key")
	var stored string
	require.NoError(t, shared.Database(t).QueryRow(t.Context(), `SELECT s::text FROM sources s WHERE id = $1`, shop.ID).Scan(&stored))
	assert.NotContains(t, stored, "s3cret-key")
}

func TestLinksAreFollowedOnTheAPIsOwnSiteOnly(t *testing.T) {
	t.Parallel()
	shop := shared.Shop(t, "US")
	var strayed atomic.Bool
	elsewhere := serve(t, func(http.ResponseWriter, *http.Request) { strayed.Store(true) })
	add(t, shared, shop, serve(t, func(w http.ResponseWriter, r *http.Request) {
		next := map[string]string{"/": "/two?key=k3y", "/two": "/three", "/three": elsewhere}[r.URL.Path]
		w.Header().Set("Link", "<"+next+`>; rel="next"`)
		if r.FormValue("key") == "k3y" {
			answer(w, http.StatusOK, []object{{"link": shop.Link(r.URL.Path[1:]), "price": 5}, {"link": shop.Link("bad"), "price": -1}})
		}
	}), `
requests_per_second: 20
credentials: {token: k3y}
partner: {url: "API/", auth: {type: query, name: key}, paging: {type: link}, fields: {url: link, price: price}}`)
	shop.Shows("two", "5.00")
	rig.Eventually(t, func(t *assert.CollectT) { assert.Contains(t, status(t, shared, shop).LastError, "another site") })
	assert.Equal(t, int64(2), status(t, shared, shop).Rejected)
	assert.False(t, strayed.Load())
}

func TestASourceIsPausedResumedAndRunNow(t *testing.T) {
	t.Parallel()
	shop := shared.Shop(t, "US")
	var polls atomic.Int32
	add(t, shared, shop, serve(t, func(w http.ResponseWriter, _ *http.Request) {
		answer(w, http.StatusOK, oneItem(shop, fmt.Sprint(100+polls.Add(1))))
	}), strings.Replace(plainPartner, "every: 1s", "every: 24h", 1))
	shop.Shows("a", "101.00")
	shared.Run(t, "source", "run", shop.ID)
	shop.Shows("a", "102.00")
	rig.Eventually(t, func(t *assert.CollectT) { assert.Equal(t, int64(2), status(t, shared, shop).Runs) })
	shared.Run(t, "source", "pause", shop.ID)
	_, complaint, _ := shared.Try("source", "run", shop.ID)
	assert.Contains(t, complaint, "is paused")
	shared.Run(t, "source", "resume", shop.ID)
	shop.Shows("a", "103.00")
}

func TestARetailerPushesOffersWithItsKey(t *testing.T) {
	t.Parallel()
	shop, other := shared.Shop(t, "US"), shared.Shop(t, "US")
	key := regexp.MustCompile(`\S{30,}`).FindString(shared.Run(t, "key", "add", "--retailer", shop.ID))
	own := client.Client{URL: shared.Env["LOWTIDE_URL"], Token: key}
	body := object{"offers": []any{
		object{"sku": "a", "url": shop.Link("a"), "title": "Anvil", "price": "10.00", "retailer_id": other.ID},
		object{"sku": "b", "price": "-1"},
		"nonsense",
		object{"sku": "a", "price": 9.5},
		object{"sku": "a", "availability": "out_of_stock"},
	}}
	receipts, err := client.Call[api.List[source.Receipt]](t.Context(), own, "POST /retailers/"+shop.ID+"/offers", body)
	require.NoError(t, err)
	var results []string
	for _, receipt := range receipts.Data {
		results = append(results, receipt.Status+" "+receipt.Code)
	}
	assert.Equal(t, []string{"accepted ", "rejected price_not_positive", "rejected malformed", "accepted ", "accepted "}, results)
	o := shop.Shows("a", "9.50")
	assert.Equal(t, []any{shop.ID, "Anvil", offer.OutOfStock}, []any{o.Retailer, o.Title, o.Availability})

	_, err = client.Call[any](t.Context(), own, "POST /retailers/"+other.ID+"/offers", body)
	assert.True(t, client.HasStatus(err, http.StatusForbidden), err)
}
