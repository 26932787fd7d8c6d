package feeds_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/offer"
	"lowtide/shared/upload"
)

func TestASaleStartsAndEndsBetweenUploadsUnlessALaterOneHasSpoken(t *testing.T) {
	t.Parallel()
	shop, clients := shared.Shop(t, "US"), shared.Connect(t)
	shared.Run(t, "feed", "set", "stock", "--retailer", shop.ID, "--partial")
	uploaded := time.Now().UTC().Add(-time.Hour).Truncate(time.Second)
	after := func(minutes time.Duration) string { return uploaded.Add(minutes * time.Minute).Format(time.RFC3339) }

	// Both files were stored in the past, and the later one is read first.
	ingest := func(name, text string, at time.Time) {
		objects, err := clients.Bucket.List(t.Context(), store(t, shop, name, text))
		require.NoError(t, err)
		objects[0].At = at
		require.NoError(t, clients.Uploads().Ingest(t.Context(), objects[0]))
		assert.Equal(t, upload.Done, await(t, objects[0].Key).State)
	}
	ingest("stock/feed.part", header+"withdrawn,,LINK/withdrawn,95.00\n", uploaded.Add(10*time.Minute))
	ingest("feed.part", "id,link,price,sale_price,sale_start,sale_end,availability\n"+fmt.Sprintf(`withdrawn,LINK/withdrawn,100,80,%[1]s,,
starts,LINK/starts,100,80,%[1]s,%[3]s,out of stock
,LINK/ends,100,80,,%[2]s,
over,LINK/over,100,80,%[1]s,%[2]s,
later,LINK/later,100,80,%[3]s,,
`, after(20), after(30), after(600)), uploaded)

	assert.Equal(t, offer.OutOfStock, shop.Shows("starts", "80.00").Availability)
	shop.HasHistory("ends", "80.00", "100.00")
	shop.HasHistory("over", "100.00")
	assert.Equal(t, "100.00", *shop.Offer(t, "later").Price)
	assert.Equal(t, "95.00", *shop.Offer(t, "withdrawn").Price)

	var staleAt time.Time
	require.NoError(t, shared.Database(t).QueryRow(t.Context(), `SELECT stale_at FROM listings WHERE retailer_id = $1 AND sku = 'starts'`, shop.ID).Scan(&staleAt))
	assert.WithinDuration(t, uploaded.Add(offer.DefaultFreshFor), staleAt, 2*time.Second)
}
