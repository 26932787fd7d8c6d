//go:build real

package lambda_test

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-lambda-go/events"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"lowtide/functions/trigger"
	"lowtide/shared/kafka"
)

type object = map[string]any

func encode(t *testing.T, value any) []byte {
	encoded, err := json.Marshal(value)
	require.NoError(t, err)
	return encoded
}

// call has the api function answer a request of the admin's, which must succeed.
func (a *account) call(t *testing.T, request string, body any) string {
	t.Helper()
	method, path, _ := strings.Cut(request, " ")
	event := events.APIGatewayProxyRequest{HTTPMethod: method, Path: path, MultiValueHeaders: http.Header{
		"Authorization": {"Bearer " + adminToken}, "Content-Type": {"application/json"},
	}}
	if body != nil {
		event.Body, event.IsBase64Encoded = base64.StdEncoding.EncodeToString(encode(t, body)), true
	}
	api := a.function(t, "api")
	var response events.APIGatewayProxyResponse
	require.NoError(t, json.Unmarshal(api.invoke(t, encode(t, event)), &response))
	require.Less(t, response.StatusCode, http.StatusMultipleChoices, "%s\n%s", response.Body, api.log())
	return response.Body
}

// observe has the price-pipeline function apply a price of today's.
func (a *account) observe(t *testing.T, event object) {
	event["currency"], event["scraped_at"] = "USD", time.Now()
	a.function(t, "price-pipeline").invoke(t, encode(t, trigger.KafkaEvent{Records: map[string][]trigger.KafkaRecord{
		kafka.RawPriceEvents + "-0": {{Topic: kafka.RawPriceEvents, Timestamp: time.Now().UnixMilli(), Value: encode(t, event)}},
	}}))
}

// finds is a check that a query has a row.
func (a *account) finds(t *testing.T, query string) func() bool {
	return func() (found bool) {
		require.NoError(t, a.sql.QueryRow(t.Context(), "SELECT EXISTS ("+query+")").Scan(&found))
		return found
	}
}

// records returns the values in a topic.
func (a *account) records(t *testing.T, topic string) (values []string) {
	client, err := kgo.NewClient(kgo.SeedBrokers(a.Settings.KafkaBrokers...), kgo.ConsumeTopics(topic))
	require.NoError(t, err)
	defer client.Close()
	ends, err := kadm.NewClient(client).ListEndOffsets(t.Context(), topic)
	require.NoError(t, err)
	total := 0
	ends.Each(func(end kadm.ListedOffset) { total += int(end.Offset) })
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for len(values) < total {
		fetches := client.PollFetches(ctx)
		require.NoError(t, fetches.Err())
		fetches.EachRecord(func(r *kgo.Record) { values = append(values, string(r.Value)) })
	}
	return values
}

// published is a check that raw-price-events has a record with some text in it.
func (a *account) published(t *testing.T, text string) func() bool {
	return func() bool {
		return slices.ContainsFunc(a.records(t, kafka.RawPriceEvents), func(value string) bool { return strings.Contains(value, text) })
	}
}
