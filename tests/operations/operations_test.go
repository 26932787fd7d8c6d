package operations_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/api"
	"lowtide/shared/client"
	"lowtide/shared/crawl"
	"lowtide/shared/kafka"
	"lowtide/shared/replay"
	"lowtide/shared/status"
	"lowtide/shared/upload"
	"lowtide/tests/rig"
)

// These tests look at the whole of one Lowtide, so they take turns.
var shared = &rig.Lowtide{Settings: []string{"LOWTIDE_ALLOW_NETWORKS=127.0.0.1/32", "LOWTIDE_ALERT_WINDOW=1s"}}

func TestMain(m *testing.M) { rig.Main(m, shared) }

// caughtUp waits until every group has read all there is.
func caughtUp(t *testing.T) (report status.Report) {
	rig.Eventually(t, func(t *assert.CollectT) {
		report = rig.Call[status.Report](t, shared, "GET /admin/status", nil)
		require.Len(t, report.Consumers, len(kafka.Groups), report.Problems)
		require.NotNil(t, report.DeadLetters, report.Problems)
		require.NotNil(t, report.Reviews, report.Problems)
		for _, consumer := range report.Consumers {
			assert.Zero(t, consumer.LagRecords, consumer.Group)
		}
	})
	return report
}

func TestStatusShowsWhatNeedsAttention(t *testing.T) {
	before := caughtUp(t)
	shop, now := shared.Shop(t, "US"), time.Now()
	shop.Send(shop.Event("lamp", "40.00", now.Add(-time.Hour), nil), shop.Event("lamp", "4.00", now, nil), "not JSON")
	gone := httptest.NewServer(http.NotFoundHandler())
	defer gone.Close()
	rig.Call[any](t, shared, "PATCH /retailers/"+shop.ID+"/feeds/daily", upload.Settings{Fetch: &upload.Source{URL: gone.URL}})

	rig.Eventually(t, func(t *assert.CollectT) {
		report := rig.RunJSON[status.Report](t, shared, "status")
		require.Len(t, report.FailingSources, 1)
		assert.Equal(t, shop.ID, report.FailingSources[0].Retailer)
		assert.Contains(t, report.FailingSources[0].Reason, "404")
		require.NotNil(t, report.Throughput, report.Problems)
		require.NotNil(t, report.Reviews, report.Problems)
		assert.Equal(t, new(*before.DeadLetters+1), report.DeadLetters)
		assert.Equal(t, before.Reviews.Prices+1, report.Reviews.Prices)
		assert.Positive(t, report.Throughput.EventsPerSecond)
		assert.Positive(t, report.Throughput.ChangesPerSecond)
		assert.Len(t, report.Stores, 5)
		assert.False(t, slices.ContainsFunc(report.Stores, func(s status.Store) bool { return !s.Reachable }), report.Problems)
	})
	assert.Contains(t, shared.Run(t, "status"), "1 source is failing")
	_, _, err := shared.Try("status", "--check")
	require.Error(t, err)

	rig.Call[any](t, shared, "DELETE /retailers/"+shop.ID+"/feeds/daily", nil)
	shared.Run(t, "dlq", "discard")
	assert.Contains(t, shared.Run(t, "status", "--check"), "All is well.")
}

func TestStatusTellsADriftedScraperFromARefusedOne(t *testing.T) {
	scrape := func(robots string) string {
		shop := shared.Shop(t, "US")
		site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprint(w, map[string]string{"/robots.txt": robots, "/all": "<html><body><h1>Our new look</h1></body></html>"}[r.URL.Path])
		}))
		t.Cleanup(site.Close)
		rig.Call[any](t, shared, "POST /admin/shops", crawl.Definition{
			Retailer: shop.ID, Terms: crawl.Terms{AllowCrawling: true, Basis: "our own site"}, Categories: []string{site.URL + "/all"}, Browser: crawl.Never,
		})
		t.Cleanup(func() { shared.Run(t, "scrape", "remove", shop.ID) })
		return shop.ID
	}
	drifted, refused := scrape(""), scrape("User-agent: *\nDisallow: /\n")
	rig.Eventually(t, func(t *assert.CollectT) {
		report := rig.Call[status.Report](t, shared, "GET /admin/status", nil)
		require.Len(t, report.DriftingScrapers, 1)
		require.Len(t, report.FailingSources, 1)
		assert.Equal(t, []string{drifted, refused}, []string{report.DriftingScrapers[0].Retailer, report.FailingSources[0].Retailer})
	})
}

func TestReplayingEveryGroupDoublesNothing(t *testing.T) {
	shop, now := shared.Shop(t, "US"), time.Now()
	shop.Push("id,title,price,link\nm1,Mug,10.00,LINK/mug\n")
	report := shop.Push("id,title,price,link\nm1,Mug,11.00,LINK/mug\n")
	for i, price := range []string{"100.00", "90.00", "100.00", "80.00"} {
		shop.Send(shop.Event("kettle", price, now.Add(time.Duration(i-10)*time.Minute), nil))
	}
	rig.Call[any](t, shared, "POST /alerts", map[string]any{
		"product_id": fmt.Sprint(shop.Compare(t, "kettle").Product.ID), "target_price": "85.00", "currency": "USD", "email": "shopper@example.com",
	})
	shop.Send(shop.Event("kettle", "8.00", now, nil), "not JSON either")
	for _, review := range rig.Call[api.List[struct{ ID string }]](t, shared, "GET /admin/reviews?kind=price", nil).Data {
		rig.Call[any](t, shared, "POST /admin/reviews/"+review.ID+"/reject", nil)
	}
	shop.Send(shop.Event("mug", "1000.00", time.Now(), nil))
	mails := func() int { found, _ := filepath.Glob(filepath.Join(shared.Data, "mail", "*.eml")); return len(found) }
	rig.Eventually(t, func(t *assert.CollectT) { assert.Equal(t, 1, mails()) })
	changes := func() int {
		return len(rig.Call[api.List[any]](t, shared, "GET /products/changes?limit=1000", nil).Data)
	}
	before, changesBefore := caughtUp(t), changes()

	for group := range kafka.Groups {
		done := rig.RunJSON[replay.Replay](t, shared, "replay", "--since", "1d", "--group", group)
		assert.Positive(t, *done.Records, group)
	}

	after := caughtUp(t)
	assert.Equal(t, before.DeadLetters, after.DeadLetters)
	assert.Equal(t, before.Reviews, after.Reviews)
	assert.Equal(t, changesBefore, changes())
	assert.Equal(t, report, rig.Call[upload.Report](t, shared, fmt.Sprintf("GET /retailers/%s/uploads/%d", shop.ID, report.ID), nil))
	assert.False(t, shop.Shows("kettle", "80.00").UnderReview)
	shop.Send(shop.Event("kettle", "79.00", time.Now(), nil))
	shop.HasHistory("kettle", "100.00", "90.00", "100.00", "80.00", "79.00")
	assert.Equal(t, 1, mails())
	shared.Run(t, "dlq", "discard")
}

func TestAReplayRestoresLostHistory(t *testing.T) {
	shop := shared.Shop(t, "US")
	shop.Send(shop.Event("desk", "200.00", time.Now(), nil))
	shop.HasHistory("desk", "200.00")
	since := time.Now().Format(time.RFC3339Nano)
	shop.Send(shop.Event("desk", "190.00", time.Now(), nil))
	shop.HasHistory("desk", "200.00", "190.00")
	caughtUp(t)
	require.NoError(t, shared.History(t).Exec(t.Context(), "TRUNCATE TABLE price_history"))
	shop.HasHistory("desk")

	shared.Run(t, "replay", "--since", since, "--group", "history-writer")

	shop.HasHistory("desk", "190.00")
}

func TestAReplayThatCannotBeDoneIsRefused(t *testing.T) {
	for complaint, args := range map[string][]string{
		"the groups are alert-checker": {"--since", "1h", "--group", "pipeline"},
		"is in the future":             {"--since", "2999-01-01"},
		"neither a length":             {"--since", "01/02/2027"},
	} {
		_, stderr, err := shared.Try(append([]string{"replay"}, args...)...)
		require.Error(t, err)
		assert.Contains(t, stderr, complaint)
	}
	for _, request := range []string{"GET /admin/status", "POST /admin/replays", "POST /retailers/any/s3-credentials"} {
		_, err := client.Call[any](t.Context(), client.Client{URL: shared.Env["LOWTIDE_URL"]}, request, nil)
		assert.True(t, client.HasStatus(err, http.StatusUnauthorized), request)
	}
}

func TestAFeedsCredentialsAreKeptInTheVaultAlone(t *testing.T) {
	shop := shared.Shop(t, "US")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password == "hush-password" && r.URL.Query().Get("key") == "hush-key" {
			fmt.Fprintf(w, "id,title,price,link\nv1,Vase,12.00,%s\n", shop.Link("vase"))
		}
	}))
	defer server.Close()
	feed := "/retailers/" + shop.ID + "/feeds/private"
	rig.Call[any](t, shared, "PATCH "+feed, upload.Settings{Fetch: &upload.Source{URL: server.URL + "/?key=hush-key", Username: "hush-user", Password: "hush-password"}})
	shop.Shows("vase", "12.00")

	var row string
	require.NoError(t, shared.Database(t).QueryRow(t.Context(), `SELECT feeds::text FROM feeds WHERE retailer_id = $1`, shop.ID).Scan(&row))
	assert.NotContains(t, row, "hush")
	secret := filepath.Join(shared.Data, "secrets", "feeds", shop.ID, "private.json")
	info, err := os.Stat(secret)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode())

	rig.Call[any](t, shared, "DELETE "+feed, nil)
	assert.NoFileExists(t, secret)
}
