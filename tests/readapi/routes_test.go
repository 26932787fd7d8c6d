package readapi_test

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	apifunction "lowtide/functions/api"
	eventstream "lowtide/functions/event-stream"
	"lowtide/tests/rig"
)

// doors are the two ways in: `lowtide up`, and the functions behind API Gateway.
func doors(t *testing.T) map[string]door {
	clients := shared.Connect(t)
	buffered := gateway(apifunction.New(clients), "192.0.2.1", time.Minute)
	// The function ends its stream ten seconds before its time is up.
	streamed := gateway(eventstream.New(clients), "192.0.2.1", 14*time.Second)
	return map[string]door{"local": local(shared), "gateway": func(t *testing.T, request, body string, headers ...string) response {
		if strings.Contains(request, " /events/products") {
			return streamed(t, request, body, headers...)
		}
		return buffered(t, request, body, headers...)
	}}
}

func TestEveryRouteAnswersAsOpenAPISaysAtBothDoors(t *testing.T) {
	t.Parallel()
	shop, barcode := shared.Shop(t, "US"), rig.Barcode()
	shop.Push("id,title,link,price,gtin,availability\nk,Orlo Coffee Beans 500 g,LINK/k,9.00 USD," + barcode + ",in stock\nz,Zither,LINK/z,5.00 USD,,out of stock\n")
	shop.HasHistory("k", "9.00")
	finds(t, "retailer="+shop.ID, "k", "z")
	id := shop.Compare(t, "k").Product.ID
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(local(shared)(t, "GET /openapi.json", "", asAdmin()...).body))
	require.NoError(t, err)
	assert.Equal(t, "3.1.0", document.(map[string]any)["openapi"])
	schemas := jsonschema.NewCompiler()
	require.NoError(t, schemas.AddResource("urn:openapi", document))

	for name, call := range doors(t) {
		for _, c := range []struct{ route, request, body, want string }{
			{"/healthz", "GET /healthz", "", `"ok"`},
			{"/compare", "GET /compare?gtin=" + barcode, "", `"unit_price":{"price":"18.00","per":"kg"}`},
			{"/compare", "GET /compare?url=" + url.QueryEscape(shop.Link("z")), "", `"best":null`},
			{"/compare", "POST /compare", `{"products":[{"gtin":"` + barcode + `"},{"product_id":"99999999"}]}`, `]},null]}`},
			{"/products", "GET /products?name=orlo&retailer=" + shop.ID, "", "Orlo Coffee"},
			{"/products/{id}", fmt.Sprint("GET /products/", id), "", `"gtins":["` + barcode},
			{"/products/{id}/history", fmt.Sprintf("GET /products/%d/history", id), "", `"price":"9.00"`},
			{"/products/{id}/history", fmt.Sprintf("GET /products/%d/history?interval=day", id), "", `"low":"9.00"`},
			{"/products/changes", "GET /products/changes?limit=3", "", `"next_cursor":"c`},
			{"/events/products", "GET /events/products?since=2020-01-01&kind=price&kind=listed&retailer=" + shop.ID, "", `"sku":"k"`},
			{"/admin/rates/{base}/{quote}", "PUT /admin/rates/nok/sek", `{"rate":"0.97"}`, `"base":"NOK"`},
			{"/rates", "GET /rates", "", `"rate":"0.97"`},
		} {
			got := call(t, c.request, c.body, asAdmin()...)
			require.Equal(t, http.StatusOK, got.status, "%s %s: %s", name, c.request, got.body)
			assert.Contains(t, got.body, c.want, "%s %s", name, c.request)
			if _, data, isStream := strings.Cut(got.body, "\ndata: "); isStream {
				got.body, _, _ = strings.Cut(data, "\n")
			}
			escape := strings.NewReplacer("/", "~1", "{", "%7B", "}", "%7D").Replace
			schema, err := schemas.Compile(fmt.Sprintf("urn:openapi#/paths/%s/%s/responses/200/content/%s/schema",
				escape(c.route), strings.ToLower(strings.Fields(c.request)[0]), escape(got.header.Get("Content-Type"))))
			require.NoError(t, err)
			body, err := jsonschema.UnmarshalJSON(strings.NewReader(got.body))
			require.NoError(t, err)
			assert.NoError(t, schema.Validate(body), "%s %s", name, c.request)
			assert.Error(t, schema.Validate("text"))
		}
		assert.Equal(t, http.StatusNoContent, call(t, "DELETE /admin/rates/SEK/NOK", "", asAdmin()...).status)
		assert.Equal(t, http.StatusNotFound, call(t, "DELETE /admin/rates/SEK/NOK", "", asAdmin()...).status)
	}
}

func TestBadParametersAreNamed(t *testing.T) {
	t.Parallel()
	shop := shared.Shop(t, "US")
	shop.Push("id,title,link,price\na,Awl,LINK/a,9.00 USD\n")
	history := fmt.Sprintf("GET /products/%d/history?", shop.Compare(t, "a").Product.ID)
	for name, call := range doors(t) {
		for _, request := range []string{
			"GET /compare?gtin=123", "GET /compare?product_id=1,2", "GET /compare?product_id=1&product_id=2", "GET /compare?product_id=1&country=XX",
			"GET /compare?product_id=1&currency=dollars", "GET /products/1?currency=%00",
			"GET /products?limit=0", "GET /products?limit=1001", "GET /products?limit=ten", "GET /products?availability=soon", "GET /products?sort=name",
			"GET /products?min_price=cheap", "GET /products?max_price=-1", "GET /products?max_price=1e3", "GET /products?max_price=5&min_price=6",
			"GET /products?cursor=abc", "GET /products?retailer=%00", "GET /products?name=" + strings.Repeat("a", 501),
			history + "from=yesterday", history + "to=2027-13-01", history + "to=2026-01-01&from=2026-06-01", history + "interval=week", history + "cursor=x",
			"GET /products/changes?since=monday", "GET /products/changes?since=c1-1-99999999999", "GET /products/changes?limit=-1",
			"GET /events/products?since=monday", "GET /events/products?kind=rumour",
		} {
			got := call(t, request, "", asAdmin()...)
			parameter, _, _ := strings.Cut(request[strings.LastIndexAny(request, "?&")+1:], "=")
			assert.Equal(t, http.StatusBadRequest, got.status, "%s %s", name, request)
			assert.Equal(t, "application/problem+json", got.header.Get("Content-Type"))
			assert.Contains(t, got.body, `"detail":"`+parameter, "%s %s", name, request)
		}
		for _, c := range []struct{ request, body, want string }{
			{"POST /compare", `{"products":[{"gtin":"1"}]}`, "products[0]: gtin"},
			{"POST /compare", `{"products":[` + strings.Repeat(`{"product_id":"1"},`, 100) + `{}]}`, "products"},
			{"PUT /admin/rates/GBP/USD", `{"rate":"1,27"}`, "rate:"},
			{"PUT /admin/rates/GBP/gbp", `{"rate":"1"}`, "quote:"},
		} {
			got := call(t, c.request, c.body, asAdmin()...)
			assert.Equal(t, http.StatusBadRequest, got.status, c.body)
			assert.Contains(t, got.body, c.want)
		}
		assert.Contains(t, call(t, "GET /events/products", "", asAdmin("Last-Event-ID", "7")...).body, "Last-Event-ID:")
		for _, request := range []string{"GET /products/99999999", "GET /products/abc/history", "GET /events/products?product_id=99999999"} {
			assert.Equal(t, http.StatusNotFound, call(t, request, "", asAdmin()...).status, request)
		}
	}
}

func TestOddTextInASearchIsOnlyText(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"\x00", "\xff\xfe", "'", `a\' | b:*`, "+", "!&|()", "%_", strings.Repeat("ﷺ", 150), strings.Repeat("ab-12 ", 40), "1 . 2"} {
		for _, parameter := range []string{"name", "brand", "category"} {
			got := local(shared)(t, "GET /products?"+parameter+"="+url.QueryEscape(text), "", asAdmin()...)
			assert.Equal(t, http.StatusOK, got.status, "%s=%q: %s", parameter, text, got.body)
		}
	}
}

func TestDocsNeedNoOtherHost(t *testing.T) {
	t.Parallel()
	for name, call := range doors(t) {
		page := call(t, "GET /docs", "")
		links := regexp.MustCompile(`(?:src|href)="([^"]+\.(?:js|css))"`).FindAllStringSubmatch(page.body, -1)
		require.Len(t, links, 3, name)
		for _, link := range links {
			asset := call(t, "GET /"+link[1], "")
			assert.Equal(t, http.StatusOK, asset.status, link[1])
			assert.Contains(t, strings.ToLower(asset.body), "swagger")
			assert.Empty(t, asset.header.Get("RateLimit-Limit"))
		}
	}
}

func TestOtherSitesMayReadAndCachesMayRevalidate(t *testing.T) {
	t.Parallel()
	shop := shared.Shop(t, "US")
	price := 40
	for _, call := range doors(t) {
		push := func() { price++; shop.Push("id,title,link,price\na,Adze,LINK/a," + strconv.Itoa(price) + " USD\n") }
		push()
		shop.Shows("a", strconv.Itoa(price)+".00")
		request := "GET /compare?url=" + url.QueryEscape(shop.Link("a"))
		first := call(t, request, "", asAdmin("Origin", "https://app.example")...)
		assert.Equal(t, "*", first.header.Get("Access-Control-Allow-Origin"))
		assert.Contains(t, first.header.Get("Cache-Control"), "must-revalidate")
		again := call(t, request, "", asAdmin("If-None-Match", "W/"+first.header.Get("ETag"))...)
		assert.Equal(t, http.StatusNotModified, again.status)
		assert.Empty(t, again.body)
		push()
		shop.Shows("a", strconv.Itoa(price)+".00")
		assert.Equal(t, http.StatusOK, call(t, request, "", asAdmin("If-None-Match", first.header.Get("ETag"))...).status)

		for _, path := range []string{"/compare", "/events/products"} {
			assert.Contains(t, call(t, "OPTIONS "+path, "").header.Get("Access-Control-Allow-Headers"), "Last-Event-ID")
		}
		assert.Empty(t, call(t, "GET /admin/retailers", "", asAdmin()...).header.Get("Access-Control-Allow-Origin"))
	}
}
