//go:build real

package lambda_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/sesv2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/kafka"
	"lowtide/shared/upload"
)

func (a *account) mailsTheAlert(t *testing.T) {
	_, err := sesv2.NewFromConfig(a.Account).CreateEmailIdentity(t.Context(), &sesv2.CreateEmailIdentityInput{EmailIdentity: new("prices.example")})
	require.NoError(t, err)
	// It starts no mail that it might lack the time to finish.
	notifier := a.function(t, "notifier", "AWS_LAMBDA_FUNCTION_TIMEOUT=22")
	notifier.causes(t, func() bool { return strings.Contains(a.fromMoto(t), "shopper@example.com") })
}

func (a *account) indexesAProduct(t *testing.T) {
	a.function(t, "search-indexer").causes(t, a.finds(t, `SELECT FROM search_products`))
}

func (a *account) sendsOnWhatWasLeft(t *testing.T) {
	sent := len(a.records(t, kafka.PriceChanges))
	_, err := a.sql.Exec(t.Context(), `UPDATE change_log SET unpublished = true, unevicted = '{1}' WHERE id = 1`)
	require.NoError(t, err)
	a.function(t, "relay").causes(t, a.finds(t, `SELECT FROM change_log WHERE id = 1 AND NOT unpublished AND unevicted IS NULL`))
	assert.Greater(t, len(a.records(t, kafka.PriceChanges)), sent)
}

func (a *account) fetchesRates(t *testing.T) {
	bank := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<Envelope><Cube><Cube time="2026-12-30"><Cube currency="USD" rate="1.25"/></Cube></Cube></Envelope>`)
	})
	a.function(t, "housekeeper", "LOWTIDE_RATES_URL="+bank).causes(t, a.finds(t, `SELECT FROM rates WHERE quote = 'USD' AND rate = 1.25`))
}

// guarded serves a text to those who have the token.
func guarded(t *testing.T, token, text string) string {
	return serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+token {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		fmt.Fprint(w, text)
	})
}

func (a *account) startsAFetch(t *testing.T) {
	address := guarded(t, "feed-token", "id,title,link,price\nT1,Teapot,https://acme.example/p/teapot,20.00 USD\n")
	a.call(t, "PATCH /retailers/acme/feeds/daily", upload.Settings{Fetch: &upload.Source{URL: address, Token: "feed-token"}})
	under := func(prefix string) []upload.Object {
		objects, err := a.Bucket.List(t.Context(), upload.Incoming+prefix)
		require.NoError(t, err)
		return objects
	}
	a.function(t, "feed-keeper").causes(t, func() bool { return len(under("_errands/fetch")) > 0 })

	// The errand is for feed-ingest, which reads the token from Secrets Manager.
	a.function(t, "feed-ingest").invoke(t, encode(t, object{"detail": object{"object": object{"key": under("_errands/fetch")[0].Key}}}))
	assert.Len(t, under("acme/daily/"), 1)
	a.call(t, "DELETE /retailers/acme/feeds/daily", nil)
	kept, err := a.Secrets.Get(t.Context(), "feeds/acme/daily")
	require.NoError(t, err)
	assert.Empty(t, kept)
}

func (a *account) pollsASource(t *testing.T) {
	address := guarded(t, "partner-token", `{"items": [{"sku": "J1", "name": "Milk Jug", "link": "https://acme.example/p/jug", "price": "12.00"}]}`)
	a.call(t, "POST /admin/sources", object{
		"id": "acme-api", "retailer": "acme", "credentials": object{"token": "partner-token"},
		"partner": object{"url": address, "auth": object{"type": "bearer"}, "items": "items", "fields": object{"sku": "sku", "title": "name", "url": "link", "price": "price"}},
	})
	a.function(t, "connector-fetch").causes(t, a.published(t, "Milk Jug"))
}
