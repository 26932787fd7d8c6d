package web_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-lambda-go/events"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	apifunction "lowtide/functions/api"
	"lowtide/shared/config"
	"lowtide/tests/rig"
)

const stage = "/Prod"

// gateway serves the api function under a stage, as API Gateway does, and has another handler for the stream.
func gateway(t *testing.T, stream http.Handler) *httptest.Server {
	function := apifunction.New(connect(t, func(*config.Settings) {}))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		path, staged := strings.CutPrefix(r.URL.Path, stage)
		if !assert.True(t, staged, "%s left the stage", r.URL) {
			return
		}
		if path == "/events/products" {
			http.StripPrefix(stage, stream).ServeHTTP(w, r)
			return
		}
		body, _ := io.ReadAll(r.Body)
		event := events.APIGatewayProxyRequest{
			HTTPMethod: r.Method, Path: "/" + strings.TrimPrefix(path, "/"), MultiValueQueryStringParameters: r.URL.Query(), MultiValueHeaders: r.Header, Body: string(body),
		}
		event.RequestContext.Path, event.RequestContext.DomainName = r.URL.Path, r.Host
		payload, _ := json.Marshal(event)
		wire, err := function.Invoke(r.Context(), payload)
		var response events.APIGatewayProxyResponse
		if assert.NoError(t, err) && assert.NoError(t, json.Unmarshal(wire, &response)) {
			relay(w, &response)
		}
	}))
	t.Cleanup(server.Close)
	return server
}

func relay(w http.ResponseWriter, response *events.APIGatewayProxyResponse) {
	maps.Copy(w.Header(), response.MultiValueHeaders)
	w.WriteHeader(response.StatusCode)
	var body io.Reader = strings.NewReader(response.Body)
	if response.IsBase64Encoded {
		body = base64.NewDecoder(base64.StdEncoding, body)
	}
	_, _ = io.Copy(w, body)
}

// changesOf is the demo's stream with one retailer's changes alone, so that no other test's crowd them out.
func changesOf(t *testing.T, retailer string) http.Handler {
	address, err := url.Parse(site())
	require.NoError(t, err)
	address.RawQuery = "retailer=" + retailer
	return httputil.NewSingleHostReverseProxy(address)
}

func TestTheSiteKeepsToItsStage(t *testing.T) {
	t.Parallel()
	p := newPerson(t, gateway(t, changesOf(t, "demo-pier")).URL+stage)
	staysInside := func() {
		assert.Empty(t, read[[]string](p, p, `[...document.querySelectorAll("a, form")].map(e => e.href ?? e.action)
			.filter(link => link.startsWith(location.origin) && !link.startsWith(%s))`, p.site))
	}
	p.finds("", ".cards", "$")
	staysInside()
	p.fill("q", "laptop")
	p.press("\r")
	staysInside()
	p.follow("Laptop")
	staysInside()
	p.fill("target_price", "1")
	p.fill("email", newAddress())
	p.follow("Alert me by email")
	p.sees(".notice", "open the link")
	p.follow("Live")
	p.sees(".ticker .fresh", "demo-pier")
	p.follow("For operators")
	p.fill("secret", demo.Admin().Token)
	p.press("\r")
	p.follow("Retailers")
	staysInside()
	p.follow("Sign out")
	p.sees(".notice", "signed out")
}

func TestALiveChangeArrivesEvenAcrossAnOutage(t *testing.T) {
	t.Parallel()
	shop := demo.Shop(t, "US")
	stream := changesOf(t, shop.ID)
	sell := func(price string) { shop.Push("id,title,link,price\na,Brass Sextant,LINK/a," + price + " USD\n") }
	sell("100.00")
	var down atomic.Bool
	var refusals atomic.Int64
	server := gateway(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if down.Load() {
			refusals.Add(1)
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		stream.ServeHTTP(w, r)
	}))
	p := newPerson(t, server.URL+stage)
	p.open("/live")
	p.sees("[data-link]", "Live")
	p.audit()
	sell("145.00")
	p.sees(".ticker .fresh", "Brass Sextant")
	p.sees(".ticker .fresh", "+45.0%")

	p.excuse("Failed to load resource")
	down.Store(true)
	server.CloseClientConnections()
	p.sees("[data-link]", "Reconnecting")
	sell("100.00")
	rig.Eventually(t, func(t *assert.CollectT) { assert.Positive(t, refusals.Load()) })
	down.Store(false)
	p.sees(".ticker .fresh", "−31.0%")
}

func TestAFloodOfChangesIsCountedAndOnlyTheBiggestAreDrawn(t *testing.T) {
	t.Parallel()
	const bursts, changes = 20, 1000
	withdraw := make(chan struct{})
	server := gateway(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		for n := range bursts * changes {
			price := map[bool]int{true: 60, false: 99}[n%100 == 0]
			fmt.Fprintf(w, `data: {"kind":"price","product_id":"1","listing_id":"7","version":2,"retailer":"flood","price":"%d.00","previous_price":"100.00","currency":"USD","observed_at":"2027-01-01T00:00:00Z"}`+"\n\n", price)
			if n%changes == changes-1 {
				_ = http.NewResponseController(w).Flush()
				time.Sleep(200 * time.Millisecond)
			}
		}
		select {
		case <-withdraw:
			fmt.Fprint(w, `data: {"kind":"withdrawn","listing_id":"7","version":3,"withdraws":[2]}`+"\n\n")
			_ = http.NewResponseController(w).Flush()
		case <-r.Context().Done():
		}
		<-r.Context().Done()
	}))
	p := newPerson(t, server.URL+stage)
	p.open("/live")
	p.sees("[data-count=drops]", "20,000")
	p.sees(".ticker .fresh", "−40.0%")
	assert.LessOrEqual(t, p.count(".ticker li"), 14)
	close(withdraw)
	rig.Eventually(t, func(t *assert.CollectT) { assert.Empty(t, p.text(t, ".ticker .fresh")) })
}
