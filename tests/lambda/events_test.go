//go:build real

package lambda_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"testing"
	"time"

	"github.com/aws/aws-lambda-go/cfn"
	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/awsauth"
	"lowtide/shared/compare"
	"lowtide/shared/history"
	"lowtide/shared/kafka"
	"lowtide/shared/status"
)

const (
	kettle  = "https://acme.example/p/kettle"
	barcode = "4000000000013"
)

func (a *account) makesBothSchemas(t *testing.T) {
	answers := make(chan cfn.Response, 1)
	var event cfn.Event
	require.NoError(t, json.Unmarshal(sample(t, "migrate.json"), &event))
	event.ResponseURL = serve(t, func(_ http.ResponseWriter, r *http.Request) {
		var response cfn.Response
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&response))
		answers <- response
	})
	migrated := a.finds(t, `SELECT FROM pg_tables WHERE tablename = 'listings'`)
	deploy := func(kind cfn.RequestType) cfn.Response {
		event.RequestType = kind
		a.function(t, "migrate").invoke(t, encode(t, event))
		require.Len(t, answers, 1, "CloudFormation was not answered")
		return <-answers
	}
	require.False(t, migrated())

	// A migration that fails must fail the deployment.
	_, err := a.sql.Exec(t.Context(), `CREATE TABLE retailers ()`)
	require.NoError(t, err)
	failed := deploy(cfn.RequestCreate)
	assert.Equal(t, cfn.StatusFailed, failed.Status)
	assert.Contains(t, failed.Reason, "already exists")
	_, err = a.sql.Exec(t.Context(), `DROP TABLE retailers`)
	require.NoError(t, err)

	for _, kind := range []cfn.RequestType{cfn.RequestCreate, cfn.RequestUpdate, cfn.RequestDelete} {
		answer := deploy(kind)
		require.Equal(t, cfn.StatusSuccess, answer.Status, answer.Reason)
		assert.Equal(t, failed.PhysicalResourceID, answer.PhysicalResourceID)
		event.PhysicalResourceID = answer.PhysicalResourceID
		assert.True(t, migrated())
		assert.True(t, a.finds(t, `SELECT WHERE has_table_privilege('lowtide_browser', 'crawl_pages', 'INSERT')`)())
		assert.Zero(t, a.historyLength(t))
	}
}

func (a *account) setsARestoredDatabaseApart(t *testing.T) {
	var event cfn.Event
	require.NoError(t, json.Unmarshal(sample(t, "migrate.json"), &event))
	event.RequestType, event.ResponseURL = cfn.RequestUpdate, serve(t, func(http.ResponseWriter, *http.Request) {})
	deploy := func(from, to string) (cache string, listing int64) {
		event.OldResourceProperties, event.ResourceProperties = object{"RestoredFrom": from}, object{"RestoredFrom": to}
		a.function(t, "migrate").invoke(t, encode(t, event))
		require.NoError(t, a.sql.QueryRow(t.Context(), `SELECT id::text, (SELECT last_value FROM listings_id_seq) FROM deployment`).Scan(&cache, &listing))
		return cache, listing
	}
	cache, listing := deploy("", "")
	restoredCache, restoredListing := deploy("", "monday")
	assert.NotEqual(t, cache, restoredCache)
	assert.Greater(t, restoredListing, listing+1e9)
	laterCache, laterListing := deploy("monday", "monday")
	assert.Equal(t, []any{restoredCache, restoredListing}, []any{laterCache, laterListing})

	a.observe(t, object{"retailer_id": "acme", "product_url": "https://acme.example/p/sieve", "price": "7.00"})
	assert.Contains(t, a.call(t, fmt.Sprint("GET /products/", restoredListing+1), nil), fmt.Sprint(restoredListing+1))
}

func (a *account) historyLength(t *testing.T) int {
	found, err := a.ClickHouse.HistoryAfter(t.Context(), []int64{1}, history.Position{}, time.Now(), 10)
	require.NoError(t, err)
	return len(found)
}

func (a *account) publishesAFeed(t *testing.T) {
	a.call(t, "POST /admin/retailers", object{"id": "acme", "country": "US"})
	require.NoError(t, a.Bucket.Put(t.Context(), "incoming/acme/winter feed.csv", "text/csv", sample(t, "feed-ingest.csv")))
	a.function(t, "feed-ingest").causes(t, a.published(t, "Glass Kettle"))
}

func (a *account) appliesAPrice(t *testing.T) {
	a.function(t, "price-pipeline").causes(t, a.finds(t, `SELECT FROM listings WHERE id = 1 AND price = 3900`))
	assert.Len(t, a.records(t, kafka.PriceChanges), 1)
}

func (a *account) compares(t *testing.T) {
	var response events.APIGatewayProxyResponse
	var answer compare.Answer
	require.NoError(t, json.Unmarshal(a.function(t, "api").invoke(t, sample(t, "api.json")), &response))
	require.NoError(t, json.Unmarshal([]byte(response.Body), &answer))
	require.Len(t, answer.Offers, 1, response.Body)
	assert.Equal(t, new("39.00"), answer.Offers[0].Price)

	var report status.Report
	require.NoError(t, json.Unmarshal([]byte(a.call(t, "GET /admin/status", nil)), &report))
	assert.Empty(t, report.Problems, "it reaches every store")

	var lent awsauth.S3Credentials
	require.NoError(t, json.Unmarshal([]byte(a.call(t, "POST /retailers/acme/s3-credentials", nil)), &lent))
	assert.NotEmpty(t, lent.SessionToken)
	assert.WithinDuration(t, time.Now().Add(time.Hour), lent.Expiration, 5*time.Minute)
}

func (a *account) streamsAChange(t *testing.T) {
	stream, event := a.function(t, "event-stream", briefly), sample(t, "event-stream.json")
	for cents, deadline := 0, time.Now().Add(time.Minute); time.Now().Before(deadline); {
		var answer []byte
		ended := make(chan error, 1)
		go func() { var err error; answer, err = stream.try(t.Context(), event); ended <- err }()
		for ; len(ended) == 0; time.Sleep(300 * time.Millisecond) {
			cents++
			a.observe(t, object{"retailer_id": "acme", "product_url": kettle, "price": fmt.Sprintf("39.%02d", cents%100)})
		}
		require.NoError(t, <-ended, stream.log())
		head, body, streamed := bytes.Cut(answer, make([]byte, 8))
		require.True(t, streamed, "%q is not in API Gateway's streaming format", answer)
		assert.Contains(t, string(head), "text/event-stream")
		if bytes.Contains(body, []byte(`"price":"39.`)) {
			return
		}
	}
	assert.Fail(t, "no change was streamed", stream.log())
}

func (a *account) storesHistory(t *testing.T) {
	writer := a.function(t, "history-writer")
	writer.causes(t, func() bool { return a.historyLength(t) == 1 })

	a.clickHousePassword.Store("rotated")
	_, err := secretsmanager.NewFromConfig(a.Account).PutSecretValue(t.Context(), &secretsmanager.PutSecretValueInput{
		SecretId: new(a.values["CLICKHOUSE_LOGIN_ARN"]), SecretString: new(loginSecret("rotated")),
	})
	require.NoError(t, err)
	event := sample(t, "history-writer.json")
	assert.EventuallyWithT(t, func(c *assert.CollectT) {
		_, err := writer.try(t.Context(), event)
		assert.NoError(c, err)
	}, time.Minute, 200*time.Millisecond, "a running function takes up a rotated password")
	assert.Equal(t, 1, a.historyLength(t))
}

func (a *account) marksAnAlertDue(t *testing.T) {
	a.call(t, "POST /alerts", object{"product_id": "1", "target_price": "36.00", "currency": "USD", "email": "shopper@example.com"})
	a.observe(t, object{"retailer_id": "acme", "product_url": kettle, "price": "35.00", "title": "Glass Kettle", "gtin": barcode})
	_, err := a.sql.Exec(t.Context(), `DELETE FROM due_products`)
	require.NoError(t, err)
	a.function(t, "alert-checker").causes(t, a.finds(t, `SELECT FROM due_products WHERE product_id = 1`))
}

func (a *account) withdrawsAnOutlier(t *testing.T) {
	// The kettle's drop from 39 to 35 took it below half of these.
	for _, price := range []string{"74", "75", "76"} {
		a.call(t, "POST /admin/retailers", object{"id": "at-" + price, "country": "US"})
		a.observe(t, object{"retailer_id": "at-" + price, "product_url": "https://at-" + price + ".example/k", "price": price, "title": "Glass Kettle", "gtin": barcode})
	}
	a.function(t, "anomaly-detector").causes(t, a.finds(t, `SELECT FROM price_reviews WHERE listing_id = 1 AND price = 3500`))
}

// fromMoto returns all that moto holds.
func (a *account) fromMoto(t *testing.T) string {
	response, err := http.Get(a.moto + "/moto-api/data.json")
	require.NoError(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return string(text)
}
