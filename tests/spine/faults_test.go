package spine_test

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	goredis "github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/api"
	"lowtide/shared/upload"
	"lowtide/tests/rig"
)

func TestAKillInTheMiddleOfAFeedAppliesEveryRowOnce(t *testing.T) {
	t.Parallel()
	const rows = 200_000
	lowtide := rig.Own(t)
	shop := lowtide.Shop(t, "US")
	var feed strings.Builder
	feed.WriteString("id,link,price\n")
	for i := range rows {
		fmt.Fprintf(&feed, "sku-%d,LINK/%d,%d.50 USD\n", i, i, 1+i%500)
	}
	key := rig.RunJSON[map[string]string](t, lowtide, "feed", "push", shop.Feed(feed.String()), "--retailer", shop.ID)["key"]

	var applied int
	database := lowtide.Database(t)
	rig.Eventually(t, func(c *assert.CollectT) {
		require.NoError(c, database.QueryRow(t.Context(), `SELECT count(*) FROM listings`).Scan(&applied))
		assert.Positive(c, applied)
	})
	require.NoError(t, lowtide.Stop(syscall.SIGKILL))
	require.Less(t, applied, rows, "the kill came too late to prove anything")
	lowtide.Start(t)

	report, err := lowtide.Admin().Await(t.Context(), key, func(upload.Report) {})
	require.NoError(t, err)
	assert.Equal(t, upload.Counts{New: rows}, report.Counts)
	var listings, versions, logged, total int
	require.NoError(t, lowtide.Database(t).QueryRow(t.Context(),
		`SELECT count(*), sum(version), sum(price), (SELECT sum(size) FROM change_log) FROM listings`).Scan(&listings, &versions, &total, &logged))
	assert.Equal(t, []int{rows, rows, rows, rows * 25_100}, []int{listings, versions, logged, total})
	rig.Eventually(t, func(t *assert.CollectT) { assert.Equal(t, rows, historyRows(t, lowtide, "FINAL")) })
}

func historyRows(t require.TestingT, lowtide *rig.Lowtide, modifier string) int {
	response, err := http.Post(lowtide.Env["LOWTIDE_CLICKHOUSE_URL"], "text/plain", strings.NewReader("SELECT count() FROM price_history "+modifier))
	require.NoError(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	count, err := strconv.Atoi(strings.TrimSpace(string(text)))
	require.NoError(t, err)
	return count
}

func TestOutages(t *testing.T) {
	t.Parallel()
	lowtide := rig.Own(t)
	nodes := lowtide.RedisNodes(t)
	// redis is the node that holds the answer that was last cached.
	var redis *goredis.Client
	redisProcess := func() int {
		pid, err := strconv.Atoi(redis.InfoMap(t.Context(), "server").Item("Server", "process_id"))
		require.NoError(t, err)
		return pid
	}
	push := func(shop *rig.Shop, price string) {
		shop.Push("id,title,link,price\na,Anvil,LINK/a," + price + " USD\n")
	}
	// cached returns a shop whose price of 100.00 is in Redis.
	cached := func(t *testing.T) *rig.Shop {
		shop := lowtide.Shop(t, "US")
		push(shop, "100.00")
		rig.Eventually(t, func(c *assert.CollectT) {
			key := fmt.Sprintf("lowtide:{*}:%d", shop.Compare(c, "a").Product.ID)
			holder := slices.IndexFunc(nodes, func(node *goredis.Client) bool { return len(node.Keys(t.Context(), key).Val()) > 0 })
			require.NotEqual(c, -1, holder)
			redis = nodes[holder]
		})
		return shop
	}

	t.Run("a Redis that missed a change is not believed when it wakes", func(t *testing.T) {
		shop, pid := cached(t), redisProcess()
		require.NoError(t, syscall.Kill(pid, syscall.SIGSTOP))
		defer func() { _ = syscall.Kill(pid, syscall.SIGCONT) }()
		push(shop, "90.00")
		assert.Equal(t, "90.00", *shop.Offer(t, "a").Price)
		time.Sleep(2 * time.Second)
		require.NoError(t, syscall.Kill(pid, syscall.SIGCONT))
		for range 30 {
			require.Equal(t, "90.00", *shop.Offer(t, "a").Price)
			time.Sleep(50 * time.Millisecond)
		}
	})

	t.Run("a Redis that is stopped comes back, and is used again", func(t *testing.T) {
		shop := cached(t)
		require.NoError(t, syscall.Kill(redisProcess(), syscall.SIGKILL))
		assert.Equal(t, "100.00", *shop.Offer(t, "a").Price)
		push(shop, "90.00")
		assert.Equal(t, "90.00", *shop.Offer(t, "a").Price)
		cached(t)
	})

	t.Run("the relay sends on what a writer committed and never sent", func(t *testing.T) {
		shop := cached(t)
		database := lowtide.Database(t)
		_, err := database.Exec(t.Context(), `
			WITH changed AS (UPDATE listings SET price = 8000 WHERE retailer_id = $1 RETURNING product_id)
			INSERT INTO change_log (size, unpublished, unevicted, relay_at)
			SELECT 0, false, array_agg(product_id), now() + interval '4 seconds' FROM changed`, shop.ID)
		require.NoError(t, err)
		time.Sleep(2 * time.Second)
		assert.Equal(t, "80.00", *shop.Offer(t, "a").Price, "a cache that is behind the log is not read")

		shop.HasHistory("a", "100.00")
		stored := historyRows(t, lowtide, "FINAL")
		_, err = database.Exec(t.Context(), `UPDATE change_log SET unpublished = changes IS NOT NULL`)
		require.NoError(t, err)
		rig.Eventually(t, func(c *assert.CollectT) {
			var unsent int
			require.NoError(c, database.QueryRow(t.Context(), `SELECT count(*) FROM change_log WHERE unpublished OR unevicted IS NOT NULL`).Scan(&unsent))
			assert.Zero(c, unsent)
		})
		push(shop, "85.00")
		shop.HasHistory("a", "100.00", "85.00")
		assert.Equal(t, stored+1, historyRows(t, lowtide, "FINAL"), "a replay adds no second row")
	})

	t.Run("reading does not wait for a blocked writer, whose records are no dead letters", func(t *testing.T) {
		shop := cached(t)
		blocker, err := lowtide.Database(t).Begin(t.Context())
		require.NoError(t, err)
		_, err = blocker.Exec(t.Context(), `LOCK listings IN EXCLUSIVE MODE`)
		require.NoError(t, err)
		lowtide.Run(t, "feed", "push", shop.Feed("id,title,link,price\na,Anvil,LINK/a,90.00 USD\n"), "--retailer", shop.ID)
		observer := lowtide.Database(t)
		rig.Eventually(t, func(c *assert.CollectT) {
			cut, err := observer.Exec(t.Context(), `SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE wait_event_type = 'Lock'`)
			require.NoError(c, err)
			assert.Positive(c, cut.RowsAffected())
		})
		require.NoError(t, redis.FlushAll(t.Context()).Err())
		assert.Equal(t, "100.00", *shop.Offer(t, "a").Price)
		require.NoError(t, blocker.Rollback(t.Context()))
		shop.Shows("a", "90.00")
		assert.Zero(t, rig.RunJSON[api.DeadLetters](t, lowtide, "dlq").Waiting)
	})
}
