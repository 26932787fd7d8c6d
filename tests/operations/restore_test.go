package operations_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/history"
	"lowtide/tests/rig"
)

// backUp copies PostgreSQL's files, and returns a function that puts them back.
func backUp(t *testing.T, lowtide *rig.Lowtide) (restore func()) {
	files, backup := filepath.Join(lowtide.Data, "postgres"), filepath.Join(lowtide.Data, "backup")
	require.NoError(t, lowtide.Stop(syscall.SIGINT))
	require.NoError(t, exec.Command("cp", "-a", files, backup).Run())
	lowtide.Start(t)
	return func() {
		require.NoError(t, lowtide.Stop(syscall.SIGINT))
		require.NoError(t, os.RemoveAll(files))
		require.NoError(t, os.Rename(backup, files))
		lowtide.Start(t)
	}
}

func TestRestoringPostgreSQLKeepsHistoryWhole(t *testing.T) {
	t.Parallel()
	lowtide := rig.Own(t)
	shop := lowtide.Shop(t, "US")
	send := func(page string, prices ...string) {
		for _, price := range prices {
			shop.Send(shop.Event(page, price, time.Now(), nil))
		}
	}
	for _, page := range []string{"overwritten", "replayed"} {
		send(page, "100.00")
	}
	restore := backUp(t, lowtide)

	send("lost", "7.00", "8.00")
	lost := shop.Offer(t, "lost").ListingID
	send("overwritten", "90.00", "80.00")
	// The replay misses a change, as it does a feed's routine row, so the next gets another version.
	send("replayed", "95.00")
	since := time.Now().Format(time.RFC3339Nano)
	send("replayed", "85.00")
	shop.HasHistory("replayed", "100.00", "95.00", "85.00")
	shop.HasHistory("overwritten", "100.00", "90.00", "80.00")

	restore()
	shop.Shows("overwritten", "100.00")
	send("new", "500.00")
	send("overwritten", "70.00")
	lowtide.Run(t, "replay", "--since", since)
	shop.Shows("replayed", "85.00")
	send("replayed", "75.00")

	check := func() {
		shop.HasHistory("overwritten", "100.00", "90.00", "80.00", "70.00")
		shop.HasHistory("replayed", "100.00", "95.00", "85.00", "75.00")
		shop.HasHistory("new", "500.00")
	}
	check()
	require.NoError(t, lowtide.History(t).Exec(t.Context(), "OPTIMIZE TABLE price_history FINAL"))
	check()
	assert.Greater(t, shop.Offer(t, "new").ListingID, lost)

	points := 0
	for cursor := new(""); cursor != nil; {
		page := rig.Call[history.Page](t, lowtide, fmt.Sprintf("GET /products/%d/history?limit=1&cursor=%s", shop.Compare(t, "replayed").Product.ID, *cursor), nil)
		points, cursor = points+len(page.Data), page.NextCursor
	}
	assert.Equal(t, 4, points, "a page's end shows no change twice")
}
