package spine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/deadletter"
	"lowtide/shared/pipeline"
	"lowtide/tests/rig"
)

func TestALargeBatchKeepsEveryStepOfEveryListing(t *testing.T) {
	t.Parallel()
	const listings, steps = 700, 4
	shop, start := shared.Shop(t, "US"), ago(time.Hour)
	for round := range 2 {
		var events []string
		for step := round * steps; step < (round+1)*steps; step++ {
			for page := range listings {
				events = append(events, shop.Event(fmt.Sprint(page), fmt.Sprint(1000+page+step), start.Add(time.Duration(step)*time.Minute), nil))
			}
		}
		shop.Send(events...)
	}
	var whole int
	require.NoError(t, shared.Database(t).QueryRow(t.Context(), `
		SELECT count(*) FROM listings JOIN listing_details ON listing_id = id
		WHERE retailer_id = $1 AND version = 8 AND price = 100 * (1007 + substring(url FROM '/p/(\d+)$')::integer) AND seen_at > $2`,
		shop.ID, start.Add(6*time.Minute+time.Second)).Scan(&whole))
	assert.Equal(t, listings, whole)
	shop.HasHistory("0", strings.Fields("1000.00 1001.00 1002.00 1003.00 1004.00 1005.00 1006.00 1007.00")...)
}

func TestAnEventFindsTheOneListedVariantOnACrowdedPage(t *testing.T) {
	t.Parallel()
	shop := shared.Shop(t, "US")
	variant := func(sku int, availability string) string {
		return shop.Event("all", "10.00", ago(time.Hour), rig.Fields{"sku": fmt.Sprint("v", sku), "source": "feed", "availability": availability})
	}
	var events []string
	for sku := range 200 {
		events = append(events, variant(sku, "delisted"))
	}
	shop.Send(append(events, variant(200, "in_stock"))...)
	shop.Send(shop.Event("all", "11.00", ago(time.Minute), nil))
	assert.Equal(t, "v200", shop.Shows("all", "11.00").SKU)
}

func TestAScrapedListingKeepsTheSKUThatAnotherPartOfTheBatchNames(t *testing.T) {
	t.Parallel()
	shop := shared.Shop(t, "US")
	shop.Send(shop.Event("shirt", "10.00", ago(time.Hour), rig.Fields{"sku": "z", "source": "scrape"}))
	var records []deadletter.Record
	for _, sku := range append(slices.Repeat([]string{"a"}, 2000), "z") {
		event := shop.Event("shirt", "11.00", ago(time.Minute), rig.Fields{"sku": sku, "source": "api"})
		records = append(records, deadletter.Record{Value: []byte(event), Stamped: time.Now()})
	}
	clients := shared.Connect(t)
	require.NoError(t, (&pipeline.Pipeline{Store: clients.Postgres, Relay: clients.Relay()}).Process(t.Context(), records))

	var oldest string
	require.NoError(t, shared.Database(t).QueryRow(t.Context(), `SELECT sku FROM listings WHERE retailer_id = $1 ORDER BY id LIMIT 1`, shop.ID).Scan(&oldest))
	assert.Equal(t, "z", oldest)
}
