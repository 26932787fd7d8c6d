package feeds_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/observation"
	"lowtide/shared/stores"
	"lowtide/shared/upload"
	"lowtide/tests/rig"
)

// unannounced stores a feed, and returns the event that S3 would have sent for it.
func unannounced(t *testing.T, clients *stores.Stores, shop *rig.Shop, text string) upload.Object {
	objects, err := clients.Bucket.List(t.Context(), store(t, shop, "feed.part", text))
	require.NoError(t, err)
	require.Len(t, objects, 1)
	objects[0].At = time.Now().Truncate(time.Second)
	return objects[0]
}

func uploadsOf(t *testing.T, shop *rig.Shop) []upload.Report {
	return rig.RunJSON[struct{ Data []upload.Report }](t, shared, "feed", "uploads", "--retailer", shop.ID).Data
}

func TestAnOlderUploadThatFinishesLastChangesNothingThatANewerOneSettled(t *testing.T) {
	t.Parallel()
	shop, clients := shared.Shop(t, "US"), shared.Connect(t)
	late := unannounced(t, clients, shop, catalogue("abcx"))
	late.At = late.At.Add(-time.Minute)
	shop.Push(catalogue("bcn") + "a,,LINK/a,12.00 USD\n")
	require.NoError(t, clients.Uploads().Ingest(t.Context(), late))
	assert.Equal(t, upload.Counts{New: 1, Unchanged: 3}, await(t, late.Key).Counts)
	assert.Equal(t, "12.00", *shop.Offer(t, "a").Price)
	assert.Equal(t, "abcn", listed(t, shop))
}

// A sweep looks at every retailer's folder, so this test runs alone.
func TestASweepFindsALostEventAndDoublesNothing(t *testing.T) {
	lost, announced, clients := shared.Shop(t, "US"), shared.Shop(t, "US"), shared.Connect(t)
	announced.Push(catalogue("a"))
	event, uploads := unannounced(t, clients, lost, catalogue("ab")), clients.Uploads()
	require.NoError(t, uploads.Sweep(t.Context(), time.Now().Add(-time.Hour)))
	assert.Empty(t, uploadsOf(t, lost), "its event may still come")
	for range 2 {
		require.NoError(t, uploads.Sweep(t.Context(), time.Now()))
	}
	assert.Equal(t, upload.Counts{New: 2}, await(t, event.Key).Counts)
	require.NoError(t, uploads.Ingest(t.Context(), event))
	assert.Len(t, uploadsOf(t, lost), 1)
	assert.Len(t, uploadsOf(t, announced), 1)
}

// long is a feed of more than two checkpoints, of which only every hundredth row is not rejected.
func long() string {
	var text strings.Builder
	text.WriteString(header)
	for n := range 12_000 {
		price := "oops"
		if n%100 == 0 {
			price = "5.00"
		}
		fmt.Fprintf(&text, "s%d,,,%s\n", n, price)
	}
	return text.String()
}

func isWhole(t *testing.T, report upload.Report) {
	assert.Equal(t, upload.Counts{New: 120, Rejected: 11_880}, report.Counts)
	assert.EqualValues(t, 11_880, report.Problems[0].Count)
	assert.Len(t, report.Problems[0].Rows, upload.MaxListedRows)
	assert.Equal(t, 1+11_880, strings.Count(shared.Run(t, "feed", "report", fmt.Sprint(report.ID), "--retailer", report.Retailer, "--rejected"), "\n"))
}

// topic passes on as many batches as it is told to, and answers the rest with err.
type topic struct {
	*stores.Stores
	pass, calls int
	err         error
}

func (k *topic) PublishObservations(ctx context.Context, observations []observation.Observation) error {
	if k.calls++; k.calls > k.pass {
		return k.err
	}
	return k.Kafka.PublishObservations(ctx, observations)
}

func TestTheSameEventTwiceAtOnceIsOneUpload(t *testing.T) {
	t.Parallel()
	shop, clients := shared.Shop(t, "US"), shared.Connect(t)
	event, other := unannounced(t, clients, shop, long()), make(chan error)
	go func() { other <- clients.Uploads().Ingest(t.Context(), event) }()
	require.NoError(t, errors.Join(clients.Uploads().Ingest(t.Context(), event), <-other))
	isWhole(t, await(t, event.Key))
	assert.Len(t, uploadsOf(t, shop), 1)
}

func TestAFeedTooLongForOneRunContinuesInAnother(t *testing.T) {
	t.Parallel()
	shop, clients := shared.Shop(t, "US"), shared.Connect(t)
	event, uploads, sent := unannounced(t, clients, shop, long()), clients.Uploads(), &topic{Stores: clients, pass: 3}
	uploads.Topic = sent
	nearlyOver, cancel := context.WithTimeout(t.Context(), 59*time.Second)
	defer cancel()
	require.NoError(t, uploads.Ingest(nearlyOver, event))
	assert.Equal(t, 1, sent.calls)
	isWhole(t, await(t, event.Key))
}

func TestAStalledUploadIsTakenUpAgain(t *testing.T) {
	t.Parallel()
	for name, failure := range map[string]error{"its run died": errors.New("killed"), "Kafka lost its rows": nil} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			shop, clients := shared.Shop(t, "US"), shared.Connect(t)
			event, uploads := unannounced(t, clients, shop, long()), clients.Uploads()
			uploads.Topic = &topic{Stores: clients, pass: 1, err: failure}
			require.ErrorIs(t, uploads.Ingest(t.Context(), event), failure)
			rig.Eventually(t, func(c *assert.CollectT) { assert.NotEmpty(c, listed(t, shop)) })
			_, err := shared.Database(t).Exec(t.Context(), `
				WITH aged AS (UPDATE uploads SET revive_at = now(), sent_at = sent_at - interval '1 hour' WHERE key = $1 RETURNING id)
				UPDATE upload_progress SET counted_at = NULL FROM aged WHERE upload_id = id`, event.Key)
			require.NoError(t, err)
			isWhole(t, await(t, event.Key))
		})
	}
}

func TestRoutineRowsOfALongFeedSkipThePipelineAndCountOnce(t *testing.T) {
	t.Parallel()
	shop, clients := shared.Shop(t, "US"), shared.Connect(t)
	shop.Push(long() + "a,,LINK/a,10.00\n")
	seenAt := shop.Offer(t, "a").ObservedAt
	next := strings.NewReplacer("s100,,,5.00", "s100,,LINK/b,5.50", "s200,,,5.00", "s200,Renamed,,5.00", "s7000,,,5.00", "s7000,,,50.00").Replace(long())
	event, uploads := unannounced(t, clients, shop, next+"a,,LINK/a,10.00\n"), clients.Uploads()
	event.At = event.At.Add(time.Second)
	uploads.Topic = &topic{Stores: clients, pass: 1, err: errors.New("killed")}
	require.Error(t, uploads.Ingest(t.Context(), event))
	require.NoError(t, clients.Uploads().Ingest(t.Context(), event))

	report := await(t, event.Key)
	assert.Equal(t, upload.Counts{Changed: 1, Unchanged: 119, Held: 1, Rejected: 11_880}, report.Counts)
	stored, err := clients.Postgres.Upload(t.Context(), report.ID)
	require.NoError(t, err)
	assert.EqualValues(t, 2, stored.Published, "only the renamed row and the doubtful one need the pipeline")
	shop.HasHistory("b", "5.00", "5.50")
	rig.Eventually(t, func(t *assert.CollectT) { assert.True(t, shop.Offer(t, "a").ObservedAt.After(seenAt)) })
}
