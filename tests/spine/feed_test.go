package spine_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/compare"
	"lowtide/shared/upload"
	"lowtide/tests/rig"
)

func TestPushedAndDroppedFeedsMeetInOneComparison(t *testing.T) {
	t.Parallel()
	pushing, dropping, barcode := shared.Shop(t, "US"), shared.Shop(t, "US"), rig.Barcode()
	report := pushing.Push("id,title,link,price,shipping,gtin\nk1,Norvale Kettle,LINK/k,90.00 USD,US:::9.00 USD," + barcode + "\n")
	assert.Equal(t, upload.Counts{New: 1}, report.Counts)

	feed := dropping.Feed("id,title,link,price,shipping,gtin\nx,Norvale Kettle,LINK/k,95.00 USD,US:::0 USD," + barcode[1:] + "\n")
	require.NoError(t, os.Rename(feed, filepath.Join(shared.Data, "s3", "incoming", dropping.ID, "spring feed+1.csv")))
	dropping.Shows("k", "95.00")

	answer := rig.RunJSON[compare.Answer](t, shared, "compare", barcode)
	require.Len(t, answer.Offers, 2)
	assert.Equal(t, []string{"95.00", "99.00"}, []string{*answer.Offers[0].Total, *answer.Offers[1].Total})
	assert.Equal(t, dropping.ID, answer.Best.Retailer)

	assert.Equal(t, upload.Counts{Changed: 1}, pushing.Push("id,title,link,price,shipping,gtin\nk1,Norvale Kettle,LINK/k,80.00 USD,US:::9.00 USD,"+barcode+"\n").Counts)
	assert.Equal(t, pushing.ID, rig.RunJSON[compare.Answer](t, shared, "compare", barcode).Best.Retailer)
	pushing.HasHistory("k", "90.00", "80.00")
}

func TestTheSameFeedTwiceChangesNothing(t *testing.T) {
	t.Parallel()
	shop := shared.Shop(t, "US")
	const feed = "id,title,link,price\na,Anvil,LINK/a,10.00 USD\nb,Bellows,LINK/b,20.00 USD\n"
	shop.Push(feed)
	first := shop.Offer(t, "a")
	assert.Equal(t, upload.Counts{Unchanged: 2}, shop.Push(feed).Counts)
	assert.True(t, shop.Offer(t, "a").ObservedAt.After(first.ObservedAt), "a repeat confirms the price")
	shop.Push("id,title,link,price\na,Anvil,LINK/a,11.00 USD\nb,Bellows,LINK/b,20.00 USD\n")
	shop.HasHistory("a", "10.00", "11.00")
}

func TestRejectedRowsAreReportedWithTheReason(t *testing.T) {
	t.Parallel()
	report := shared.Shop(t, "US").Push("id,title,link,price\na,Anvil,LINK/a,-10.00 USD\nb,Bellows,LINK/b,20.00 EUR\nc,Chisel,LINK/c,5.00 USD\n")
	assert.Equal(t, upload.Counts{New: 1, Rejected: 2}, report.Counts)
	text, err := json.Marshal(report)
	require.NoError(t, err)
	assert.Contains(t, string(text), "above zero")
	assert.Contains(t, string(text), "EUR")
	assert.FileExists(t, filepath.Join(shared.Data, "s3", upload.ReportKey(report.Key)))
}

func TestAFileIsAnUploadOnlyOnceItIsWhole(t *testing.T) {
	t.Parallel()
	shop := shared.Shop(t, "US")
	file, err := os.Create(filepath.Join(shared.Data, "s3", "incoming", shop.ID, "slow.csv"))
	require.NoError(t, err)
	_, err = file.WriteString("id,title,link,price\na,Anvil," + shop.Link("a") + ",12")
	require.NoError(t, err)
	time.Sleep(2500 * time.Millisecond)
	_, err = file.WriteString("9.00 USD\n")
	require.NoError(t, err)
	require.NoError(t, file.Close())
	shop.HasHistory("a", "129.00")
}

func TestAFileCopiedOverAnotherIsANewUpload(t *testing.T) {
	t.Parallel()
	shop := shared.Shop(t, "US")
	for _, price := range []string{"100.00", "90.00", "100.00"} {
		text := "id,title,link,price\na,Anvil," + shop.Link("a") + "," + price + " USD\n"
		require.NoError(t, os.WriteFile(filepath.Join(shared.Data, "s3", "incoming", shop.ID, "feed.csv"), []byte(text), 0o600))
		shop.Shows("a", price)
	}
	shop.HasHistory("a", "100.00", "90.00", "100.00")
}
