package local

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/aws/aws-lambda-go/events"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide"
	apifunction "lowtide/functions/api"
	"lowtide/functions/trigger"
	"lowtide/infra/local/sam"
	"lowtide/shared/api"
	"lowtide/shared/compare"
	"lowtide/shared/config"
	"lowtide/shared/history"
	"lowtide/shared/stores"
	"lowtide/tests/rig"
)

func TestTheTemplateTheCodeAndTheSamplesNameTheSameFunctions(t *testing.T) {
	functions, err := sam.Functions(lowtide.Template)
	require.NoError(t, err)
	var names []string
	for _, f := range functions {
		names = append(names, f.Name)
		assert.NotEmpty(t, f.Triggers, f.Name)
		assert.Positive(t, f.Timeout, f.Name)
		assert.FileExists(t, filepath.Join(rig.Root, "functions", f.Name, "bootstrap", "main.go"))
		assert.FileExists(t, filepath.Join(rig.Root, "events", f.Name+".json"))
	}
	assert.ElementsMatch(t, names, slices.Concat(slices.Collect(maps.Keys(new(cloud).handlers())), slices.Collect(maps.Keys(routes))))
}

// The samples are written from AWS's documentation, so they check the handlers apart from the local triggers.
func TestTheSamplesTellOneStory(t *testing.T) {
	running, handlers := rig.Own(t), new(cloud).handlers()
	for name, value := range running.Env {
		t.Setenv(name, value)
	}
	settings, err := config.Load()
	require.NoError(t, err)
	clients, err := stores.Open(t.Context(), settings)
	require.NoError(t, err)
	defer clients.Close()
	sample := func(name string) []byte {
		content, err := os.ReadFile(filepath.Join(rig.Root, "events", name))
		require.NoError(t, err)
		return content
	}
	invoke := func(t require.TestingT, function trigger.Function, name string) []byte {
		ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
		defer cancel()
		answer, err := function(clients).Invoke(ctx, sample(name+".json"))
		require.NoError(t, err, name)
		return answer
	}
	hasPrice := func(price string) {
		rig.Eventually(t, func(t *assert.CollectT) {
			var response events.APIGatewayProxyResponse
			var answer compare.Answer
			require.NoError(t, json.Unmarshal(invoke(t, apifunction.New, "api"), &response))
			require.NoError(t, json.Unmarshal([]byte(response.Body), &answer))
			require.Len(t, answer.Offers, 1, response.Body)
			assert.Equal(t, price, *answer.Offers[0].Price)
		})
	}

	running.Run(t, "retailer", "add", "acme", "--country", "US")
	// While the file is open, `lowtide up` leaves it alone, so only the sample announces it.
	file, err := os.Create(filepath.Join(running.Data, "s3", "incoming", "acme", "winter feed.csv"))
	require.NoError(t, err)
	defer file.Close()
	_, err = file.Write(sample("feed-ingest.csv"))
	require.NoError(t, err)
	invoke(t, handlers["feed-ingest"], "feed-ingest")
	hasPrice("45.00")
	invoke(t, handlers["price-pipeline"], "price-pipeline")
	hasPrice("39.00")
	for _, name := range []string{"history-writer", "history-writer", "anomaly-detector", "alert-checker"} {
		invoke(t, handlers[name], name)
	}
	rig.Eventually(t, func(t *assert.CollectT) {
		var prices []string
		for _, point := range rig.Call[api.List[history.Point]](t, running, "GET /products/1/history", nil).Data {
			prices = append(prices, *point.Price)
		}
		assert.Equal(t, []string{"45.00", "39.00", "35.00"}, prices)
	})
}
