package sources_test

import (
	"fmt"
	"net/http"
	"os/exec"
	"regexp"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/api"
	"lowtide/shared/compare"
	"lowtide/shared/history"
	"lowtide/tests/rig"
)

func TestTheDemoIsLiveAndHasSomethingToShow(t *testing.T) {
	demo := &rig.Lowtide{Data: t.TempDir(), Flags: []string{"--demo"}}
	demo.Start(t)
	assert.Contains(t, demo.Banner, "simulated")
	example := "GET " + regexp.MustCompile(`/compare\?[^']+`).FindString(demo.Banner)
	first := rig.Call[compare.Answer](t, demo, example, nil)
	require.Len(t, first.Offers, 3)

	database := demo.Database(t)
	rig.Eventually(t, func(c *assert.CollectT) {
		points := rig.Call[api.List[history.Point]](c, demo, fmt.Sprintf("GET /products/%d/history", first.Product.ID), nil).Data
		require.NotEmpty(c, points)
		assert.Greater(c, time.Since(points[0].ObservedAt), 89*24*time.Hour)
		assert.Less(c, time.Since(points[len(points)-1].ObservedAt), time.Minute)
		assert.NotEmpty(c, rig.Call[api.List[any]](c, demo, "GET /admin/reviews?kind=price", nil).Data)

		// A demo SKU is the shop's initial and the product's number.
		var products, several, mixed int
		require.NoError(c, database.QueryRow(t.Context(), `
			SELECT count(*), count(*) FILTER (WHERE sellers > 1), count(*) FILTER (WHERE things > 1)
			FROM (SELECT count(*) AS sellers, count(DISTINCT substr(sku, 2)) AS things FROM listings GROUP BY product_id) p`).Scan(&products, &several, &mixed))
		assert.Greater(c, products, 250)
		assert.Greater(c, several, products/2)
		assert.Zero(c, mixed)
	})

	var reached atomic.Bool
	private := serve(t, func(http.ResponseWriter, *http.Request) { reached.Store(true) })
	_, complaint, _ := demo.Try("source", "test", definition(t, demo.Shop(t, "US"), private, plainPartner))
	assert.Contains(t, complaint, "private network", "only the demo's own port is let through")
	assert.False(t, reached.Load())
}

func TestTheDemoKeepsOutOfRealData(t *testing.T) {
	t.Parallel()
	lowtide := rig.Own(t)
	lowtide.Shop(t, "US")
	require.NoError(t, lowtide.Stop(syscall.SIGINT))
	up := exec.Command(rig.Program, "up", "--demo", "--data", lowtide.Data, "--listen", "127.0.0.1:0")
	up.Env = rig.Environment()
	output, err := up.CombinedOutput()
	require.Error(t, err)
	assert.Contains(t, string(output), "real retailers")
}
